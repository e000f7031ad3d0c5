// Package layout judges whether each run of text in a tree of styled boxes is seen.
//
// It is not a layout engine. It estimates where boxes lie, without fonts, and
// uses the estimate to find text that may be off the page, clipped, covered or
// on another background than its ancestors give. Such text is undecided. The
// verdicts count as proved only when none of them rests on the estimate.
package layout

import (
	"math"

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

// Box is an element or a run of text that is rendered.
type Box struct {
	Style    *style.Computed
	Node     *page.Node // receives the verdict on a run or an image
	Children []*Box

	Width, Height float64 // the natural size of a Replaced or Frame box
	Picture       string  // the address of the image that it draws
	Spill         float64 // how many times its own size what it Paints may reach
	Drawing       *Drawing

	Kind     Kind
	Paints   bool // it draws something whose colours are not known
	Doubtful bool // something that is not modelled may hide its contents
	Rigid    bool // a Frame that does not scroll
	Body     bool // its background and overflow may pass to the window
	InSVG    bool // its text is drawn with SVG's fill

	root      bool
	container bool // it lays out its own lines
	overlaps  bool // its content runs into its neighbours
	gapped    bool // its background may not reach all its content

	// area is the border box, or a run's lines, from the corner of the nearest container.
	area               rect
	widest, narrowest  float64 // the widths of its content with no wrapping and with all
	text               metrics
	lines              int
	indent             float64    // where a run's first line starts
	leeway             float64    // how much lower than estimated it may be, for alignment that is not modelled
	underFloat         float64    // how far up its background may reach, under the floats before it
	escaped            [2]float64 // the top and bottom margins of its children that count as its own
	firstRun, afterRun int        // the numbers of the runs inside it
}

// Drawing is the size in pixels that an SVG with text was taken to have, and its scale at that size.
type Drawing struct {
	Width, Height float64
	Zoom          float64 // zero if it does not scale to fit
}

type rect struct {
	left, top, right, bottom float64
}

func (r rect) width() float64  { return r.right - r.left }
func (r rect) height() float64 { return r.bottom - r.top }

func (r rect) moved(x, y float64) rect { return rect{r.left + x, r.top + y, r.right + x, r.bottom + y} }

func (r rect) grown(x, y float64) rect { return rect{r.left - x, r.top - y, r.right + x, r.bottom + y} }

func (r rect) within(other rect) rect {
	return rect{max(r.left, other.left), max(r.top, other.top), min(r.right, other.right), min(r.bottom, other.bottom)}
}

func (r rect) union(other rect) rect {
	return rect{min(r.left, other.left), min(r.top, other.top), max(r.right, other.right), max(r.bottom, other.bottom)}
}

func (r rect) contains(other rect) bool {
	return r.left <= other.left && r.top <= other.top && r.right >= other.right && r.bottom >= other.bottom
}

// scrolledInto returns where r is once it has been scrolled into a port.
func (r rect) scrolledInto(port rect) rect {
	return r.moved(min(0, port.right-r.right), min(0, port.bottom-r.bottom)).within(port)
}

// space is the room that a box's percentages refer to. Its height is negative when not known.
type space struct {
	width, height float64
}

const unknownHeight = -1

func (b *Box) isInline() bool { return b.Kind == Element && b.Style.IsInline() }

func (b *Box) inFlow() bool { return b.Kind == Text || !b.Style.OutOfFlow() }

func (b *Box) margin(side int, in space) float64 { return b.Style.Margin[side].Of(in.width) }

// edge returns the padding and border on one side.
func (b *Box) edge(side int, in space) float64 {
	return max(0, b.Style.Padding[side].Of(in.width)) + b.Style.Border(side)
}

func (b *Box) edges(in space) (across, down float64) {
	return b.edge(style.Left, in) + b.edge(style.Right, in), b.edge(style.Top, in) + b.edge(style.Bottom, in)
}

func (b *Box) margins(in space) (across, down float64) {
	return b.margin(style.Left, in) + b.margin(style.Right, in), b.margin(style.Top, in) + b.margin(style.Bottom, in)
}

func (b *Box) moveTo(x, y float64) { b.area = b.area.moved(x-b.area.left, y-b.area.top) }

// paddingBox returns the inside of the border, from the box's own corner.
func (b *Box) paddingBox() rect {
	s := b.Style
	return rect{s.Border(style.Left), s.Border(style.Top), b.area.width() - s.Border(style.Right), b.area.height() - s.Border(style.Bottom)}
}

// withoutCorners returns the part of an area of b that its rounded corners surely leave.
func (b *Box) withoutCorners(area rect) rect {
	const bite, negligible = 1 - math.Sqrt2/2, 4
	radius := b.Style.LargestRadius()
	across, down := min(radius.Of(area.width()), area.width()/2), min(radius.Of(area.height()), area.height()/2)
	if radius.Percent == 0 {
		across, down = min(across, down), min(across, down)
	}
	return area.grown(min(0, negligible-bite*across), min(0, negligible-bite*down))
}
