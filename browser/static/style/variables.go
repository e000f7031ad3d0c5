package style

import (
	"picket/browser/static/css"
)

// Bounds on substitution, which could otherwise grow exponentially.
const (
	maxSubstitutedValues = 2048
	maxVariableDepth     = 64
)

// scope holds the custom properties that one element declares. They are
// resolved when asked for, since utility sheets declare dozens on every element.
type scope struct {
	parent   *scope
	declared []match // in rising order of precedence
	resolved map[string]*variable
}

// variable is a resolved custom property. An Invalid one has no value.
type variable struct {
	values    []css.Value
	size      int
	reading   css.Reading
	resolving bool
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
}

func (s substitution) substitute(values []css.Value, in *scope) variable {
	var result variable
	for _, v := range values {
		part := variable{values: []css.Value{v}, size: 1}
		if isVariable(v) {
			part = s.reference(v.Args, in)
		} else if len(v.Args) > 0 {
			inner := s.substitute(v.Args, in)
			part.values[0].Args, part.size, part.reading = inner.values, inner.size+1, inner.reading
		}
		result.size += part.size
		s.matcher.Budget -= 1 + len(part.values)
		if result.size > maxSubstitutedValues || s.matcher.Budget < 0 {
			part.reading = css.Unknown
		}
		if part.reading >= css.Unknown {
			return variable{reading: part.reading}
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
		return s.substitute(args[2:], in)
	}
	return found
}

func (s substitution) lookup(name string, in *scope) variable {
	registered, isRegistered := s.registrations[name]
	if s.depth++; s.depth > maxVariableDepth || registered.maybe {
		return variable{reading: css.Unknown}
	}
	for ; in != nil; in = in.parent {
		if isRegistered && !registered.inherits && in != s.owner {
			break
		}
		found := s.declaredIn(in, name)
		if found == nil {
			continue
		}
		if found.resolving || isRegistered && found.reading < css.Unknown && !registered.accepts(found.values) {
			return variable{reading: css.Unknown}
		}
		if found.reading == css.Invalid && isRegistered {
			break
		}
		return *found
	}
	if registered.initial == nil {
		return variable{reading: css.Invalid}
	}
	return variable{values: registered.initial, size: len(registered.initial)}
}

// declaredIn resolves a custom property, or returns nil if the scope leaves it to its parent.
func (s substitution) declaredIn(in *scope, name string) *variable {
	if known, asked := in.resolved[name]; asked {
		return known
	}
	s.matcher.Budget -= len(in.declared)
	winner, maybe := in.winner(name)
	if winner == nil {
		return nil
	}
	found := &variable{resolving: true}
	if in.resolved == nil {
		in.resolved = map[string]*variable{}
	}
	in.resolved[name] = found
	switch keyword := css.Keyword(winner.Values); {
	case maybe || keyword == "revert-layer":
		*found = variable{reading: css.Unknown}
	case keyword == "initial":
		*found = variable{reading: css.Invalid}
	case isWideKeyword(keyword):
		found, in.resolved[name] = nil, nil
	default:
		*found = s.substitute(winner.Values, in)
	}
	return found
}

func (in *scope) winner(name string) (winner *css.Declaration, maybe bool) {
	for _, m := range in.declared {
		if d := m.block.custom[m.importance()][name]; d != nil {
			winner, maybe = d, m.maybe
		}
	}
	return winner, maybe
}

// accepts reports whether values surely fit the registered syntax.
func (r registration) accepts(values []css.Value) bool {
	if r.syntax == "*" {
		return true
	}
	if len(values) != 1 {
		return false
	}
	_, asColor := css.Palette{}.Color(values[0])
	length, asLength := css.Units{}.Length(values[0])
	switch r.syntax {
	case "<color>":
		return asColor < css.Unknown
	case "<length-percentage>":
		return asLength < css.Unknown
	case "<length>":
		return asLength < css.Unknown && length.Percent == 0
	case "<percentage>":
		return values[0].Kind == css.Percentage
	case "<number>":
		return values[0].Kind == css.Number
	}
	return false
}
