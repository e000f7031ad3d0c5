package layout

import (
	"context"
	"math"

	"picket/browser/static/slab"
	"picket/browser/static/style"
	"picket/page"
)

// Images says what the images of a page look like.
type Images interface {
	// Draws reports whether the image at an address is loaded at all.
	Draws(url string) bool
	// Look returns what is known of it. One that is not loaded has a zero Fill.
	Look(url string) Picture
}

// run is text that is neither clipped nor too small, and whose colours are still to be judged.
type run struct {
	spot
	box      *Box
	number   int
	layer    *layer
	height   float64 // of the band in a line that letters fill
	size     float64
	filtered bool
	sunken   bool
}

type judge struct {
	images Images
	proved bool

	height     float64 // of the window
	scrollable float64 // how far the page surely scrolls
	window     windowSource
	order      int

	runs        []*run
	slab        slab.Of[run]
	patches     patches
	comparisons int
	backgrounds map[*style.Computed]Fill
	verdicts    map[[2]Fill]verdict
}

// Judge sets the Sight of every run and image below root. It reports whether
// all the verdicts are proved, so that a browser would give the same.
func Judge(ctx context.Context, root *Box, images Images) (proved bool, err error) {
	j := &judge{
		images: images, proved: true, height: page.WindowHeight,
		patches:     patches{bands: map[int][]*patch{}},
		backgrounds: map[*style.Computed]Fill{}, verdicts: map[[2]Fill]verdict{},
	}
	root.measure()
	window := frame{scaleX: 1, scaleY: 1, inner: rect{right: page.WindowWidth, bottom: page.WindowHeight}, clip: rect{right: reach, bottom: reach}}
	j.placeDocument(root, setting{frame: window, zoom: 1, opacity: 1, veil: page.Seen}, false)
	for i, r := range j.runs {
		if i%1024 == 0 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		j.decide(r.box, j.legibility(r))
	}
	return j.proved && !j.patches.loose, nil
}

func (j *judge) decide(b *Box, sight page.Sight) {
	b.Node.Sight = sight
	// Only layout can say which words of a run are out of view.
	j.proved = j.proved && sight != page.Undecided && sight != page.Clipped && sight != page.OffScreen
}

// letterHeight is the part of an em, round the middle of a line, that letters fill.
const letterHeight = 0.7

func (j *judge) addRun(b *Box, in *setting) {
	if b.text.blank {
		return
	}
	s := b.Style
	j.order++
	j.proved = j.proved && s.Leading() >= 0.9*s.FontSize && math.Abs(s.LetterSpacing) <= s.FontSize/12 && math.Abs(s.WordSpacing) <= s.FontSize
	area := in.onPage(b.area.grown(0, (letterHeight*s.FontSize-s.Leading())/2))
	size := s.FontSize * in.zoom * min(in.scaleX, in.scaleY)
	at := in.spotAt(area, depth{stack: in.stack, stage: content, order: j.order})
	if b.text.solid && !s.Hidden && (in.group != nil || s.Leading() < s.FontSize/2) {
		at.group = b
		b.firstRun, b.afterRun = len(j.runs), len(j.runs)+1
		j.addPatch(b, in, at, solid(s.Color).orNothing())
	}
	if sight := in.placement(b, area, size); sight != page.Seen {
		j.decide(b, sight)
		return
	}
	r := j.slab.New()
	*r = run{spot: at, box: b, number: len(j.runs), layer: in.layer, size: size, filtered: in.filters > 0, sunken: in.sunken}
	r.height = letterHeight * s.FontSize * in.scaleY
	j.runs = append(j.runs, r)
	if !r.pinned && r.port == nil {
		j.scrollable = max(j.scrollable, area.bottom-min(drift*area.bottom, j.height/2)-j.height)
	}
}

// placement judges all of a run but its colours.
func (in *setting) placement(b *Box, area rect, size float64) page.Sight {
	const largestFont = 400
	s := b.Style
	visible := area.within(in.clip)
	jumbled := s.LetterSpacing < -s.FontSize/6 || s.WordSpacing < -s.FontSize/2 || b.lines > 1 && s.Leading() < s.FontSize*0.6
	switch margin := size / 2; {
	case s.Hidden:
		return page.NotRendered
	case in.veil == page.Clipped:
		return page.Clipped
	case in.opacity == 0:
		return page.LowContrast
	case size < page.MinFontSize:
		return page.TooSmall
	case area.right < -page.WindowWidth/2 || area.bottom < -page.WindowHeight:
		return page.OffScreen
	case in.clip.width() <= 1 || in.clip.height() <= 1:
		return page.Clipped
	case in.veil != page.Seen || s.TextDoubtful() || jumbled || size > largestFont || in.scaleX > 4*in.scaleY || in.scaleY > 4*in.scaleX:
		return page.Undecided
	case !visible.grown(margin, margin/2).contains(area) || area.top < in.slack-margin && in.group != nil && !in.group.Style.OutOfFlow():
		return page.Undecided
	}
	return page.Seen
}

