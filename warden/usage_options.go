package warden

import (
	"slices"
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// Which options take a value is not known here, so "-ularry" may hold -l or be -u with a name.
// An option that makes a command worse is therefore looked for loosely, and one that excuses it strictly.

// mayHaveOption reports whether one of the options is anywhere, also in a cluster or abbreviated.
func mayHaveOption(args []shell.Value, alternatives string) bool {
	return hasOption(args, alternatives, true)
}

// surelyHasOption reports whether one of the options stands before any "--", where it cannot be part of a value.
func surelyHasOption(args []shell.Value, alternatives string) bool {
	if end := slices.IndexFunc(args, func(arg shell.Value) bool { return arg.Text == "--" }); end >= 0 {
		args = args[:end]
	}
	return hasOption(args, alternatives, false)
}

func hasOption(args []shell.Value, alternatives string, loosely bool) bool {
	for wanted := range strings.SplitSeq(alternatives, "|") {
		for i := range args {
			if shell.IsOption(args[i].Text) && startsWithOption(args[i:], wanted, loosely) {
				return true
			}
		}
	}
	return false
}

// startsWithOption reports whether args[0] is the option wanted: "-f", "-[dx]n", "--force" or "--mode=a*".
func startsWithOption(args []shell.Value, wanted string, loosely bool) bool {
	text := args[0].Text
	if flags, letter, bracketed := strings.Cut(wanted[1:], "]"); bracketed {
		text, wanted = "-"+strings.TrimLeft(text[1:], flags[1:]), "-"+letter
	}
	name, value, attached := strings.Cut(text, "=")
	switchedOff := oneOf("false|none", strings.ToLower(value)) || !loosely && oneOf("f|no|off|0", strings.ToLower(value))
	wanted, wantedValue, wantsValue := strings.Cut(wanted, "=")
	if len(wanted) == 2 && wanted != "--" && name != wanted {
		at := strings.IndexByte(name[:ascii.Skip(name, 1, ascii.IsAlnum)], wanted[1])
		if at < 1 || at > 1 && !loosely || ascii.IsDigit(wanted[1]) {
			return false
		}
		value = text[at+1:]
		attached = value != ""
	} else if !isLongOption(name, wanted, loosely) {
		return false
	}
	if !wantsValue {
		return !switchedOff
	}
	if !attached && len(args) > 1 {
		value = args[1].Text
	}
	return wildcard(wantedValue, strings.ToLower(value))
}

// minAbbreviation is the shortest start of a long option, with its dashes, that counts as the option.
const minAbbreviation = 4

func isLongOption(name, wanted string, abbreviated bool) bool {
	if len(wanted) > 2 {
		name = strings.ToLower(name)
	}
	return wildcard(wanted, name) ||
		abbreviated && len(name) >= minAbbreviation && strings.HasPrefix(name, "--") && strings.HasPrefix(wanted, name)
}

// hasOnlyOptions reports whether there is an option, and each is one of these, spelled alone and in full.
func hasOnlyOptions(args []shell.Value, alternatives string) (found bool) {
	for _, arg := range args {
		if !shell.IsOption(arg.Text) {
			continue
		}
		if name, _, _ := strings.Cut(arg.Text, "="); !oneOf(alternatives, name) {
			return false
		}
		found = true
	}
	return found
}
