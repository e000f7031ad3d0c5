package layout

import (
	"math"

	"picket/internal/page"
	"picket/internal/static/style"
)

// position lays out a box against its containing block, whose frame it then has.
func (in *setting) position(b *Box) {
	containing := in.absolute
	if b.Style.Position == style.Fixed {
		containing = in.fixed
	}
	static := in.onPage(b.area)
	in.frame = *containing
	inner := in.inner
	room := space{inner.width(), inner.height()}
	corner := in.onPage(inner)
	b.sizeOutOfFlow(room, (static.left-corner.left)/max(in.scaleX, 0.01), (static.top-corner.top)/max(in.scaleY, 0.01))
	if top, bottom := b.Style.Inset[style.Top], b.Style.Inset[style.Bottom]; top.Set || bottom.Set {
		in.slack += drift * max(0, min(b.area.top, room.height-b.area.bottom, math.Abs(top.Pixels+bottom.Pixels)))
	}
	b.area, in.group = b.area.moved(inner.left, inner.top), b
}

// displace applies the offsets and transforms that move a box without moving its neighbours.
func (in *setting) displace(b *Box) {
	s := b.Style
	var x, y float64
	if s.Position == style.Relative {
		x = relativeOffset(s.Inset[style.Left], s.Inset[style.Right], in.inner.width())
		y = relativeOffset(s.Inset[style.Top], s.Inset[style.Bottom], in.inner.height())
	}
	t := s.Transformation()
	if t.Set && !b.isInline() {
		x += t.X.Of(b.area.width()) + (1-t.ScaleX)*(b.area.left+b.area.right)/2
		y += t.Y.Of(b.area.height()) + (1-t.ScaleY)*(b.area.top+b.area.bottom)/2
		in.doubt(s.FarOrigin || s.Rotate.Degrees != 0 && s.Transform.Set)
		in.turn(b, t.Degrees)
	} else {
		t.ScaleX, t.ScaleY = 1, 1
	}
	in.x, in.y = in.x+x*in.scaleX, in.y+y*in.scaleY
	in.scaleX, in.scaleY = in.scaleX*t.ScaleX, in.scaleY*t.ScaleY
	pull := 0.0
	for side := range s.Margin {
		pull = max(pull, -b.margin(side, space{width: in.inner.width()}))
	}
	if math.Abs(x) > nudge || math.Abs(y) > nudge || pull > nudge || b.overlaps || t.ScaleX > 1 || t.ScaleY > 1 {
		in.group = b
		in.slack += drift * (math.Abs(t.Y.Pixels) + max(0, -s.Margin[style.Top].Pixels))
	}
	if s.Position == style.Relative {
		in.slack += drift * math.Abs(s.Inset[style.Top].Pixels+s.Inset[style.Bottom].Pixels)
	}
}

// turn accepts a rotated box only if its content has room to turn about any point of the box.
func (in *setting) turn(b *Box, degrees float64) {
	if degrees == 0 {
		return
	}
	area := in.onPage(b.area)
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	sin, cos = math.Abs(sin), math.Abs(cos)
	width, height := area.width(), area.height()
	swept := area.grown(max(0, width*cos+height*sin-width)/2, max(0, width*sin+height*cos-height)/2)
	if b.Style.OffCentre {
		swept = area.grown(math.Hypot(width, height), math.Hypot(width, height))
	}
	in.doubt(!in.clip.grown(nudge, nudge).contains(swept))
	in.turned, in.group, in.slack = true, b, in.slack+area.top-swept.top
}

// fitDrawing takes in that a drawing may have less room than its own attributes give it.
func (in *setting) fitDrawing(b *Box) {
	s, d := b.Style, b.Drawing
	width := b.area.width()
	if !s.Width.Set {
		width = b.limitWidth(in.inner.width(), space{width: in.inner.width()})
	}
	share := min(1, width/max(d.Width, 1))
	if s.Height.Set || s.MaxHeight.Set {
		share = min(share, b.area.height()/max(d.Height, 1))
	}
	if in.doubt(d.Zoom == 0 && share < 1); d.Zoom > 0 {
		in.zoom *= d.Zoom * share
	}
}

func relativeOffset(start, end style.Size, basis float64) float64 {
	if start.Set {
		return start.Of(basis)
	}
	return -end.Of(basis)
}

// applyEffects takes in what b does to itself and to everything inside it.
func (in *setting) applyEffects(b *Box, area rect) {
	s := b.Style
	if in.zoom *= s.Zoom; b.Drawing != nil {
		in.fitDrawing(b)
	}
	if s.Realigns() {
		const slop = 48
		room := area
		if s.Aligned[style.JustifySelf] {
			room = area.union(in.onPage(in.inner))
		}
		in.doubt(room.right > in.clip.right+slop || s.Aligned[style.AlignSelf] && area.bottom > in.clip.bottom+slop)
	}
	if s.Filter.Recolors {
		in.filters++
	}
	in.enlarged = in.enlarged || s.Zoom > 1 && in.zoom > 1.25
	in.inverted = in.inverted || s.Filter.Inverts
	// The estimate ignores zoom and vertical writing, so it cannot tell what fits a bounded space.
	bounded := in.clip.bottom < reach || s.OverflowY != style.Spills || s.OverflowX != style.Spills || s.Height.Set
	in.doubt((in.enlarged || s.Vertical) && bounded || s.Vertical && (s.Width.Set || s.RightToLeft) || s.Filter.Inverts && b.root)
	if s.ClipPath.Empty || s.Clip.Empty && s.OutOfFlow() {
		in.veil = page.Clipped
	}
	in.doubt(b.Doubtful || s.Doubtful() || s.Filter.Cast > 0 || s.Collapses || in.filters > 1 || s.Outline.Drawn && s.Outline.Offset < -nudge && s.Outline.Width > hairline)
	if cut := s.ClipPath.Insets; s.ClipPath.Set {
		in.doubt(b.isInline()) // its box is that of its first line alone
		kept := rect{
			area.left + cut[style.Left].Of(area.width()), area.top + cut[style.Top].Of(area.height()),
			area.right - cut[style.Right].Of(area.width()), area.bottom - cut[style.Bottom].Of(area.height()),
		}
		absolute, fixed := *in.absolute, *in.fixed
		in.clip, absolute.clip, fixed.clip = in.clip.within(kept), absolute.clip.within(kept), fixed.clip.within(kept)
		in.absolute, in.fixed = &absolute, &fixed
	}
	if s.RightToLeft { // the estimate is then a mirror image, and leftwards nothing scrolls
		window := space{width: page.WindowWidth}
		in.clip.right = min(in.clip.right, window.width)
		in.doubt(b.margin(style.Right, window)+b.edge(style.Right, window) > window.width/2)
	}
}
