package style

import (
	"strings"

	"picket/internal/static/css"
)

// Bounds on substitution, which could otherwise grow exponentially.
const (
	maxSubstitutedValues = 2048
	maxVariableDepth     = 64
	maxGuesses           = 8
)

// scope holds the custom properties that one element declares. They are
// resolved when asked for, since utility sheets declare dozens on every element.
type scope struct {
	parent   *scope
	declared []match // in rising order of precedence
	resolved map[guessedName]*variable
}

type guessedName struct {
	name  string
	guess int
}

// variable is a resolved custom property. An Invalid one has no value.
type variable struct {
	values    []css.Value
	size      int
	reading   css.Reading
	resolving bool
	guesses   int // how many other values it may have
}

// registration is a @property rule.
type registration struct {
	syntax   string
	inherits bool
	initial  []css.Value
	maybe    bool
}

func isVariable(v css.Value) bool { return v.Kind == css.Function && v.Text == "var" }

// substitution replaces the var() functions of one declaration.
type substitution struct {
	*Resolver
	owner *scope // the scope of the element being styled, if it declares anything
	depth int
	// guess picks among the declarations that may or may not apply: 0 for none
	// of them, 1 for each variable's first, and so on.
	guess int
}

func (s substitution) substitute(values []css.Value, in *scope) variable {
	var result variable
	for _, v := range values {
		part := variable{values: []css.Value{v}, size: 1}
		if isVariable(v) {
			part = s.reference(v.Args, in)
		} else if len(v.Args) > 0 {
			inner := s.substitute(v.Args, in)
			part.values[0].Args, part.size, part.reading, part.guesses = inner.values, inner.size+1, inner.reading, inner.guesses
		}
		result.size, result.guesses = result.size+part.size, max(result.guesses, part.guesses)
		s.matcher.Budget -= 1 + len(part.values)
		if result.size > maxSubstitutedValues || s.matcher.Budget < 0 {
			part.reading = css.Unknown
		}
		if part.reading >= css.Unknown {
			return variable{reading: part.reading, guesses: result.guesses}
		}
		start := len(result.values)
		if result.values = append(result.values, part.values...); len(part.values) > 0 {
			result.values[start].Spaced = v.Spaced
		}
	}
	return result
}

func (s substitution) reference(args []css.Value, in *scope) variable {
	if len(args) == 0 || args[0].Kind != css.Ident || !css.IsCustom(args[0].Text) || len(args) > 1 && !args[1].IsDelim(",") {
		return variable{reading: css.Unknown}
	}
	found := s.lookup(args[0].Text, in)
	if found.reading == css.Invalid && len(args) > 1 {
		fallback := s.substitute(args[2:], in)
		fallback.guesses = max(fallback.guesses, found.guesses)
		return fallback
	}
	return found
}

func (s substitution) lookup(name string, in *scope) variable {
	registered, isRegistered := s.registrations[name]
	if s.depth++; s.depth > maxVariableDepth {
		return variable{reading: css.Unknown}
	}
	if registered.maybe && s.guess == 0 {
		found := s.resolve(name, in, true)
		found.guesses = max(found.guesses, 1)
		return found
	}
	found := variable{reading: css.Invalid}
	if !isRegistered || registered.inherits || in == s.owner {
		found = s.resolve(name, in, !isRegistered || registered.inherits)
	}
	switch {
	case found.resolving || isRegistered && found.reading < css.Unknown && !registered.accepts(found.values):
		return variable{reading: css.Unknown}
	case found.reading == css.Invalid && registered.initial != nil:
		return variable{values: registered.initial, size: len(registered.initial), guesses: found.guesses}
	}
	return found
}

// resolve finds the value of a custom property in a scope, and remembers it there.
func (s substitution) resolve(name string, in *scope, inherits bool) variable {
	if in == nil {
		return variable{reading: css.Invalid}
	}
	key := guessedName{name, s.guess}
	if known := in.resolved[key]; known != nil {
		return *known
	}
	if in.resolved == nil {
		in.resolved = map[guessedName]*variable{}
	}
	found := &variable{resolving: true}
	in.resolved[key] = found
	s.matcher.Budget -= len(in.declared)
	values, guesses := in.winner(name, s.guess)
	switch keyword := css.Keyword(values); {
	case keyword == "revert-layer":
		*found = variable{reading: css.Unknown}
	case keyword == "initial" || isWideKeyword(keyword) && !inherits:
		*found = variable{reading: css.Invalid}
	case isWideKeyword(keyword):
		*found = s.resolve(name, in.parent, true)
	default:
		*found = s.substitute(values, in)
	}
	found.guesses = max(found.guesses, guesses)
	return *found
}

var unset = identifier("unset")

// winner returns the declared value, and the number of declarations above it that may apply.
func (in *scope) winner(name string, guess int) (values []css.Value, guesses int) {
	values = unset
	for _, m := range in.declared {
		switch d := m.block.custom[m.importance()][name]; {
		case d == nil:
		case !m.maybe:
			values, guesses = d.Values, 0
		default:
			if guesses++; guesses <= guess {
				values = d.Values
			}
		}
	}
	return values, guesses
}

// accepts reports whether values surely fit the registered syntax.
func (r registration) accepts(values []css.Value) bool {
	for option := range strings.SplitSeq(r.syntax, "|") {
		if option = strings.TrimSpace(option); option == "*" || len(values) == 1 && fits(values[0], option) {
			return true
		}
	}
	return false
}

func fits(v css.Value, syntax string) bool {
	_, asColor := css.Palette{}.Color(v)
	length, asLength := css.Units{}.Length(v)
	switch syntax {
	case "<color>":
		return asColor < css.Unknown
	case "<length-percentage>":
		return asLength < css.Unknown
	case "<length>":
		return asLength < css.Unknown && length.Percent == 0
	case "<percentage>":
		return v.Kind == css.Percentage
	case "<number>":
		_, isNumber := css.Units{}.Number(v)
		return isNumber
	}
	return v.Kind == css.Ident && v.Text == syntax
}
