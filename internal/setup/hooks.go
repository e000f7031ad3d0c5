package setup

import (
	"maps"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// hookLine returns the command line of a hook. Clients run the tool after any exit
// status but 2, so a guarding hook turns a missing or crashed Picket into that status.
func (p Picket) hookLine(guarding bool) (string, error) {
	words := p.command("warden", "hook")
	if runtime.GOOS == "windows" {
		return windowsLine(words), nil
	}
	for i, word := range words {
		var err error
		if words[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
			return "", err
		}
	}
	if guarding {
		words = append(words, "|| exit 2")
	}
	return strings.Join(words, " "), nil
}

// windowsLine must suit cmd, PowerShell and Git Bash, which share no way to quote a program.
func windowsLine(words []string) string {
	if strings.ContainsAny(words[0], " &()';$") {
		words[0] = "picket"
	}
	for i, word := range words {
		if words[i] = strings.ReplaceAll(word, `\`, "/"); strings.Contains(word, " ") {
			words[i] = `"` + words[i] + `"`
		}
	}
	return strings.Join(words, " ")
}

// hookEntry returns what an event's list holds for Picket. With no matcher it applies to every tool.
func (c Client) hookEntry(line string, guarding bool) map[string]any {
	entry := map[string]any{"type": "command", "command": line}
	if guarding {
		maps.Copy(entry, c.failClosed)
	}
	if c.groupsHooks {
		return map[string]any{"hooks": []any{entry}}
	}
	return entry
}

func (p Picket) addHooks(c Client, text string) (string, error) {
	f := parseJSON(text)
	if c.hooksVersion != 0 && f.find("version") == nil {
		f.set(c.hooksVersion, "version")
	}
	for _, event := range slices.Concat(c.guarding, c.observing) {
		guarding := slices.Contains(c.guarding, event)
		line, err := p.hookLine(guarding)
		if err != nil {
			return "", err
		}
		entry := c.hookEntry(line, guarding)
		entries, _ := f.get("hooks", event).([]any)
		if !slices.ContainsFunc(entries, func(old any) bool { return reflect.DeepEqual(old, entry) || holdsAdaptedHook(old) }) {
			removeOwnHooks(f, "hooks", event)
			f.push(entry, "hooks", event)
		}
	}
	return f.result()
}

// plainHook matches a line as hookLine writes it.
var plainHook = regexp.MustCompile(`^(\$?'[^']*'|".*"|\S+) warden hook( (--home=\S+|\$?'--home=[^']*'|"--home=.*"))?( \|\| exit 2)?$`)

func runsHook(line string) bool {
	return strings.Contains(line, "picket") && strings.Contains(line, " warden hook")
}

// holdsAdaptedHook reports whether an entry or a group runs Picket's hook with a person's own
// additions. Replacing it would lose those, and a second hook would judge each call twice.
func holdsAdaptedHook(entry any) bool {
	fields, _ := entry.(map[string]any)
	line, _ := fields["command"].(string)
	group, _ := fields["hooks"].([]any)
	return runsHook(line) && !plainHook.MatchString(line) || slices.ContainsFunc(group, holdsAdaptedHook)
}

func removeHooks(c Client, text string) (string, error) {
	f, found := parseJSON(text), false
	for _, event := range slices.Concat(c.guarding, c.observing) {
		if removeOwnHooks(f, "hooks", event) {
			found = true
			f.prune("hooks", event)
		}
	}
	if rest, _ := f.get().(map[string]any); found && c.hooksVersion != 0 && len(rest) == 1 {
		f.remove("version")
	}
	return f.result()
}

// removeOwnHooks takes Picket's hooks out of a list and out of its groups, and reports whether there were any.
func removeOwnHooks(f *jsonFile, list ...string) (removed bool) {
	entries, _ := f.get(list...).([]any)
	for i := range slices.Backward(entries) {
		entry := append(slices.Clone(list), strconv.Itoa(i))
		group := append(slices.Clone(entry), "hooks")
		line, _ := f.get(append(slices.Clone(entry), "command")...).(string)
		isOwn := runsHook(line) && plainHook.MatchString(line)
		heldOwn := removeOwnHooks(f, group...)
		if isOwn || heldOwn && f.isEmpty(group...) {
			f.remove(entry...)
		}
		removed = removed || isOwn || heldOwn
	}
	return removed
}
