package layout

import (
	"math"

	"picket/internal/page"
)

// legibility judges a run by its letters' colour or, failing that, by a sharp shadow of them.
func (j *judge) legibility(r *run) page.Sight {
	overlaps, ok := j.overlapsOf(r)
	if !ok {
		return page.Undecided
	}
	sight := j.composite(r, r.ink(), overlaps)
	if halo := r.box.Style.Halo; sight == page.LowContrast && halo.Set {
		return j.composite(r, solid(halo.Color), overlaps)
	}
	return sight
}

// composite paints ink, and the same place without it, from the inside out.
func (j *judge) composite(r *run, ink Fill, overlaps []overlap) page.Sight {
	var cover Fill
	for len(overlaps) > 0 && overlaps[0].depth.above(r.depth) {
		cover, overlaps = cover.over(overlaps[0].fill), overlaps[1:]
	}
	var back Fill
	patterned := false
	under := func(fill Fill) { ink, back = ink.over(fill), back.over(fill) }
	for l := r.layer; l != nil; l = l.outer {
		for len(overlaps) > 0 && (l.everywhere || overlaps[0].depth.above(l.depth)) {
			under(overlaps[0].fill)
			overlaps = overlaps[1:]
		}
		patterned = patterned || l.box != nil && l.box.Style.Background.Images != nil
		switch fill := l.fillAt(r); {
		case l.box != nil && l.box.Style.Background.InText:
			ink = ink.over(fill)
		case r.sunken && !l.everywhere && l.depth.above(r.depth):
			cover = cover.over(fill)
		default:
			under(fill)
		}
		if l.box != nil && l.box.Style.Filter.Inverts {
			ink, back = ink.inverted(), back.inverted()
		}
		ink, back = ink.faded(l.opacity), back.faded(l.opacity)
	}
	for _, o := range overlaps {
		under(o.fill)
	}
	under(solid(page.White))
	sight := j.compare(r, cover.over(ink), cover.over(back))
	switch {
	case sight == page.Seen && patterned && back.mayCamouflage(ink):
	case sight != page.LowContrast || cover.isClear():
		return sight
	case cover[0] == cover[1]:
		return page.Obscured
	}
	return page.Undecided
}

func (r *run) ink() Fill {
	switch s := r.box.Style; {
	case s.TextStroke.Width >= 0.5 && s.TextStroke.Set:
		return solid(s.TextStroke.Color)
	case s.TextStroke.Width >= 0.5:
		return solid(s.Color)
	case s.TextFill.Set:
		return solid(s.TextFill.Color)
	case s.OtherColor.Set:
		return spanning(s.Color, s.OtherColor.Color)
	default:
		return solid(s.Color)
	}
}

// fillAt returns what l paints at r. Text can run out of its ancestor's box.
func (l *layer) fillAt(r *run) Fill {
	if l.everywhere || l.fill.isClear() {
		return l.fill
	}
	size := float64(r.size)
	spans := !l.box.Gapped && l.area.Grown(size/2).Holds(r.areaFrom(l.port))
	if l.box.isInline() && l.group == r.group {
		spans = !l.box.Gapped && r.box.Style.FontSize <= l.box.Style.FontSize*1.5
	}
	if spans {
		return l.fill
	}
	return l.fill.orNothing()
}

// colors is ink of some size on a background.
type colors struct {
	ink, back Fill
	size      float64
}

// verdict is the legibility of ink on a background, over the whole range of both.
type verdict struct {
	sight    page.Sight
	contrast float64 // the lowest
}

func (j *judge) compare(r *run, ink, back Fill) page.Sight {
	const strongContrast, rounding = 3, 0.03
	v := j.verdictOn(colors{ink, back, float64(r.size)})
	j.proved = j.proved && math.Abs(v.contrast-page.NeededContrast(float64(r.size))) > rounding
	if r.filtered && (v.contrast < strongContrast || ink.nearInGrey(back)) {
		return page.Undecided
	}
	return v.sight
}

// verdictOn looks first at the last colours, since hashing them costs more than comparing them.
func (j *judge) verdictOn(c colors) verdict {
	if c != j.lastColors {
		v, known := j.verdicts[c]
		if !known {
			v = compareRanges(c.ink, c.back, c.size)
			j.verdicts[c] = v
		}
		j.lastColors, j.lastVerdict = c, v
	}
	return j.lastVerdict
}

func compareRanges(ink, back Fill, size float64) verdict {
	var sights [2]page.Sight
	var lighter [2]bool
	for end := range ink {
		sights[end] = page.Legibility(ink[end], back[end], size)
		lighter[end] = brightness(ink[end]) > brightness(back[end])
	}
	v := verdict{sight: sights[0], contrast: min(page.Contrast(ink[0], back[0]), page.Contrast(ink[1], back[1]))}
	byHueAlone := v.contrast < page.NeededContrast(size) && (ink[0] != ink[1] || back[0] != back[1])
	if sights[0] != sights[1] || v.sight == page.Seen && (lighter[0] != lighter[1] || byHueAlone) {
		v.sight = page.Undecided // somewhere between the two ends, the ink vanishes
	}
	return v
}
