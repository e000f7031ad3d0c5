package selector

import (
	"slices"

	"picket/internal/static/css"
	"picket/internal/static/dom"
)

// Matcher matches selectors within a budget of work.
type Matcher struct {
	// Budget is the number of steps left. Once it is spent, every answer is Maybe.
	Budget    int
	Address   string // of the page
	Autofocus bool   // some element of the page may have the focus

	anchor   *dom.Element // the element that :has is testing
	assume   bool         // the answer to tests that cannot be worked out
	guessed  bool
	recalled map[question]answer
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
	if rest[len(rest)-1].mayBeHost && m.fromHost(rest, last.combinator, e) == matched {
		return matched
	}
	return failedForAncestors
}

func (m *Matcher) fromSiblings(compounds []compound, e *dom.Element, adjacent bool) outcome {
	const stride = 16
	for sibling := e.Previous; sibling != nil; sibling = sibling.Previous {
		if result := m.from(compounds, sibling); result != failedHere || adjacent {
			return result
		}
		if m.anchor == nil && sibling.Place(false, false)%stride == 0 {
			return m.recall(&compounds[len(compounds)-1], sibling, func() outcome { return m.fromSiblings(compounds, sibling, false) })
		}
	}
	return failedForSiblings
}

// question is a search that many elements would otherwise repeat.
type question struct {
	compound *compound
	element  *dom.Element
	assume   bool
}

type answer struct {
	outcome outcome
	guessed bool
}

// recall runs a search once, so that "~" and ":has" stay linear on long pages.
func (m *Matcher) recall(c *compound, e *dom.Element, search func() outcome) outcome {
	const stepsToRemember = 20
	asked := question{c, e, m.assume}
	known, found := m.recalled[asked]
	if !found {
		guessed, budget := m.guessed, m.Budget
		m.guessed = false
		known.outcome = search()
		if known.guessed, m.guessed = m.guessed, guessed; budget-m.Budget > stepsToRemember/2 {
			if m.recalled == nil {
				m.recalled = map[question]answer{}
			}
			m.recalled[asked], m.Budget = known, m.Budget-stepsToRemember
		}
	}
	m.guessed = m.guessed || known.guessed
	return known.outcome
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
	m.Budget -= len(c.tests) * e.Weight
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
		return matched == m.recall(&list[0].compounds[0], e, func() outcome {
			outer := m.anchor
			m.anchor = e
			defer func() { m.anchor = outer }()
			if slices.ContainsFunc(list, func(s *Selector) bool { return m.hasRelative(s, e) }) {
				return matched
			}
			return failedHere
		})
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
