package layout

import (
	"math"
	"slices"

	"picket/internal/page"
	"picket/internal/static/style"
)

// Distances in pixels.
const (
	// far is about the furthest that a browser scrolls.
	far = 1e7
	// nudge is the largest move that cannot put a box over a letter.
	nudge = 6
	// gutter is the largest negative margin with which a grid of columns only undoes their padding.
	gutter = 24
	// The smallest scroll box in which text can be read.
	narrowestPort, shortestPort = 40, 10
)

// viewport is what the clips and scroll boxes round a box leave of the page.
type viewport struct {
	clip  page.Rect  // what scrolling may bring into view
	limit float64    // how far right content surely shows
	port  *page.Rect // the outermost scroll box
}

// setting is what the ancestors of a box impose on it. Heights are counted as if every box
// were at its shortest, so two boxes are at least as far apart as their areas.
type setting struct {
	viewport
	left, right  float64 // between which the box lies
	width, room  float64 // of its parent's content, and the part of that which is left for it
	unbroken     float64 // the width that its line may take
	leading      float64 // of the block that holds its line
	alignment    float64 // the share of spare width that its parent may put before it
	stretch      float64 // how much taller its row or its containing block may make it
	above, below float64 // how much further up and down than its area it may lie
	group        *Box    // the nearest box that is out of its plain place
	within       *region
	pinned       bool // it does not scroll with the page
	absolute     *container
	fixed        *container

	layer            *layer
	stack            *stack
	atomic           bool // it is inside a box that is painted as a whole, among the text
	sunken           bool // it is under a negative z-index
	inverted, turned bool
	zoom, opacity    float64
	filters, layers  int
	veil             page.Sight // Seen, unless an ancestor hides it or may hide it
}

func (in *setting) doubt(doubtful bool) {
	if doubtful && in.veil == page.Seen {
		in.veil = page.Undecided
	}
}

// windowSource names the boxes whose background and overflow belong to the window.
type windowSource struct {
	background, overflow *Box
}

// placeDocument places a root element in a window, which scrolls unless it is rigid.
func (j *judge) placeDocument(root *Box, in setting, window page.Rect, rigid bool) {
	source := windowSource{background: root, overflow: root}
	for _, body := range root.Children {
		if body.Body && !hasBackground(root.Style) && !root.Style.Contain.Paint && !body.Style.Contain.Paint {
			source.background = body
		}
		if body.Body && root.Style.OverflowX == style.Spills && root.Style.OverflowY == style.Spills {
			source.overflow = body
		}
	}
	outer := j.window
	j.window = source
	defer func() { j.window = outer }()

	in.fixed = &container{viewport: in.viewport, area: window, isWindow: outer.background == nil}
	in.fixed.confine(window, window.Width(), false, false)
	s := source.overflow.Style
	down := !rigid && s.OverflowY < style.Clips
	in.confine(window, window.Width(), !rigid && s.OverflowX < style.Clips, down)
	_, tallest := root.pageLength()
	in.doubt(!down && tallest > window.Height()+nudge)
	if outer.background == nil {
		in.port = nil // the page itself
	}
	in.absolute = &container{viewport: in.viewport, area: window}
	in.left, in.right, in.width, in.room = window.Left(), window.Right(), window.Width(), window.Width()
	if root.Style.DarkScheme {
		in.layer = &layer{outer: in.layer, fill: solid(darkCanvas), opacity: 1, everywhere: true}
	}
	j.place(root, in, window.Top())
}

// confine limits the view to an area, beyond which only a scrolling axis reaches.
func (v *viewport) confine(area page.Rect, width float64, across, down bool) {
	visible := v.clip.Intersect(area)
	v.clip, v.limit = visible, min(v.limit, area.Left()+width)
	if v.limit-visible.Left() < narrowestPort || visible.Height() < shortestPort {
		return
	}
	if across {
		v.clip.Max[page.X], v.limit = far, far
	}
	if down {
		v.clip.Max[page.Y] = far
	}
	if v.port == nil && (across || down) {
		v.port = &visible
	}
}

func (j *judge) place(b *Box, in setting, top float64) {
	j.order++
	b.first = j.order
	defer func() { b.after = j.order + 1 }()
	if b.Kind == Text {
		j.addRun(b, &in, top)
		return
	}
	s := b.Style
	j.proved = j.proved && b.isPlain()
	var area page.Rect
	var width float64
	if s.OutOfFlow() {
		area, width = in.position(b, top)
	} else {
		area, width = in.areaInFlow(b, top)
	}
	in.applyEffects(b, area, width)
	j.paint(b, &in, area, width)
	if b.Node != nil && (b.Kind == Replaced || b.Node.MayBeFigure()) {
		b.Node.Sight = in.imageSight(b, area, width)
		j.reach(area, &in)
	}
	top = j.enter(b, &in, area, width)
	if s.OutOfFlow() || s.OverflowY != style.Spills {
		defer func(outer pull) { j.pull = outer }(j.pull)
	}
	if b.Kind == Frame && len(b.Children) > 0 {
		j.placeDocument(b.Children[0], in, page.RectAt(in.left, top, in.width, area.Bottom()-top), b.Rigid)
		return
	}
	j.placeChildren(b, in, top)
}

