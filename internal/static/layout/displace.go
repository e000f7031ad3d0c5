package layout

import (
	"math"

	"picket/internal/page"
	"picket/internal/static/style"
)

// container is the containing block of positioned boxes.
type container struct {
	viewport
	region       // its box is nil for a window
	area         page.Rect
	above, below float64
	pinned       bool
	isWindow     bool // what it holds does not scroll with the page
}

// position returns where a positioned box may lie, and its width.
func (in *setting) position(b *Box, staticTop float64) (area page.Rect, width float64) {
	s, c := b.Style, in.absolute
	if s.Position == style.Fixed {
		c = in.fixed
	}
	size, inset := c.area.Size(), &s.Inset
	width = b.widthIn(size[page.X], size[page.X]-inset[style.Left].Of(size[page.X])-inset[style.Right].Of(size[page.X]))
	if !s.Width.Set && (!inset[style.Left].Set || !inset[style.Right].Set) {
		width = min(max(width, float64(b.narrowest)), float64(b.widest))
	}
	height, fills := float64(b.tallest), b.stretches()
	if fills {
		height = size[page.Y] - inset[style.Top].Of(size[page.Y]) - inset[style.Bottom].Of(size[page.Y])
		if s.Height.Set {
			height = s.Height.Of(size[page.Y])
		}
		b.excess = max(b.excess, b.tallest-float32(height))
	}
	if s.Position == style.Fixed {
		staticTop = min(staticTop, c.area.Bottom()-height)
	}
	left := c.start(b, page.X, style.Left, style.Right, width, in.left) + b.margin(style.Left, size[page.X])
	top := c.start(b, page.Y, style.Top, style.Bottom, height, staticTop) + b.margin(style.Top, size[page.X])
	area = page.RectAt(left, top, width, height)
	if !inset[style.Left].Set && !inset[style.Right].Set {
		area.Max[page.X] = max(area.Right(), in.right)
	}
	if inset[style.Top].Set || inset[style.Bottom].Set {
		in.above, in.below = c.above, c.below
	}
	in.viewport, in.pinned = c.viewport, c.pinned || c.isWindow
	area = in.displace(b, area, width, size)
	if in.group, in.within = b, nil; !fills {
		in.stretch = 0
	}
	in.doubt(area.Bottom() > in.clip.Bottom()+nudge && s.OverflowY != style.Scrolls)
	in.tieTo(c, b, area)
	return area, width
}

// tieTo takes in how a positioned box moves if its containing block is taller than its bound.
func (in *setting) tieTo(c *container, b *Box, area page.Rect) {
	inset, fills := &b.Style.Inset, b.stretches()
	switch {
	case c.isWindow:
	case c.box != nil && (c.area.Grown(nudge).Holds(area) || c.box.Style.OverflowY >= style.Clips):
		if in.within = &c.region; fills {
			in.stretch = max(in.stretch, float64(c.box.tallest)+gutter)
		}
		fallthrough
	default:
		// The containing block may be taller than its area, which moves all but the edge that the box is tied to.
		tiedToTop, tiedToBottom := inset[style.Top].Set, inset[style.Bottom].Set
		anywhere := fills || inset[style.Top].Percent > 0 && inset[style.Top].Percent < 100 || inset[style.Bottom].Percent > 0 && inset[style.Bottom].Percent < 100
		if anywhere || tiedToTop && inset[style.Top].Percent < 100 || tiedToBottom && c.box == nil {
			in.above += max(0, area.Top()-c.area.Top())
		}
		if anywhere || tiedToBottom && !tiedToTop && inset[style.Bottom].Percent < 100 {
			in.below += max(0, c.area.Bottom()-area.Bottom())
		}
	}
}

// start returns where a positioned box of the given size starts on one axis.
func (c *container) start(b *Box, axis, startSide, endSide int, size, static float64) float64 {
	s, room := b.Style, c.area.Size()[axis]
	near, distant := s.Inset[startSide].Of(room), room-s.Inset[endSide].Of(room)-size-b.margin(startSide, room)-b.margin(endSide, room)
	switch {
	case s.Inset[startSide].Set && s.Inset[endSide].Set && !s.Margin[startSide].Set && !s.Margin[endSide].Set:
		return c.area.Min[axis] + (near+distant)/2
	case s.Inset[startSide].Set:
		return c.area.Min[axis] + near
	case s.Inset[endSide].Set:
		return c.area.Min[axis] + distant
	}
	return static
}

