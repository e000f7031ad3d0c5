// Package passage cuts a screened tree into passages, the stretches of text
// between block boundaries, and turns a choice of passages back into nodes to drop.
package passage

import (
	"strings"

	"picket/extract/internal/shape"
	"picket/internal/page"
)

// Index is a tree in flat form. Elements and Passages are in document order,
// and refer to each other by position.
type Index struct {
	Elements []Element // the root is first
	Passages []Passage
}

// Element is an element and the passages that it has a part in.
type Element struct {
	Node       *page.Node
	Parent     int // the root is its own parent
	First, End int // Passages[First:End]; if there are none, both are the next one's position
}

// Passage is a paragraph, a heading, a cell, a block of code or a withheld item.
type Passage struct {
	Block    int // the nearest block element round it
	Runs     []Run
	Withheld bool
}

// Run is a text node that has more than white space in it.
type Run struct {
	Node   *page.Node
	Holder int  // its parent element
	Spaced bool // white space comes between it and the run before
}

// Text returns the passage's text, with its white space not collapsed.
func (p *Passage) Text() string {
	if len(p.Runs) == 1 {
		return p.Runs[0].Node.Text
	}
	var text strings.Builder
	for _, run := range p.Runs {
		if run.Spaced {
			text.WriteByte(' ')
		}
		text.WriteString(run.Node.Text)
	}
	return text.String()
}

// Split indexes a tree.
func Split(root *page.Node) *Index {
	elements, runs := 0, 0
	for n := range root.All() {
		if n.Kind == page.Element {
			elements++
		} else {
			runs++
		}
	}
	s := splitter{runs: make([]Run, 0, runs), joinsCode: shape.IsWebPage(root)}
	s.Elements = make([]Element, 0, elements)
	s.visit(root, 0, 0, false)
	return &s.Index
}

// longTable is the number of rows past which each is one passage, which saves most of the work on its cells.
const longTable = 1000

type splitter struct {
	Index
	runs       []Run // of all passages
	joinsCode  bool  // a block of code is one passage; a text file is not
	open       bool  // the last passage takes more runs
	spaced     bool
	lineBreaks int // since the last run
}

func (s *splitter) visit(n *page.Node, parent, block int, undivided bool) {
	self := len(s.Elements)
	isBoundary := !undivided && shape.IsBlock(n)
	if isBoundary {
		inLongTable := n.Tag == "tr" && self > 0 && len(s.Elements[parent].Node.Children) > longTable
		s.open, block, undivided = false, self, s.joinsCode && (inLongTable || shape.IsCodeBlock(n))
	}
	undivided = undivided || shape.IsFormula(n)
	if n.Tag == "br" {
		s.lineBreaks++
		s.open = s.open && (undivided || s.lineBreaks < 2)
	}
	first := len(s.Passages)
	s.Elements = append(s.Elements, Element{Node: n, Parent: parent})
	s.spaced = s.spaced || n.Style.Spaced || n.Tag == "br" || shape.IsBlock(n)

	wasOpen, runsOfOpen := s.open, s.lastRunCount()
	for _, child := range n.Children {
		switch {
		case child.Kind == page.Element:
			s.visit(child, self, block, undivided)
		case child.Kind == page.Withheld:
			s.Passages = append(s.Passages, Passage{Block: block, Withheld: true})
			s.open = false
		case shape.IsText(child):
			s.addRun(Run{Node: child, Holder: self, Spaced: s.spaced}, block)
		default:
			s.spaced = true
		}
	}
	if wasOpen && len(s.Passages[first-1].Runs) > runsOfOpen {
		first--
	}
	s.Elements[self].First, s.Elements[self].End = first, len(s.Passages)
	s.open = s.open && !isBoundary
}

func (s *splitter) lastRunCount() int {
	if len(s.Passages) == 0 {
		return 0
	}
	return len(s.Passages[len(s.Passages)-1].Runs)
}

func (s *splitter) addRun(run Run, block int) {
	if !s.open {
		s.Passages = append(s.Passages, Passage{Block: block})
	}
	s.runs = append(s.runs, run)
	last := &s.Passages[len(s.Passages)-1]
	last.Runs = s.runs[len(s.runs)-len(last.Runs)-1:]
	s.open, s.spaced, s.lineBreaks = true, false, 0
}