// isPlain reports whether nothing about b's own box needs a browser to confirm.
func (b *Box) isPlain() bool {
	s := b.Style
	return !s.NeedsLayout && !b.Doubtful && (b.Kind == Replaced || len(b.Children) == 0 || !s.Height.Set && !s.MaxHeight.Set)
}

// areaInFlow returns where a box in the flow may lie, and its width.
func (in *setting) areaInFlow(b *Box, top float64) (area page.Rect, width float64) {
	s := b.Style
	before, after := b.margin(style.Left, in.width), b.margin(style.Right, in.width)
	width = in.room - max(0, before)
	if !b.isInline() {
		width = b.widthIn(in.width, in.room)
		switch given := b.givenWidth(); {
		case s.OverflowX != style.Spills:
		case s.Display.Flow >= style.Table || s.IsItem && !given.Set: // it grows to hold its content
			width = max(width, float64(b.narrowest))
		case s.IsItem:
			width = max(width, min(float64(b.narrowest), given.Of(in.width)))
		}
	}
	left, spare := in.left+before, in.room-width-before-after
	alignment := in.alignment
	if s.Float == style.OnRight || s.Realigns() && s.IsItem {
		alignment = 1
	}
	switch centred := !s.Margin[style.Left].Set && !s.Margin[style.Right].Set; {
	case spare < 0:
		left += alignment * spare
	case spare > 0 && centred && !b.sitsInLine():
		left += spare / 2
	}
	right := max(left+width, in.right-in.room+before+width)
	if alignment > 0 || s.Realigns() || b.sitsInLine() || s.IsItem && s.Display.Flow != style.Flex || !s.Margin[style.Left].Set && s.Margin[style.Right].Set {
		right = max(right, in.right)
	}
	if min(before, after) < -gutter || b.stacked {
		in.group = b
	}
	area = page.RectAt(left, top, right-left, float64(b.shortest))
	return in.displace(b, area, width, page.Point{in.width, 0}), width
}

// enter makes the setting that of b's content, and returns the top of that.
func (j *judge) enter(b *Box, in *setting, area page.Rect, width float64) (top float64) {
	s, basis := b.Style, in.width
	if b.isInline() {
		in.left, in.right = area.Left()+b.edge(style.Left, basis), area.Right()
		area = area.Inset(page.Point{}, page.Point{0, min(0, area.Height()-s.FontSize)})
	} else {
		if b != j.window.overflow {
			in.clipTo(b, area, width)
		}
		across, _ := b.edges(basis)
		in.left, in.right = area.Left()+b.edge(style.Left, basis), area.Right()-b.edge(style.Right, basis)
		in.width, in.room, in.unbroken, in.leading = width-across, width-across, float64(b.unbroken), s.Leading()
		if in.alignment = s.SidewaysAlignment(); !b.stretches() {
			in.stretch = 0
		}
		if top = b.edge(style.Top, basis); b.excess > nudge && s.OverflowY == style.Spills && b.Kind == Element {
			in.group = b // its content may run into what follows it
		}
	}
	if holdsFixed := s.HoldsFixed(); holdsFixed || s.Position != style.Static {
		in.absolute = &container{viewport: in.viewport, region: region{b, in.group, in.within}, area: area, above: in.above, below: in.below, pinned: in.pinned}
		if holdsFixed {
			in.fixed = in.absolute
		}
	}
	return area.Top() + top
}

// clipTo applies b's overflow. Which part of its content a box cuts off is not worked out, so all of it is in doubt.
func (in *setting) clipTo(b *Box, area page.Rect, width float64) {
	s := b.Style
	contains := s.Contain.Paint || s.ClipPath.Set
	if !contains && s.OverflowX == style.Spills && s.OverflowY == style.Spills {
		return
	}
	across := s.OverflowX == style.Scrolls || !contains && s.OverflowX == style.Spills
	down := s.OverflowY == style.Scrolls || !contains && s.OverflowY == style.Spills
	if s.OverflowX >= style.Clips { // an ellipsis may hide what runs into the padding
		padding := max(0, s.Padding[style.Right].Of(page.WindowWidth)-2*s.FontSize)
		area.Max[page.X], width = area.Right()-padding, width-padding
	}
	if b.scrollsToFit() { // it may have shrunk less than its bound
		area.Max[page.Y] += min(float64(b.excess), page.WindowHeight/2)
	}
	if in.confine(area, width, across, down); in.clip.Bottom() <= area.Bottom() {
		in.within = &region{b, in.group, in.within}
		in.doubt(b.excess > nudge/2 || b.uncleared != 0)
	}
	in.doubt(b.isRounded(width))
	if s.ClipPath.Set { // it also cuts the boxes that are positioned against an ancestor
		absolute, fixed := *in.absolute, *in.fixed
		absolute.confine(area, width, false, false)
		fixed.confine(area, width, false, false)
		in.absolute, in.fixed = &absolute, &fixed
	}
}

