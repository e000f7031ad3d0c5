// Package layout judges whether each run of text in a tree of styled boxes is seen.
//
// It lays nothing out. It bounds how short and how tall each box can be, and from
// that where the box may lie. Text that may be off the page, clipped, covered or
// on another background than its ancestors give is undecided.
package layout

import (
	"picket/internal/page"
	"picket/internal/static/style"
)

// Kind says what a Box holds.
type Kind uint8

// The kinds of box.
const (
	Element  Kind = iota
	Text          // a run, whose Style is that of its element
	Break         // a line break
	Replaced      // an image or a control, with a size of its own
	Frame         // its only child is the root of another document
)

// Box is an element or a run of text that is rendered. A page has as many as it has nodes, so it is kept small.
type Box struct {
	Style    *style.Computed
	Node     *page.Node // receives the verdict on a run or an image
	Children []*Box

	Width, Height float32 // the natural size of a Replaced or Frame box

	// Bounds on its border box, from measure.
	narrowest, widest, shortest, tallest float32
	unbroken                             float32 // the width of its widest line or row that cannot wrap
	excess                               float32 // how much taller than the box its content may be
	lead                                 float32 // the top margin that it has from its first child
	first, after                         int32   // it and what is inside it, numbered in the order of the tree

	Kind     Kind
	Paints   bool // it draws something whose colours are not known
	Spills   bool // what it Paints may reach far outside it
	Doubtful bool // something that is not modelled may hide its contents
	Rigid    bool // a Frame that does not scroll
	Body     bool // its background and overflow may pass to the window
	Gapped   bool // its background may not reach all its content

	stacked   bool        // it may share its place in a grid with a sibling
	uncleared style.Sides // where floats may hang out below it
}

func (b *Box) holds(number int32) bool { return b.first <= number && number < b.after }

func (b *Box) isInline() bool { return b.Kind == Element && b.Style.IsInline() }

func (b *Box) inFlow() bool { return b.Kind == Text || !b.Style.OutOfFlow() }

func (b *Box) floats() bool { return b.Kind != Text && b.Style.Float != 0 }

// holdsFloats reports whether b grows to take in the floats inside it.
func (b *Box) holdsFloats() bool {
	s := b.Style
	if s.Display.Flow < style.Block {
		return false
	}
	return s.Display.Flow > style.Block || s.IsItem || b.floats() || s.OutOfFlow() || s.Contain.Paint || s.Contain.Layout ||
		s.OverflowY == style.Scrolls || s.OverflowY == style.Clips
}

func (b *Box) sitsInLine() bool {
	s := b.Style
	return b.Kind == Text || s.IsInline() || s.Display.InLine || s.Float != 0 || s.Display.Flow == style.TableCell
}

// stretches reports whether b may take its height from its containing block, its row or its grid area.
func (b *Box) stretches() bool {
	s := b.Style
	if !s.OutOfFlow() {
		return s.IsItem && !s.Height.Set || s.Height.Percent > 0
	}
	return s.Height.Percent > 0 || !s.Height.Set && s.Inset[style.Top].Set && s.Inset[style.Bottom].Set
}

// scrollsToFit reports whether b is a scroll box that takes whatever height its parent leaves it.
func (b *Box) scrollsToFit() bool {
	s := b.Style
	return s.IsItem && s.OverflowY == style.Scrolls && !s.MaxHeight.Set && (s.Height.Percent > 0 || !s.Height.Set && !s.Flex.Rigid)
}

// passesMargin reports whether the top margin of b's first child lies outside b.
func (b *Box) passesMargin() bool {
	s := b.Style
	return s.Display.Flow <= style.Block && s.OverflowY == style.Spills && b.edge(style.Top, 1) == 0
}

// isRow reports whether the children of b are items that may sit side by side.
func (b *Box) isRow() bool {
	s := b.Style
	return s.Display.Flow == style.TableRow || s.Display.Flow == style.Flex && !s.Flex.Column ||
		s.Display.Flow == style.Grid && (s.Grid.Columns.Count > 1 || s.Grid.Across)
}

