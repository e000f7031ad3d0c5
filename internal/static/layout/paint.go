package layout

import (
	"math"

	"picket/internal/page"
	"picket/internal/static/style"
)

// maxLayers bounds the backgrounds and opacities that one run is judged through.
const maxLayers = 64

// spot is where something may be drawn.
type spot struct {
	area   page.Rect
	depth  depth
	port   *page.Rect
	group  *Box
	within *region
	pinned bool
}

// layer is the background and the opacity of an ancestor.
type layer struct {
	spot
	outer      *layer
	box        *Box
	fill       Fill
	opacity    float64
	everywhere bool // it is the canvas
}

// patch is paint that may lie under or over text that is not inside its box.
type patch struct {
	spot
	box    *Box
	fill   Fill
	layer  *layer
	spans  bool // it surely fills the box that it is within
	isText bool
	speck  float64 // if it is the size of a bullet, an icon or a rule, how much of a line it can hide
}

func (j *judge) spotAt(in *setting, area page.Rect, d depth) spot {
	at := spot{area: area.Inset(page.Point{0, -in.above}, page.Point{0, -in.below}), depth: d, port: in.port, group: in.group, within: in.within, pinned: in.pinned}
	if top := area.Top(); top >= j.pull.from && top < j.pull.until && !in.pinned {
		at.area.Min[page.Y] -= j.pull.until - j.pull.from
		if at.group == nil || at.group.first < j.pull.cause.first {
			at.group = j.pull.cause
		}
	}
	return at
}

// paint records what b draws, apart from its text.
func (j *judge) paint(b *Box, in *setting, area page.Rect, width float64) {
	s := b.Style
	at := j.spotAt(in, area, depth{})
	if at.depth = j.stackUp(b, in); b.stretches() || s.IsItem || s.Display.Flow == style.TableCell {
		at.area.Max[page.Y] += in.stretch
	}
	if in.group == b {
		at.group = b
	}
	opacity := s.Opacity * (1 - s.Filter.Fade)
	in.opacity *= opacity
	fill := j.background(s)
	isCanvas := b == j.window.background
	if !fill.isClear() || opacity < 1 || s.Filter.Inverts {
		in.layers++
		in.doubt(in.layers > maxLayers)
		b.Gapped = b.Gapped || b.excess > nudge && s.OverflowY == style.Spills || b.isRounded(width)
		in.layer = &layer{spot: at, outer: in.layer, box: b, fill: fill, opacity: opacity, everywhere: isCanvas}
	}
	if isCanvas || s.Hidden || in.opacity == 0 {
		return
	}
	if s.Background.InText {
		fill = Fill{}
	}
	hasPicture := b.Paints || b.Kind == Frame && len(b.Children) > 0
	if hasPicture || in.altersFill(s, fill) {
		fill = Anything
	}
	if hasPicture && at.depth.stage == blockBackgrounds {
		at.depth.stage = content
	}
	j.paintSurroundings(b, in, at)
	switch {
	case b.isInline():
		// An inline background matters only if it was moved, or reaches into other lines.
		beyond := 0.55*s.FontSize + max(b.edge(style.Top, in.width), b.edge(style.Bottom, in.width)) - s.Leading()/2
		if beyond > nudge+s.FontSize/8 && b.widest > nudge {
			in.doubt(!fill.isClear() && float64(b.widest) > in.width) // each line covers the one before
			at.area, at.group = at.area.Grown(beyond), b
		} else if at.group == nil {
			return
		}
	case s.Position == style.Sticky && !s.IsItem && s.Float == 0 && area.Height() > in.viewHeight()-gutter:
		at.area.Max[page.Y], at.group = far, b // it hides all that passes under it
	case b.pinsWideColumn():
		at.area.Min[page.X], at.area.Max[page.X], at.group, width = in.clip.Left(), far, b, far
	case b.Spills:
		at.area, at.group, width = at.area.Grown(page.WindowHeight/4), b, far
	case j.followsFloat:
		at.group = b
	}
	j.addPatch(b, in, at, fill, width)
}

// pinsWideColumn reports whether b sticks to a side, and may be too wide for anything to show beside it.
func (b *Box) pinsWideColumn() bool {
	s := b.Style
	return s.Position == style.Sticky && (s.Inset[style.Left].Set || s.Inset[style.Right].Set) && max(float64(b.narrowest), s.Width.Of(0)) > page.WindowWidth/2
}

// altersFill reports whether a box may paint other colours than those of its background.
func (in *setting) altersFill(s *style.Computed, fill Fill) bool {
	thickest := max(s.Border(style.Top), s.Border(style.Right), s.Border(style.Bottom), s.Border(style.Left))
	return s.Frosted || (in.filters > 0 || in.inverted) && !fill.isClear() || s.PaintsUnknown() || thickest > nudge
}

func (in *setting) viewHeight() float64 {
	if in.port != nil {
		return min(in.port.Height(), page.WindowHeight)
	}
	return page.WindowHeight
}

// paintSurroundings records shadows, outlines and the like that reach far enough from their box to hide a word.
func (j *judge) paintSurroundings(b *Box, in *setting, at spot) {
	s, area := b.Style, at.area
	at.group, at.within = b, nil
	around := func(distance float64, fill Fill) {
		at.area = area.Grown(distance)
		j.addPatch(b, in, at, fill, far)
	}
	if s.BorderImageSpills || s.StrayUnderline() {
		around(page.WindowHeight/4, Anything) // how far is not worked out
	}
	if s.Filter.Cast > 0 {
		around(s.Filter.Cast, Anything)
	}
	for _, shadow := range s.Shadows {
		if !shadow.Inset && shadow.Reach() > style.HarmlessReach {
			around(shadow.Reach(), solid(shadow.Color))
		}
	}
	if width := s.Outline.Width + max(0, s.Outline.Offset); s.Outline.Drawn && s.Outline.Width > nudge/2 && width > nudge {
		at.depth = depth{stack: in.stack, stage: outlines}
		around(width, Anything)
	}
}

func (j *judge) addPatch(b *Box, in *setting, at spot, fill Fill, width float64) {
	const icon, rule = 48, 4
	if fill.isClear() {
		return
	}
	s, height := b.Style, float64(b.tallest)
	if b.stretches() || b.isInline() || width == far {
		height = far
	}
	across, down := s.SizeUnknown()
	scale := max(1, in.zoom)
	isSpeck := !across && !down && (max(width, height)*scale <= icon || min(width, height)*scale <= rule)
	switch {
	case isSpeck && at.group == nil:
		return
	case (s.Adrift() || across || down) && !isSpeck:
		at.area, at.group = in.absolute.area.Union(at.area), b
		if s.Adrift() {
			at.area, at.within = in.clip, nil
		}
	case in.turned || s.Turned() || s.Zoom > 1:
		at.area, at.group = at.area.Grown(scale*math.Hypot(min(width, page.WindowWidth), float64(b.tallest))/2), b
	}
	spans := at.within != nil && b.Kind != Text && s.OutOfFlow() && at.within.box == in.absolute.box && in.veil == page.Seen && s.FillsContainer()
	if at.area = at.area.Intersect(in.clip); !at.area.Empty() {
		p := &patch{spot: at, box: b, fill: fill, layer: in.layer, spans: spans}
		if isSpeck {
			p.speck = max(min(width*scale, icon), icon/4)
		}
		j.patches.add(p)
	}
}