// pageLength bounds the height of a root's content, which may run out of the root and of its body.
func (b *Box) pageLength() (shortest, tallest float64) {
	shortest, tallest = float64(b.shortest), float64(b.tallest+b.excess)
	for _, child := range b.Children {
		if child.Kind != Text && child.inFlow() && (b.Body || child.Body) {
			inner, innerTallest := child.pageLength()
			shortest, tallest = max(shortest, inner), max(tallest, innerTallest)
		}
	}
	return shortest, tallest
}

// displace applies the offsets and transforms that move a box without moving its neighbours.
func (in *setting) displace(b *Box, area page.Rect, width float64, basis page.Point) page.Rect {
	s := b.Style
	var by page.Point
	if s.Position == style.Relative {
		by = page.Point{offset(s.Inset[style.Left], s.Inset[style.Right], basis[page.X]), offset(s.Inset[style.Top], s.Inset[style.Bottom], float64(b.tallest))}
	}
	if t := s.Transformation(); t.Set && !b.isInline() {
		height := max(area.Height(), float64(b.tallest))
		by = by.Plus(page.Point{t.X.Of(width), t.Y.Of(height)})
		in.zoom *= min(t.ScaleX, t.ScaleY)
		const mostStretch = 4
		in.doubt(s.FarOrigin || t.ScaleX > mostStretch*t.ScaleY || t.ScaleY > mostStretch*t.ScaleX)
		// A box that is turned or enlarged stays inside this, whichever of its points it is transformed about.
		growth := page.Point{max(0, t.ScaleX-1) * width, max(0, t.ScaleY-1) * height}
		if sin := math.Abs(math.Sin(t.Degrees * math.Pi / 180)); t.Degrees != 0 {
			growth, in.turned = growth.Plus(page.Point{sin * height, sin * width}), true
		}
		if !s.OffCentre {
			growth = growth.Times(page.Point{0.5, 0.5})
		} else if t.Degrees != 0 {
			growth = page.Point{math.Hypot(width, height), math.Hypot(width, height)}
		}
		if max(growth[page.X], growth[page.Y]) > nudge {
			swept := area.Moved(by).Inset(page.Point{}.Minus(growth), page.Point{}.Minus(growth))
			in.doubt(!in.clip.Grown(nudge).Holds(swept))
			in.group, in.above, in.below = b, in.above+growth[page.Y], in.below+growth[page.Y]
		}
	}
	if area = area.Moved(by); max(math.Abs(by[page.X]), math.Abs(by[page.Y])) > nudge && !s.OutOfFlow() {
		in.group, in.above, in.below = b, in.above+max(0, by[page.Y]), in.below+max(0, -by[page.Y])
		in.doubt(by[page.Y] > nudge && area.Bottom() > in.clip.Bottom()+nudge)
	}
	return area
}

func offset(start, end style.Size, basis float64) float64 {
	if start.Set {
		return start.Of(basis)
	}
	return -end.Of(basis)
}

// applyEffects takes in what b does to itself and to everything inside it.
func (in *setting) applyEffects(b *Box, area page.Rect, width float64) {
	s := b.Style
	if s.Filter.Recolors {
		in.filters++
	}
	in.zoom *= s.Zoom
	in.inverted = in.inverted || s.Filter.Inverts
	if s.ClipPath.Empty || s.Clip.Empty && s.OutOfFlow() {
		in.veil = page.Clipped
	}
	// The bounds take no account of zoom or vertical writing, so they cannot tell what fits a limited space.
	const largestPlainZoom, hairline = 1.25, 2
	limited := in.clip.Bottom() < far || s.OverflowY != style.Spills || s.OverflowX != style.Spills || s.Height.Set
	in.doubt((s.Zoom > 1 && in.zoom > largestPlainZoom || s.Vertical) && limited || s.Vertical && (s.Width.Set || s.RightToLeft))
	in.doubt(b.Doubtful || s.Doubtful() || s.Collapses || s.ClipPath.Set && b.isInline())
	in.doubt(s.Filter.Cast > 0 || in.filters > 1 || s.Filter.Inverts && b.first == 1) // a filter on the root also inverts the canvas
	in.doubt(s.Outline.Drawn && s.Outline.Offset < -nudge && s.Outline.Width > hairline)
	isCut := area.Bottom()+float64(b.excess) > in.clip.Bottom()+nudge
	in.doubt(b.excess > nudge && s.OverflowY == style.Spills && (s.Border(style.Bottom) > nudge || isCut))
	if s.RightToLeft { // its lines overflow to the left, where nothing scrolls
		in.limit = min(in.limit, page.WindowWidth)
		in.doubt(area.Left() < in.clip.Left()-nudge || width < 0)
	}
}
