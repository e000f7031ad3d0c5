package warden

import (
	"slices"
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// usage is a line of a table: a rule, and the terms that a command's words must meet.
type usage struct {
	rule  *rule
	terms string
}

// words are a command's arguments, prepared for matching without knowing its options.
type words struct {
	args     []shell.Value
	operands []operand
}

type operand struct {
	text string // in lower case
	// mayBeValue is set after an option, which may or may not take a value.
	mayBeValue bool
	certain    bool
}

func wordsOf(args []shell.Value) words {
	w := words{args: args, operands: make([]operand, 0, len(args))}
	afterOption := false
	for _, arg := range args {
		isOption := shell.IsOption(arg.Text)
		if !isOption {
			// A toolchain such as cargo's +nightly stands before the subcommand.
			skippable := afterOption || strings.HasPrefix(arg.Text, "+")
			w.operands = append(w.operands, operand{strings.ToLower(arg.Text), skippable, arg.Certain()})
		}
		afterOption = isOption && !strings.Contains(arg.Text, "=")
	}
	return w
}

// classify returns the worst rule whose line matches, or else the program's own, which may be nil.
func (p *program) classify(args []shell.Value) *rule {
	if len(p.usages) == 0 {
		return p.otherwise
	}
	w := wordsOf(args)
	var worst *rule
	for _, u := range p.usages {
		if worst != nil && u.rule.tier >= worst.tier {
			continue
		}
		switch w.match(u.terms, 0, false) {
		case matches:
			worst = u.rule
		case mayMatch:
			if u.rule.tier <= Red && (worst == nil || worst.tier > Red) {
				worst = &unknowable
			}
		}
	}
	if worst == nil {
		return p.otherwise
	}
	return worst
}

type outcome int

const (
	differs outcome = iota
	// mayMatch means that a subcommand is not known before the command runs.
	mayMatch
	matches
)

// match checks the terms against the operands from the given one on.
func (w words) match(terms string, from int, skipping bool) outcome {
	term, rest, _ := strings.Cut(terms, " ")
	var holds bool
	switch {
	case term == "":
		return matches
	case term == "...":
		return w.match(rest, from, true)
	case term == "$":
		holds = !slices.ContainsFunc(w.operands[from:], func(o operand) bool { return !o.mayBeValue })
	case term[0] == '!':
		holds = !w.hasAny(term[1:], false) || strings.Contains(term, "--dry-run") && w.hasAny("--no-dry-run", true)
	case term[0] == '-':
		holds = w.hasAny(term, true)
	default:
		return w.matchOperand(term, rest, from, skipping)
	}
	if !holds {
		return differs
	}
	return w.match(rest, from, skipping)
}

// maxTries keeps a command of many like words from being matched in every way.
const maxTries = 4

func (w words) matchOperand(term, rest string, from int, skipping bool) outcome {
	best, tries := differs, 0
	for i := from; i < len(w.operands) && best != matches && tries < maxTries; i++ {
		o := w.operands[i]
		if oneOf(term, o.text) {
			best, tries = max(best, w.match(rest, i+1, false)), tries+1
		} else if !o.certain && !skipping && !o.mayBeValue && !strings.Contains(term, "*") {
			best = max(best, mayMatch)
		}
		if !skipping && !o.mayBeValue {
			break
		}
	}
	return best
}

// hasAny reports whether one of the options or operands is anywhere among the arguments.
func (w words) hasAny(alternatives string, abbreviated bool) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		for i, arg := range w.args {
			if alternative[0] != '-' && wildcard(alternative, strings.ToLower(arg.Text)) ||
				alternative[0] == '-' && isOptionAt(w.args, i, alternative, abbreviated) {
				return true
			}
		}
	}
	return false
}

// isOptionAt reports whether args[i] is the option wanted: "-f", "--force" or "--mode=a*".
func isOptionAt(args []shell.Value, i int, wanted string, abbreviated bool) bool {
	if !strings.HasPrefix(args[i].Text, "-") {
		return false
	}
	name, value, attached := strings.Cut(args[i].Text, "=")
	wanted, wantedValue, wantsValue := strings.Cut(wanted, "=")
	if len(wanted) == 2 && wanted != "--" && name != wanted {
		letters := ascii.Skip(name, 1, ascii.IsAlnum)
		at := strings.IndexByte(name[:letters], wanted[1])
		if at < 1 || ascii.IsDigit(wanted[1]) {
			return false
		}
		value = args[i].Text[at+1:]
		attached = value != ""
	} else if !isLongOption(name, wanted, abbreviated) {
		return false
	}
	if !wantsValue {
		return value != "false" && value != "none"
	}
	if !attached && i+1 < len(args) {
		value = args[i+1].Text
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
