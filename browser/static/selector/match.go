package selector

import (
	"slices"
	"strings"

	"picket/browser/static/css"
	"picket/browser/static/dom"
)

// Matcher matches selectors within a budget of work.
type Matcher struct {
	// Budget is the number of steps left. Once it is spent, every answer is Maybe.
	Budget    int
	Autofocus bool // some element of the page may have the focus

	anchor  *dom.Element // the element that :has is testing
	assume  bool         // the answer to tests that cannot be worked out
	guessed bool
}

// guess answers a test that cannot be worked out.
func (m *Matcher) guess() bool {
	m.guessed = true
	return m.assume
}

// Match reports whether s selects e. For a selector that reaches the host, e is that host.
func (m *Matcher) Match(s *Selector, e *dom.Element) css.Truth {
	if m.Budget--; !e.Ancestors.MayHold(&s.ancestors) {
		return css.No
	}
	m.assume, m.guessed = true, false
	found := m.matches(s, e)
	switch {
	case m.Budget < 0:
		return css.Maybe
	case !found:
		return css.No
	case s.uncertain:
		return css.Maybe
	case m.guessed:
		if m.assume = false; !m.matches(s, e) {
			return css.Maybe
		}
	}
	return css.Yes
}

func (m *Matcher) matches(s *Selector, e *dom.Element) bool {
	if s.Reach == Host && len(s.compounds) > 1 {
		return false
	}
	return m.from(s.compounds, e) == matched
}

// outcome says how far back a failure must be carried. Without it, descendant
// and sibling combinators would backtrack exponentially.
type outcome uint8

const (
	matched outcome = iota
	failedHere
	failedForSiblings
	failedForAncestors
)

// from matches compounds, right to left, starting with the last at e.
func (m *Matcher) from(compounds []compound, e *dom.Element) outcome {
	last, rest := &compounds[len(compounds)-1], compounds[:len(compounds)-1]
	switch m.Budget--; {
	case m.Budget < 0:
		return failedForAncestors
	case !m.compound(last, e):
		return failedHere
	case len(rest) == 0:
		return matched
	case rest[len(rest)-1].host:
		return m.fromHost(rest, last.combinator, e)
	case last.combinator == '+' || last.combinator == '~':
		return m.fromSiblings(rest, e, last.combinator == '+')
	}
	for ancestor := e.Parent; ancestor != nil; ancestor = ancestor.Parent {
		result := m.from(rest, ancestor)
		if result == matched || result == failedForAncestors {
			return result
		}
		if last.combinator == '>' {
			return failedForSiblings
		}
	}
	return failedForAncestors
}

func (m *Matcher) fromSiblings(compounds []compound, e *dom.Element, adjacent bool) outcome {
	for sibling := e.Previous; sibling != nil; sibling = sibling.Previous {
		if result := m.from(compounds, sibling); result != failedHere || adjacent {
			return result
		}
	}
	return failedForSiblings
}

func (m *Matcher) fromHost(compounds []compound, combinator byte, e *dom.Element) outcome {
	reaches := combinator == ' ' || combinator == '>' && e.Parent == nil
	if reaches && len(compounds) == 1 && e.Tree.Host != nil && m.compound(&compounds[0], e.Tree.Host) {
		return matched
	}
	return failedHere
}

func (m *Matcher) compound(c *compound, e *dom.Element) bool {
	if c.tag != "" && c.tag != e.Tag || c.id != "" && c.id != e.ID {
		return false
	}
	for _, class := range c.classes {
		if m.Budget -= len(e.Classes) / 8; !slices.Contains(e.Classes, class) {
			return false
		}
	}
	m.Budget -= len(c.tests)
	for _, t := range c.tests {
		if !t(m, e) {
			return false
		}
	}
	return true
}

func anyOf(list []*Selector) test {
	return func(m *Matcher, e *dom.Element) bool {
		for _, s := range list {
			// Whether e is the host of this selector's tree is not known here.
			if s.Pseudo == "" && m.matches(s, e) && (s.Reach == Within || e.Shadow != nil && m.guess()) {
				return true
			}
		}
		return false
	}
}

func noneOf(list []*Selector) test {
	matchesAny := anyOf(list)
	return func(m *Matcher, e *dom.Element) bool {
		m.assume = !m.assume
		found := matchesAny(m, e)
		m.assume = !m.assume
		return !found
	}
}

func has(list []*Selector) test {
	return func(m *Matcher, e *dom.Element) bool {
		outer := m.anchor
		m.anchor = e
		found := slices.ContainsFunc(list, func(s *Selector) bool { return m.hasRelative(s, e) })
		m.anchor = outer
		return found
	}
}

func (m *Matcher) hasRelative(s *Selector, e *dom.Element) bool {
	combinator := s.compounds[1].combinator
	start, shallow := e.First, len(s.compounds) == 2 && combinator != ' '
	if combinator == '+' || combinator == '~' {
		start = e.Next
	}
	for next := start; next != nil && m.Budget > 0; next = next.Next {
		if m.matches(s, next) || !shallow && m.matchesBelow(s, next) {
			return true
		}
		if shallow && combinator == '+' {
			break
		}
	}
	return false
}

func (m *Matcher) matchesBelow(s *Selector, e *dom.Element) bool {
	for below := range e.Descendants() {
		if m.matches(s, below) {
			return true
		}
	}
	return false
}

// MayMatch is a quick test on the text of a selector list. It is false only if
// each selector needs a class or id that the document lacks.
func MayMatch(list string, doc *dom.Document) bool {
	if strings.ContainsAny(list, `\/`) || doc.Quirks {
		return true
	}
	depth, possible := 0, true
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '"' || c == '\'':
			i += 1 + strings.IndexByte(list[i+1:], c)
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth > 0:
		case c == ',' && possible:
			return true
		case c == ',':
			possible = true
		case possible && (c == '.' || c == '#'):
			possible = doc.Names[leadingName(list[i+1:])]
		}
	}
	return possible
}

func leadingName(text string) string {
	for i := range len(text) {
		c := text[i]
		if letter := c | 0x20; c < 0x80 && c != '-' && c != '_' && (c < '0' || c > '9') && (letter < 'a' || letter > 'z') {
			return text[:i]
		}
	}
	return text
}
