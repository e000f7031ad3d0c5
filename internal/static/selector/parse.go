// Package selector parses and matches CSS selectors as Chromium does.
//
// Cascadia matches attributes and the states of form fields. Combinators and
// logical selectors are matched here, because a style sheet needs what cascadia
// lacks: :is, :where, nesting, bounded backtracking, the rejection of syntax
// that browsers reject, and the answer "maybe".
package selector

import (
	"iter"
	"slices"

	"picket/internal/static/css"
	"picket/internal/static/dom"
)

// maxCompounds bounds the depth of recursion in matching one selector.
const maxCompounds = 64

// Selector is one complex selector.
type Selector struct {
	Specificity int
	Pseudo      string // the pseudo-element that it styles, if any
	Reach       Reach

	compounds []compound // from left to right
	ancestors dom.Filter
	uncertain bool // some part of it cannot be evaluated here
}

// Reach says in which tree, from its own, a selector finds elements.
type Reach uint8

// The reaches.
const (
	Within  Reach = iota
	Host          // :host
	Slotted       // ::slotted()
	Part          // ::part()
)

// The weights of specificity.
const (
	tagWeight   = 1
	classWeight = 1 << 10
	idWeight    = 1 << 20
)

type compound struct {
	combinator byte // joins it to the compound on its left
	tag, id    string
	classes    []string
	attribute  string // one that the element must have
	tests      []test
	host       bool // it matches the shadow host, and nothing in the tree
	mayBeHost  bool // it may match the host too, through "&" or ":is"
}

type test func(*Matcher, *dom.Element) bool

// Key returns the id, a class, an attribute and the tag that every match has.
func (s *Selector) Key() (id, class, attribute, tag string) {
	subject := &s.compounds[len(s.compounds)-1]
	if len(subject.classes) > 0 {
		class = subject.classes[len(subject.classes)-1]
	}
	return subject.id, class, subject.attribute, subject.tag
}

// MayBeHost reports whether a selector that reaches Within its tree may select the host as well.
func (s *Selector) MayBeHost() bool { return len(s.compounds) == 1 && s.compounds[0].mayBeHost }

func anyMayBeHost(list []*Selector) bool {
	return slices.ContainsFunc(list, func(s *Selector) bool { return s.Reach == Host || s.MayBeHost() })
}

// AncestorNames returns the ids and classes that every match has on one of its ancestors.
func (s *Selector) AncestorNames() []string {
	var names []string
	for c := range s.ancestorCompounds() {
		if names = append(names, c.classes...); c.id != "" {
			names = append(names, c.id)
		}
	}
	return names
}

func (s *Selector) ancestorCompounds() iter.Seq[*compound] {
	return func(yield func(*compound) bool) {
		for i := range len(s.compounds) - 1 {
			c, next := &s.compounds[i], s.compounds[i+1].combinator
			if !c.host && (next == ' ' || next == '>') && !yield(c) {
				return
			}
		}
	}
}

// Context is what a selector's meaning depends on.
type Context struct {
	Quirks bool
	Parent []*Selector // what "&" stands for in a nested rule
	Scoped bool        // inside @scope, where ":scope" also stands for Parent

	UsesHas *bool // if not nil, it is set when a selector has ":has"
}

type parser struct {
	Context
	uncertain  bool // of the selector being parsed
	unfamiliar bool // a browser may reject the whole list
	nested     bool // the selector has an "&"
	insideHas  bool
}

// Parse reads a selector list. It returns nil for one that a browser drops.
func (c Context) Parse(values []css.Value) []*Selector {
	p := parser{Context: c}
	var list []*Selector
	for _, part := range css.Split(values, ",") {
		p.uncertain, p.nested = false, false
		s := p.complex(part, c.Parent != nil)
		if s == nil {
			return nil
		}
		if c.Parent != nil && (!p.nested || s.compounds[0].combinator != 0) {
			var nesting compound
			s.Specificity += p.nesting(&nesting)
			s.prepend(nesting)
		}
		s.uncertain = p.uncertain
		s.requireAncestors()
		list = append(list, s)
	}
	for _, s := range list {
		s.uncertain = s.uncertain || p.unfamiliar
	}
	return list
}

func (s *Selector) prepend(first compound) {
	if s.compounds[0].combinator == 0 {
		s.compounds[0].combinator = ' '
	}
	s.compounds = append([]compound{first}, s.compounds...)
}

