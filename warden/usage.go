package warden

import (
	"slices"
	"strings"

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
	case term[0] == '-':
		holds = mayHaveOption(w.args, term)
	case strings.HasPrefix(term, "!-"):
		holds = !surelyHasOption(w.args, term[1:]) || strings.Contains(term, "--dry-run") && mayHaveOption(w.args, "--no-dry-run")
	case term[0] == '!':
		holds = w.matchOperand(term[1:], "", from, false) != matches
	case strings.HasPrefix(term, "only:"):
		holds = hasOnlyOptions(w.args, term[len("only:"):])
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
