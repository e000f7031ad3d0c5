package selector

import (
	"strings"

	"picket/internal/static/css"
	"picket/internal/static/dom"
)

// Pseudo-classes of query libraries and preprocessors, which turn up in sheets but which no browser knows.
const nonstandard = "contains has-text matches eq gt lt first last even odd visible hidden input selected placeholder global deep"

// Pseudo-elements that Chromium knows, besides any with its own prefix.
const pseudoElements = "before after first-line first-letter marker placeholder selection backdrop cue details-content" +
	" file-selector-button grammar-error spelling-error target-text highlight view-transition view-transition-group" +
	" view-transition-image-pair view-transition-old view-transition-new"

// pseudo reads a pseudo-class or pseudo-element, and returns how many values it used.
func (p *parser) pseudo(values []css.Value, c *compound, s *Selector) int {
	used := 2
	if len(values) > 1 && values[1].IsDelim(":") {
		used = 3
	}
	if len(values) < used {
		return 0
	}
	v := values[used-1]
	name := css.Lower(v.Text)
	switch {
	case v.Kind == css.TooDeep:
		p.unfamiliar = true
	case v.Kind != css.Ident && v.Kind != css.Function || css.IsForeign(name) || used == 2 && css.Among(nonstandard, name):
		return 0
	case used == 3 || css.Among("before after first-line first-letter", name):
		if !p.pseudoElement(name, v.Args, c, s) {
			return 0
		}
	case v.Kind == css.Function:
		if len(v.Args) == 0 && name != "is" && name != "where" || !p.functional(name, v.Args, c, s) {
			return 0
		}
	case name == "scope" && p.Scoped:
		s.Specificity += p.nesting(c)
	default:
		p.unfamiliar = p.unfamiliar || s.Pseudo != "" && !strings.HasPrefix(s.Pseudo, "-webkit-") && s.Reach == Within
		s.Specificity += classWeight
		if c.host = c.host || name == "host"; name != "host" {
			c.tests = append(c.tests, p.state(name))
		}
	}
	return used
}

func (p *parser) pseudoElement(name string, args []css.Value, c *compound, s *Selector) bool {
	s.Specificity += tagWeight
	switch {
	case name == "slotted":
		// Which slot is meant is not worked out, so a selector that names one is uncertain.
		p.uncertain = p.uncertain || len(s.compounds) > 0 || c.id != "" || len(c.classes)+len(c.tests) > 0
		*c, s.compounds, s.Reach = compound{}, nil, Slotted
		return len(args) > 0 && compoundLength(args) == len(args) && p.compound(args, c, s)
	case name == "part":
		*c, s.compounds, s.Reach = compound{}, nil, Part
		c.tests = append(c.tests, unknown)
		return true
	case s.Pseudo != "" || !css.Among(pseudoElements, name) && !strings.HasPrefix(name, "-webkit-"):
		p.unfamiliar = true
	}
	s.Pseudo = name
	return true
}

func (p *parser) functional(name string, args []css.Value, c *compound, s *Selector) bool {
	var t test
	weight := classWeight
	switch name {
	case "is", "where", "not", "-webkit-any":
		list, ok := p.arguments(args, name == "is" || name == "where", false)
		if !ok {
			return false
		}
		t, weight = logical(name, list)
		c.mayBeHost = c.mayBeHost || anyMayBeHost(list)
	case "has":
		list, ok := p.relatives(args)
		if !ok {
			return false
		}
		if p.UsesHas != nil {
			*p.UsesHas = true
		}
		t, weight = has(list), highestSpecificity(list)
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		t = p.position(name, args)
	case "host":
		c.host = true
		s.Specificity += classWeight
		return len(args) > 0 && compoundLength(args) == len(args) && p.compound(args, c, s)
	case "host-context":
		c.host, t = true, unknown
	case "lang":
		t = p.language(args)
	case "dir":
		t = unknown
	case "state":
		t = never
	default:
		p.unfamiliar, t = true, unknown
	}
	s.Specificity += weight
	c.tests = append(c.tests, t)
	return t != nil
}

func logical(name string, list []*Selector) (t test, specificity int) {
	switch name {
	case "where":
		return anyOf(list), 0
	case "not":
		return noneOf(list), highestSpecificity(list)
	case "-webkit-any":
		return anyOf(list), classWeight
	}
	return anyOf(list), highestSpecificity(list)
}

// arguments reads a selector list. A forgiving one skips its invalid members.
func (p *parser) arguments(args []css.Value, forgiving, relative bool) ([]*Selector, bool) {
	var list []*Selector
	for _, part := range css.Split(args, ",") {
		wasUnfamiliar := p.unfamiliar
		if s := p.complex(part, relative); s != nil && s.Pseudo == "" && s.Reach <= Host {
			list = append(list, s)
		} else if !forgiving {
			return nil, false
		}
		if forgiving && p.unfamiliar != wasUnfamiliar {
			p.unfamiliar, p.uncertain = wasUnfamiliar, true
		}
	}
	return list, true
}

// relatives reads the arguments of :has, and anchors each at the element under test.
func (p *parser) relatives(args []css.Value) ([]*Selector, bool) {
	if p.insideHas {
		return nil, false
	}
	p.insideHas = true
	list, ok := p.arguments(args, false, true)
	p.insideHas = false
	for _, s := range list {
		s.prepend(compound{tests: []test{isAnchor}})
	}
	return list, ok
}

func (p *parser) language(args []css.Value) test {
	wanted := css.Keyword(args)
	if wanted == "" {
		p.unfamiliar = true
		return unknown
	}
	return func(m *Matcher, e *dom.Element) bool {
		for ; e != nil; e = e.Parent {
			if language, found := e.Lookup("lang"); found {
				return strings.HasPrefix(css.Lower(language)+"-", wanted+"-")
			}
		}
		return m.guess() // a header, a meta element or a shadow host may name it
	}
}