// isOneRow reports whether those items never wrap.
func (b *Box) isOneRow() bool {
	return b.isRow() && b.Style.Display.Flow != style.Grid && !b.Style.Flex.Wraps
}

// margin and edge take the width that percentages refer to. A run has neither, whatever its element has.
func (b *Box) margin(side int, basis float64) float64 {
	if b.Kind == Text {
		return 0
	}
	return b.Style.Margin[side].Of(basis)
}

// edge returns the padding and border on one side.
func (b *Box) edge(side int, basis float64) float64 {
	if b.Kind == Text {
		return 0
	}
	return max(0, b.Style.Padding[side].Of(basis)) + b.Style.Border(side)
}

func (b *Box) edges(basis float64) (across, down float64) {
	return b.edge(style.Left, basis) + b.edge(style.Right, basis), b.edge(style.Top, basis) + b.edge(style.Bottom, basis)
}

func (b *Box) margins(basis float64) (across, down float64) {
	return b.margin(style.Left, basis) + b.margin(style.Right, basis), b.margin(style.Top, basis) + b.margin(style.Bottom, basis)
}

// outer turns a specified size into that of the border box.
func (b *Box) outer(size style.Size, basis, edges float64) float64 {
	if b.Style.BorderBox {
		return max(size.Of(basis), edges)
	}
	return max(0, size.Of(basis)) + edges
}

// givenWidth returns the width that b's style asks for, if any.
func (b *Box) givenWidth() style.Size {
	switch s := b.Style; {
	case s.InRow && s.Flex.Grow > 0 && (!s.Flex.Rigid || s.Flex.Basis == style.Size{Set: true}):
		return style.Size{}
	case s.InRow && s.Flex.Basis.Set:
		return s.Flex.Basis
	}
	return b.Style.Width
}

// widthIn returns the widest that b's border box is, in some room.
func (b *Box) widthIn(basis, room float64) float64 {
	s := b.Style
	edges, _ := b.edges(basis)
	margins, _ := b.margins(basis)
	width := max(edges, room-margins)
	switch given := b.givenWidth(); {
	case given.Set && s.InRow && !s.Flex.Rigid && b.Kind == Element:
		width = min(width, b.outer(given, basis, edges))
	case given.Set:
		width = b.outer(given, basis, edges)
	case b.Kind != Element:
		width = float64(b.Width) + edges
	case s.Contain.Width && (b.sitsInLine() || s.OutOfFlow()):
		width = edges
	}
	if s.MaxWidth.Set {
		width = min(width, b.outer(s.MaxWidth, basis, edges))
	}
	return max(width, b.outer(s.MinWidth, basis, edges))
}

// unknown stands for a height that depends on content.
const unknown = -1

// limitHeight applies b's min-height and max-height.
func (b *Box) limitHeight(height, basis, edges float64) float64 {
	if resolves(b.Style.MaxHeight, basis) {
		height = min(height, b.outer(b.Style.MaxHeight, basis, edges))
	}
	if resolves(b.Style.MinHeight, basis) {
		height = max(height, b.outer(b.Style.MinHeight, basis, edges))
	}
	return height
}

func resolves(size style.Size, basis float64) bool {
	return size.Set && (size.Percent == 0 || basis != unknown)
}

// givenHeight returns the height of b's border box, or unknown if its content decides it.
func (b *Box) givenHeight(width, basis, edges float64) float64 {
	switch s := b.Style; {
	case resolves(s.Height, basis):
		return b.limitHeight(b.outer(s.Height, basis, edges), basis, edges)
	case s.AspectRatio > 0:
		return b.limitHeight(width/s.AspectRatio, basis, edges)
	case b.Kind != Element:
		return b.limitHeight(float64(b.Height)+edges, basis, edges)
	case s.Contain.Height || s.SizeContainer:
		return b.limitHeight(edges, basis, edges)
	}
	return unknown
}
