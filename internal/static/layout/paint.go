package layout

import (
	"math"

	"picket/internal/page"
	"picket/internal/static/style"
)

// maxLayers bounds the backgrounds and opacities that one run is judged through.
const maxLayers = 64

// spot is where something is drawn.
type spot struct {
	area   rect
	depth  depth
	port   *rect
	group  *Box
	slack  float64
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
	box       *Box
	fill      Fill
	layer     *layer
	firstBand int
	isText    bool
}

func (in *setting) spotAt(area rect, d depth) spot {
	return spot{area: area, depth: d, port: in.port, group: in.group, slack: in.slack, pinned: in.pinned}
}

// paint records what b draws, apart from its text.
func (j *judge) paint(b *Box, in *setting, area rect) {
	s := b.Style
	d := j.stackUp(b, in)
	opacity := s.Opacity * (1 - s.Filter.Fade)
	in.opacity *= opacity
	fill := j.background(s)
	isCanvas := b == j.window.background
	if !fill.isClear() || opacity < 1 || s.Filter.Inverts {
		in.layers++
		in.doubt(in.layers > maxLayers)
		in.layer = &layer{spot: in.spotAt(b.withoutCorners(area), d), outer: in.layer, box: b, fill: fill, opacity: opacity, everywhere: isCanvas}
	}
	if isCanvas || s.Hidden || in.opacity == 0 {
		return
	}
	if s.Background.InText {
		fill = Fill{}
	}
	if s.Frosted || (in.filters > 0 || in.inverted) && !fill.isClear() || s.PaintsUnknown() {
		fill = Anything
	}
	if b.isInline() {
		j.paintInline(b, in, in.spotAt(area, d), fill)
	} else {
		j.addPatch(b, in, in.spotAt(area, d), fill)
		if b.underFloat > 0 {
			under := in.spotAt(rect{area.left, area.top - b.underFloat, area.right, area.top}, d)
			under.group = b
			j.addPatch(b, in, under, fill.orNothing())
		}
		j.paintSticky(b, in, in.spotAt(area, d), fill)
		j.paintReplaced(b, in, in.spotAt(area, d))
	}
	j.paintEdges(b, in, in.spotAt(area, d))
}

// paintInline records an inline background only if it reaches into other lines or was moved.
func (j *judge) paintInline(b *Box, in *setting, at spot, fill Fill) {
	s := b.Style
	reach := s.FontSize*0.55 + max(b.edge(style.Top, space{width: in.inner.width()}), b.edge(style.Bottom, space{width: in.inner.width()}))
	if beyondLine := reach - s.Leading()/2; beyondLine > nudge+s.FontSize/8 {
		in.doubt(!fill.isClear() && b.area.height() > 1.5*s.Leading()) // each line covers the one before
		at.area, at.group = at.area.grown(0, beyondLine), b
		j.addPatch(b, in, at, fill.orNothing())
	} else if in.group != nil {
		j.addPatch(b, in, at, fill.orNothing())
	}
}

// paintSticky records a sheet that fills its scroll box and so hides all that passes under it.
func (j *judge) paintSticky(b *Box, in *setting, at spot, fill Fill) {
	const sliver = 20
	if b.Style.Position != style.Sticky || b.Style.IsItem || b.Style.Float != 0 {
		return
	}
	view, end := j.height, in.onPage(in.inner).bottom
	if in.port != nil && in.port.height() < view {
		view, end = in.port.height(), reach
	}
	if at.area.height() > view-sliver {
		at.area.bottom, at.group = end, b
		j.addPatch(b, in, at, fill.orNothing())
	}
}

func (j *judge) paintReplaced(b *Box, in *setting, at spot) {
	if at.depth.stage == blockBackgrounds {
		at.depth.stage = content
	}
	if b.Spill > 3 {
		reach := b.Spill * max(at.area.width(), at.area.height())
		at.area, at.group = at.area.grown(reach, reach), b
	}
	switch {
	case b.Paints || b.Kind == Frame && len(b.Children) > 0:
		j.addPatch(b, in, at, Anything)
	case b.Picture != "" && j.images.Draws(b.Picture):
		j.addPatch(b, in, at, Anything)
	}
}