func (s *Selector) requireAncestors() {
	for c := range s.ancestorCompounds() {
		for _, name := range append([]string{c.tag, c.id}, c.classes...) {
			if name != "" {
				s.ancestors.Add(name)
			}
		}
	}
}

func (p *parser) complex(values []css.Value, relative bool) *Selector {
	s := &Selector{}
	for len(values) > 0 {
		var c compound
		if first := values[0]; isCombinator(first) {
			c.combinator, values = first.Text[0], values[1:]
		} else if len(s.compounds) > 0 {
			c.combinator = ' '
		}
		length := compoundLength(values)
		leading := len(s.compounds) == 0 && c.combinator != 0
		if length == 0 || leading && !relative || s.Pseudo != "" || !p.compound(values[:length], &c, s) {
			return nil
		}
		s.compounds, values = append(s.compounds, c), values[length:]
	}
	if len(s.compounds) == 0 {
		return nil
	}
	if extra := len(s.compounds) - maxCompounds; extra > 0 {
		s.compounds, p.uncertain = s.compounds[extra:], true
	}
	if s.compounds[len(s.compounds)-1].host && s.Reach == Within {
		s.Reach = Host
	}
	return s
}

func isCombinator(v css.Value) bool { return v.IsDelim(">") || v.IsDelim("+") || v.IsDelim("~") }

func compoundLength(values []css.Value) int {
	for i, v := range values {
		if isCombinator(v) || i > 0 && v.Spaced {
			return i
		}
	}
	return len(values)
}

func (p *parser) compound(values []css.Value, c *compound, s *Selector) bool {
	values = p.typeSelector(values, c, s)
	for len(values) > 0 {
		used := 0
		if values[0].IsDelim(":") {
			used = p.pseudo(values, c, s)
		} else if s.Pseudo == "" {
			used = p.subclass(values, c, s)
		}
		if used == 0 {
			return false
		}
		values = values[used:]
	}
	return true
}

func (p *parser) typeSelector(values []css.Value, c *compound, s *Selector) []css.Value {
	if len(values) > 2 && values[1].IsDelim("|") {
		p.unfamiliar = p.unfamiliar || !values[0].IsDelim("*")
		values = values[2:]
	}
	switch {
	case values[0].Kind == css.Ident:
		c.tag = values[0].Keyword()
		s.Specificity += tagWeight
	case !values[0].IsDelim("*"):
		return values
	}
	return values[1:]
}

// subclass reads a class, id, attribute or "&", and returns how many values it used.
func (p *parser) subclass(values []css.Value, c *compound, s *Selector) int {
	switch v := values[0]; {
	case v.IsDelim(".") && len(values) > 1 && values[1].Kind == css.Ident:
		c.classes = append(c.classes, p.name(values[1].Text))
		s.Specificity += classWeight
		return 2
	case v.Kind == css.Hash && css.Parse(v.Raw[1:])[0].Kind == css.Ident:
		if c.id != "" && c.id != p.name(v.Text) {
			c.tests = append(c.tests, never)
		}
		c.id = p.name(v.Text)
		s.Specificity += idWeight
	case v.Kind == css.Brackets && v.Text == "[" && p.attribute(v.Args, c):
		s.Specificity += classWeight
	case v.Kind == css.TooDeep:
		p.unfamiliar = true
	case v.IsDelim("&"):
		s.Specificity += p.nesting(c)
	default:
		return 0
	}
	return 1
}

func (p *parser) name(name string) string {
	if p.Quirks {
		return css.Lower(name)
	}
	return name
}

// nesting adds the test for "&" and returns its specificity.
func (p *parser) nesting(c *compound) int {
	p.nested = true
	if p.Parent == nil {
		c.tests = append(c.tests, isRoot)
		return 0
	}
	for _, parent := range p.Parent {
		p.uncertain = p.uncertain || parent.uncertain
	}
	c.tests, c.mayBeHost = append(c.tests, anyOf(p.Parent)), c.mayBeHost || anyMayBeHost(p.Parent)
	return highestSpecificity(p.Parent)
}

func highestSpecificity(list []*Selector) int {
	highest := 0
	for _, s := range list {
		highest = max(highest, s.Specificity)
	}
	return highest
}