// isRounded reports whether b's corners are round enough to take a word with them.
func (b *Box) isRounded(width float64) bool {
	const largestHarmless = 64
	side := min(width, float64(b.tallest))
	return min(b.Style.LargestRadius().Of(side), side/2) > largestHarmless
}

func (j *judge) placeChildren(b *Box, in setting, top float64) {
	s := b.Style
	if !b.isInline() && !b.stacksItems() {
		in.unbroken += max(0, s.Indent.Of(in.width))
	}
	reordered := b.reordersItems()
	// Content that does not fit moves past the start of a row that is aligned to its end.
	if overflow := in.unbroken - in.width; overflow > nudge {
		in.left -= overflow * in.alignment
	}
	stack := cursor{parent: b}
	for _, child := range b.Children {
		place, y := in, top
		switch {
		case !child.inFlow():
			line := min(stack.bottom-stack.top, s.Leading()) // it starts on the last line, or under it
			y, place.below = y+stack.bottom-line, place.below+line
		case b.isOneRow():
			demand := child.demand(in.width)
			place.room = max(demand, in.width-float64(b.unbroken)+demand)
			if !reordered {
				in.left += demand
			} else {
				place.doubt(in.left+in.unbroken > in.limit+nudge)
			}
			place.unbroken = float64(child.narrowest)
			place.stretch = max(0, float64(b.shortest-child.shortest))
		case b.isRow():
			place.doubt(in.left+in.unbroken > in.limit+nudge)
		default:
			y += stack.advance(child, in.width)
			place.doubt(s.Display.Flow == style.Grid && in.left+in.unbroken > in.limit+nudge)
			if child.sitsInLine() && !child.floats() {
				in.left += min(0, child.margin(style.Left, in.width)) + min(0, child.margin(style.Right, in.width))
			}
		}
		if child.stacked {
			place.above, place.below = place.above+y-top, place.below+float64(b.shortest)
		}
		if child.Kind != Text && b.stacksItems() && b.excess > nudge { // an item may shrink, or be aligned past the top
			place.doubt(child.Style.OverflowY != style.Spills && !child.Style.Flex.Rigid && child.Kind == Element || max(s.Flex.Justify, s.Flex.Align) > 0 && y-float64(b.excess) < in.clip.Top())
		}
		j.followsFloat = !child.sitsInLine() && y < top+stack.floatBottom && child.Style.OverflowY == style.Spills && child.Style.Display.Flow == style.Block
		j.placeInFlow(child, place, y)
	}
}

func (b *Box) reordersItems() bool {
	return b.Style.Flex.Reversed || b.Style.RightToLeft ||
		slices.ContainsFunc(b.Children, func(child *Box) bool { return child.Style.IsItem && child.Style.Flex.Order != 0 })
}

// pull records that negative margins move the boxes from one height to another over earlier ones.
type pull struct {
	cause       *Box
	from, until float64
}

func (p *pull) add(cause *Box, at, distance float64) {
	if distance <= nudge {
		return
	}
	*p = pull{cause: cause, from: at, until: max(at, p.until) + distance}
}

func (j *judge) placeInFlow(b *Box, in setting, top float64) {
	if b.Kind == Text || b.isInline() || !b.inFlow() {
		j.place(b, in, top)
		return
	}
	j.pull.add(b, top, -b.margin(style.Top, in.width))
	j.place(b, in, top)
	j.pull.add(b, top+float64(b.shortest), -b.margin(style.Bottom, in.width))
}

func (in *setting) imageSight(b *Box, area page.Rect, width float64) page.Sight {
	const smallestImage, faintest = 2, 0.1
	switch visible := area.Intersect(in.clip); {
	case in.veil != page.Seen:
		return in.veil
	case b.Style.Hidden:
		return page.NotRendered
	case in.opacity < faintest:
		return page.LowContrast
	case math.Min(width, area.Height())*in.zoom < smallestImage:
		return page.TooSmall
	case min(visible.Width(), visible.Height()) < smallestImage:
		return page.Clipped
	}
	return page.Seen
}