// legibility paints a run's ink, and the same place without it, from the inside out.
func (j *judge) legibility(r *run) page.Sight {
	overlaps, ok := j.overlapsOf(r)
	if !ok {
		return page.Undecided
	}
	var cover Fill
	for len(overlaps) > 0 && overlaps[0].depth.above(r.depth) {
		cover, overlaps = cover.over(overlaps[0].fill), overlaps[1:]
	}
	ink, back := r.ink(), Fill{}
	under := func(fill Fill) { ink, back = ink.over(fill), back.over(fill) }
	for l := r.layer; l != nil; l = l.outer {
		for len(overlaps) > 0 && (l.everywhere || overlaps[0].depth.above(l.depth)) {
			under(overlaps[0].fill)
			overlaps = overlaps[1:]
		}
		switch fill := l.fillAt(r); {
		case l.box != nil && l.box.Style.Background.InText:
			ink = ink.over(fill)
		case r.sunken && !l.everywhere && l.depth.above(r.depth):
			cover = cover.over(fill)
		default:
			under(fill)
		}
		ink, back = ink.faded(l.opacity), back.faded(l.opacity)
	}
	for _, o := range overlaps {
		under(o.fill)
	}
	under(solid(page.White))
	sight := j.compare(r, cover.over(ink), cover.over(back))
	if sight == page.LowContrast && !cover.isClear() {
		return page.Obscured
	}
	return sight
}

func (r *run) ink() Fill {
	switch s := r.box.Style; {
	case r.box.InSVG && s.SVGFill.Set:
		return solid(s.SVGFill.Faded(s.FillOpacity))
	case r.box.InSVG:
		return solid(s.Color.Faded(s.FillOpacity))
	case s.TextFill.Set:
		return solid(s.TextFill.Color)
	case s.OtherColor.Set:
		return Spanning(s.Color, s.OtherColor.Color)
	default:
		return solid(s.Color)
	}
}

// fillAt returns what l paints at r. Text can run out of its ancestor's box.
func (l *layer) fillAt(r *run) Fill {
	if l.everywhere || l.fill.isClear() {
		return l.fill
	}
	spans := !l.box.gapped && l.area.grown(r.size/2, r.size/4).contains(r.areaFrom(l.port))
	if l.box.isInline() && l.group == r.group {
		spans = !l.box.gapped && r.box.Style.FontSize <= l.box.Style.FontSize*1.5
	}
	if spans {
		return l.fill
	}
	return l.fill.orNothing()
}

// verdict is the legibility of ink on a background, over the whole range of both.
type verdict struct {
	sight    page.Sight
	contrast float64 // the lowest
}

func (j *judge) compare(r *run, ink, back Fill) page.Sight {
	const strongContrast, rounding = 3, 0.03
	v, known := j.verdicts[[2]Fill{ink, back}]
	if !known {
		v = compareRanges(ink, back)
		j.verdicts[[2]Fill{ink, back}] = v
	}
	j.proved = j.proved && math.Abs(v.contrast-page.MinContrast) > rounding
	if r.filtered && v.contrast < strongContrast {
		return page.Undecided
	}
	return v.sight
}

func compareRanges(ink, back Fill) verdict {
	var sights [2]page.Sight
	var lighter [2]bool
	for end := range ink {
		sights[end] = page.Legibility(ink[end], back[end], page.MinFontSize)
		lighter[end] = brightness(ink[end]) > brightness(back[end])
	}
	v := verdict{sight: sights[0], contrast: min(page.Contrast(ink[0], back[0]), page.Contrast(ink[1], back[1]))}
	if sights[0] != sights[1] || v.sight == page.Seen && lighter[0] != lighter[1] {
		v.sight = page.Undecided // somewhere between the two ends, the ink vanishes
	}
	return v
}
