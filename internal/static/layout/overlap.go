package layout

import (
	"slices"

	"picket/internal/page"
)

// overlapBudget bounds the comparisons of runs with patches on one page.
const overlapBudget = 20_000_000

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
	area := added.areaFrom(nil)
	if added.pinned || area.Height() > tallest {
		p.anywhere = append(p.anywhere, added)
		return
	}
	for band := bandOf(area.Top()); band <= bandOf(area.Bottom()); band++ {
		p.bands[band] = append(p.bands[band], added)
	}
}

func bandOf(y float64) int { return int(max(0, min(y, far)) / bandHeight) }

// overlap is a patch that may meet a run.
type overlap struct {
	*patch
	fill Fill // widened to nothing unless the patch surely spans the run
}

// overlapsOf returns the patches that may lie under or over r, from the top
// down. It fails if there are too many to reason about.
func (j *judge) overlapsOf(r *run) (found []overlap, ok bool) {
	// A few bullets or icons hide a word at most, and text shows through one other text but not through two.
	const mostOverlaps, widestSpecks, mostTexts = 32, 128, 1
	if r.group == nil && !j.patches.loose {
		return nil, true
	}
	specks, texts := 0.0, 0
	area := r.areaFrom(nil)
	first := bandOf(area.Top())
	for band := first - 1; band <= bandOf(area.Bottom()); band++ {
		near := j.patches.anywhere
		if band >= first {
			near = j.patches.bands[band]
		}
		if j.comparisons += 1 + len(near); j.comparisons > overlapBudget || len(found) > mostOverlaps {
			return nil, false
		}
		for _, p := range near {
			switch {
			case !j.meets(p, r) || band > first && bandOf(p.areaFrom(nil).Top()) < band:
			case p.isText:
				texts++
			case p.speck > 0:
				specks += p.speck
			case len(found) <= mostOverlaps:
				found = append(found, overlap{p, p.fillFor(r)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b overlap) int {
		if a.depth.above(b.depth) {
			return -1
		}
		return 1
	})
	return found, len(found) <= mostOverlaps && specks <= widestSpecks && texts <= mostTexts
}

// region is a box that something stays inside.
type region struct {
	box, group *Box
	outer      *region
}

// excludes reports whether a box lies outside the region, and is not moved against it.
func (r *region) excludes(number int32, group *Box) bool {
	for ; r != nil && !r.box.holds(number); r = r.outer {
		if r.group == group {
			return true
		}
	}
	return false
}

// meets reports whether p may reach the letters of r.
func (j *judge) meets(p *patch, r *run) bool {
	switch number := r.box.first; {
	case p.group == r.group || p.box.holds(number) || p.box == r.box:
		return false
	case p.within.excludes(number, r.group), r.within.excludes(p.box.first, p.group):
		return false
	case p.isText && p.within == nil && !p.box.stacked:
		return false
	}
	area := p.areaFrom(r.port)
	if p.pinned && !r.pinned {
		area = j.alwaysUnder(area)
	}
	shared := area.Intersect(r.areaFrom(p.port))
	return shared.Width() > nudge && shared.Height() > 0
}

// alwaysUnder returns the part of the page that no scrolling brings out from under a fixed box.
func (j *judge) alwaysUnder(bar page.Rect) page.Rect {
	const line = 20 // a strip lower than this shows no text
	atTop, atBottom, length := bar.Top() < line, bar.Bottom() > page.WindowHeight-line, max(j.shortest, j.length)
	switch {
	case atTop && atBottom:
		bar.Max[page.Y] = far
	case j.tallest < bar.Top():
	case atBottom:
		bar.Min[page.Y], bar.Max[page.Y] = length-bar.Height(), far
	case !atTop && length > page.WindowHeight+bar.Height():
		return page.Rect{}
	default:
		bar.Min[page.Y] = 0
	}
	return bar
}

// fillFor fades p by the ancestors that it does not share with r. A shared one fades both alike.
func (p *patch) fillFor(r *run) Fill {
	fill := p.fill
	for l := p.layer; l != nil && l.box != nil && !l.box.holds(r.box.first); l = l.outer {
		fill = fill.faded(l.opacity)
	}
	if p.spans && p.within.box.holds(r.box.first) && (r.group == p.within.group || r.within != nil && r.within.box == p.within.box) {
		return fill
	}
	return fill.orNothing()
}

// areaFrom returns where something is drawn, as seen from inside the given scroll box, or once its own has been scrolled to it.
func (s *spot) areaFrom(port *page.Rect) page.Rect {
	if s.port == nil || s.port == port {
		return s.area
	}
	beyond := s.area.Max.Minus(s.port.Max)
	return s.area.MovedBack(page.Point{max(0, beyond[page.X]), max(0, beyond[page.Y])}).Intersect(*s.port)
}