// paintEdges records borders, shadows and outlines that are wide enough to hide a word.
func (j *judge) paintEdges(b *Box, in *setting, at spot) {
	s, area := b.Style, at.area
	for side := range s.BorderWidth {
		if width := s.Border(side); width > nudge {
			strip := at
			if strip.area = area.edge(side, width); b.isInline() {
				strip.area, strip.group = area.grown(0, width), b
			}
			j.addPatch(b, in, strip, Anything)
		}
	}
	if at.group = b; s.BorderImageSpills || s.StrayUnderline() {
		const guessedOutset = 200
		at.area = area.grown(guessedOutset, guessedOutset)
		j.addPatch(b, in, at, Anything)
	}
	if cast := s.Filter.Cast; cast > 0 {
		at.area = area.grown(cast, cast)
		j.addPatch(b, in, at, Anything)
	}
	for _, shadow := range s.Shadows {
		if !shadow.Inset && shadow.Reach() > style.HarmlessReach {
			dense := shadow.Spread + shadow.Blur/8
			at.area = area.moved(shadow.X, shadow.Y).grown(dense, dense)
			j.addPatch(b, in, at, solid(shadow.Color).orNothing())
		}
	}
	if width := s.Outline.Width + max(0, s.Outline.Offset); s.Outline.Drawn && s.Outline.Width > nudge/2 && width > nudge {
		at.area, at.depth = area.grown(width, width), depth{stack: in.stack, stage: outlines}
		j.addPatch(b, in, at, Anything)
	}
}

func (r rect) edge(side int, width float64) rect {
	switch side {
	case style.Top:
		r.bottom = r.top + width
	case style.Bottom:
		r.top = r.bottom - width
	case style.Left:
		r.right = r.left + width
	default:
		r.left = r.right - width
	}
	return r
}

func (j *judge) addPatch(b *Box, in *setting, at spot, fill Fill) {
	if fill.isClear() {
		return
	}
	if in.turned || b.Style.Turned() {
		side := math.Hypot(at.area.width(), at.area.height())
		at.area, at.group = at.area.grown((side-at.area.width())/2, (side-at.area.height())/2), b
	}
	if zoom := b.Style.Zoom; zoom > 1 {
		at.area.right, at.area.bottom = at.area.left+zoom*at.area.width(), at.area.top+zoom*at.area.height()
	}
	across, down := b.Style.SizeUnknown()
	widest := at.area.union(in.onPage(in.inner))
	if across {
		at.area.left, at.area.right, fill = widest.left, widest.right, fill.orNothing()
	}
	if down {
		at.area.top, at.area.bottom, fill = widest.top, widest.bottom, fill.orNothing()
	}
	if b.Style.Adrift() && !at.area.isSpeck() {
		at.area, at.group = in.clip, b
	}
	if in.veil != page.Seen {
		fill = fill.orNothing()
	}
	if at.area = at.area.within(in.clip); at.area.width() > 0 && at.area.height() > 0 {
		j.patches.add(&patch{spot: at, box: b, fill: fill, layer: in.layer})
	}
}

// bandHeight is the height of the strips by which patches are looked up.
const bandHeight = 512

// patches finds the patches near a run.
type patches struct {
	bands    map[int][]*patch
	anywhere []*patch
	loose    bool // one of them is out of its plain place
}

func (p *patches) add(added *patch) {
	const tallest = 16 * bandHeight
	p.loose = p.loose || added.group != nil
	area := added.area.grown(0, added.slack)
	if added.port != nil {
		area = *added.port
	}
	if added.pinned || area.height() > tallest {
		p.anywhere = append(p.anywhere, added)
		return
	}
	added.firstBand = bandOf(area.top)
	for band := added.firstBand; band <= bandOf(area.bottom); band++ {
		p.bands[band] = append(p.bands[band], added)
	}
}

func bandOf(y float64) int { return int(max(0, min(y, reach)) / bandHeight) }
