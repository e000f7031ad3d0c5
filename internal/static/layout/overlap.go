package layout

import (
	"iter"
	"slices"
)

// overlapBudget bounds the comparisons of runs with patches on one page.
const overlapBudget = 20_000_000

// overlap is a patch that meets a run.
type overlap struct {
	*patch
	fill Fill // widened to nothing unless the patch surely spans the run
}

// near yields, once each, the patches that may reach r.
func (j *judge) near(r *run) iter.Seq[*patch] {
	return func(yield func(*patch) bool) {
		area := r.area.grown(0, r.slack)
		if r.port != nil {
			area = *r.port
		}
		for band := bandOf(area.top); band <= bandOf(area.bottom); band++ {
			j.comparisons += 1 + len(j.patches.bands[band])
			for _, p := range j.patches.bands[band] {
				if band == max(p.firstBand, bandOf(area.top)) && !yield(p) {
					return
				}
			}
		}
		j.comparisons += len(j.patches.anywhere)
		for _, p := range j.patches.anywhere {
			if !yield(p) {
				return
			}
		}
	}
}

// overlapsOf returns the patches that may lie under or over r, from the top
// down. It fails if there are too many to reason about.
func (j *judge) overlapsOf(r *run) (found []overlap, ok bool) {
	const mostOverlaps, mostSpecks = 32, 2
	if r.group == nil && !j.patches.loose {
		return nil, true
	}
	if j.comparisons > overlapBudget {
		return nil, false
	}
	specks := 0
	for p := range j.near(r) {
		if p.group == r.group || p.box.holds(r) {
			continue
		}
		switch meets, spans := j.meets(p, r); {
		case !meets, p.isText && 2*p.area.within(r.area).width() < r.area.width():
		case p.isText:
			specks += mostSpecks // text shows through one other text, but not through two
		case p.area.isSpeck():
			specks++
		case len(found) == mostOverlaps:
			return nil, false
		case spans:
			found = append(found, overlap{p, p.fillFor(r)})
		default:
			found = append(found, overlap{p, p.fillFor(r).orNothing()})
		}
	}
	slices.SortStableFunc(found, func(a, b overlap) int {
		if a.depth.above(b.depth) {
			return -1
		}
		return 1
	})
	return found, specks <= mostSpecks*r.box.lines
}

func (b *Box) holds(r *run) bool { return r.number >= b.firstRun && r.number < b.afterRun }

// fillFor fades p by the ancestors that it does not share with r. A shared one fades both alike.
func (p *patch) fillFor(r *run) Fill {
	fill := p.fill
	for l := p.layer; l != nil && l.box != nil && !l.box.holds(r); l = l.outer {
		fill = fill.faded(l.opacity)
	}
	return fill
}

// isSpeck reports whether r is the size of a bullet, an icon or a rule, which alone hides no word.
func (r rect) isSpeck() bool {
	const icon, rule = 24, 4
	return max(r.width(), r.height()) <= icon || min(r.width(), r.height()) <= rule
}

// meets reports whether p may reach the letters of r, and whether it surely spans them all.
func (j *judge) meets(p *patch, r *run) (meets, spans bool) {
	paint, letters := p.area, r.areaFrom(p.port)
	if p.port != nil && p.port != r.port {
		paint = paint.within(*p.port)
	}
	if p.pinned && !r.pinned {
		return j.staysUnder(paint, letters, r.height)
	}
	slack := max(p.slack, r.slack) - min(p.slack, r.slack)
	shared := paint.grown(0, slack).within(letters)
	meets = shared.width() > min(nudge, letters.width()/2) && shared.height() > r.height/3
	return meets, paint.grown(nudge, nudge/2-slack).contains(letters)
}

// staysUnder reports whether some line of the letters cannot be scrolled clear of a pinned bar.
func (j *judge) staysUnder(bar, letters rect, lineHeight float64) (some, all bool) {
	if bar.within(letters).width() <= min(nudge, letters.width()/2) {
		return false, false
	}
	stuck := func(top float64) bool {
		highest, lowest := max(0, top-j.scrollable), min(top*(1-drift), j.height-lineHeight)
		return highest+lineHeight > bar.top && lowest+lineHeight/3 < bar.bottom
	}
	fillsWindow := bar.top <= 0 && bar.bottom >= j.height && bar.left <= letters.left && bar.right >= letters.right
	return stuck(letters.top) || stuck(letters.bottom-lineHeight), fillsWindow
}

// areaFrom returns where r is drawn, as seen from inside the given scroll box or from the page.
func (r *run) areaFrom(port *rect) rect {
	if r.port == nil || r.port == port {
		return r.area
	}
	return r.area.scrolledInto(*r.port)
}
