package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"picket/internal/page"
)

// interval is a stretch of the x axis.
type interval struct{ left, right float64 }

func (i interval) width() float64 { return i.right - i.left }

// gapsIn returns the stretches of within, at least so wide, that no fragment touches. The fragments are sorted from the left.
func gapsIn(fragments []*fragment, within interval, narrowest float64) (gaps []interval) {
	edge := within.left
	for _, f := range fragments {
		if gap := (interval{edge, min(f.box.Left(), within.right)}); gap.width() >= narrowest {
			gaps = append(gaps, gap)
		}
		edge = max(edge, f.box.Right())
	}
	if within.right-edge >= narrowest {
		gaps = append(gaps, interval{edge, within.right})
	}
	return gaps
}

// gutter is white space that runs down some bands.
type gutter struct {
	interval
	first, end int
}

// guttersOf returns the white rectangles that cannot be made taller without being made much narrower.
func guttersOf(bands []band, bounds page.Rect, em float64) (found []gutter) {
	const narrowest, mostOpen = 0.75, 64
	var open []gutter
	for i, b := range bands {
		var next []gutter
		for _, g := range append(open, gutter{interval: interval{bounds.Left(), bounds.Right()}, first: i}) {
			parts := gapsIn(b.fragments, g.interval, narrowest*em)
			if g.first < i && (len(parts) != 1 || parts[0].width() < 0.6*g.width()) {
				found = append(found, g)
			}
			for _, part := range parts {
				covered := slices.ContainsFunc(next, func(other gutter) bool { return other.left <= part.left+em/2 && other.right >= part.right-em/2 })
				if !covered && len(next) < mostOpen {
					next = append(next, gutter{part, g.first, i + 1})
				}
			}
		}
		open = next
	}
	return slices.DeleteFunc(append(found, open...), func(g gutter) bool { return g.left <= bounds.Left() || g.right >= bounds.Right() })
}

// blocksOf reads fragments column by column.
func (p *plane) blocksOf(fragments []*fragment, depth int) []*block {
	const maxDepth, mostTried = 10, 40
	if len(fragments) == 0 {
		return nil
	}
	bands, em := bandsOf(fragments), usualSize(fragments)
	gutters := guttersOf(bands, boundsOf(fragments), em)
	height := func(g gutter) float64 { return bands[g.end-1].box.Bottom() - bands[g.first].box.Top() }
	slices.SortStableFunc(gutters, func(a, b gutter) int { return cmp.Compare(height(b), height(a)) })
	for _, g := range gutters[:min(len(gutters), mostTried)] {
		g = g.trimmed(bands, em)
		var left, right []*fragment
		for _, f := range fragmentsIn(bands[g.first:g.end]) {
			if f.box.Left() < g.left {
				left = append(left, f)
			} else {
				right = append(right, f)
			}
		}
		if depth < maxDepth && p.areColumns(sideOf(left, true, em), sideOf(right, false, em), g, em) {
			var blocks []*block
			for _, part := range [][]*fragment{fragmentsIn(bands[:g.first]), left, right, fragmentsIn(bands[g.end:])} {
				blocks = append(blocks, p.blocksOf(part, depth+1)...)
			}
			return blocks
		}
	}
	return p.flow(bands, em)
}

// trimmed leaves out the few bands at either end that stand well apart, as authors' names or a closing line do.
func (g gutter) trimmed(bands []band, em float64) gutter {
	const few, apart = 4, 1.9
	isApart := func(i int) bool { return bands[i].box.Top()-bands[i-1].box.Bottom() > apart*em }
	top, bottom := bands[g.first].box.Top(), bands[g.end-1].box.Bottom()
	isEdge := func(height float64) bool { return height < min((bottom-top)/3, 2*few*em) }
	for i := min(g.first+few, g.end-1); i > g.first; i-- {
		if isApart(i) && isEdge(bands[i-1].box.Bottom()-top) {
			g.first = i
			break
		}
	}
	for i := max(g.end-few, g.first+1); i < g.end; i++ {
		if isApart(i) && isEdge(bottom-bands[i].box.Top()) {
			g.end = i
			break
		}
	}
	return g
}

// side is the text on one side of a gutter.
type side struct {
	lines   []line
	bounds  page.Rect
	isProse bool
	isPlain bool // most of its lines are one fragment with letters in it
	isTable bool // it holds a ruled table
}

func sideOf(fragments []*fragment, isLeft bool, em float64) side {
	s := side{lines: linesOf(fragments), bounds: boundsOf(fragments), isTable: holdsTable(fragments)}
	var widths []float64
	flowing, plain := 0, 0
	for _, l := range s.lines {
		nearest := l.fragments[0]
		if isLeft {
			nearest = l.fragments[len(l.fragments)-1]
		}
		words := nearest.text.plain()
		if len(l.fragments) == 1 && strings.ContainsFunc(words, unicode.IsLetter) {
			plain++
		}
		if nearest.box.Width() > 8*nearest.size && hasWords(words, 3) && !nearest.text.is(Monospace) {
			widths = append(widths, nearest.box.Width())
			if first := firstRune(words); unicode.IsLetter(first) && !unicode.IsUpper(first) || endsSentence(words) {
				flowing++
			}
		}
	}
	s.isPlain = 4*plain >= 3*len(s.lines) && s.bounds.Width() > 8*em
	if slices.Sort(widths); len(widths) >= 2 {
		full, _ := slices.BinarySearch(widths, 0.72*widths[len(widths)*4/5])
		s.isProse = (2*(len(widths)-full) >= len(s.lines) || len(widths)-full >= 8) && 3*flowing >= len(widths)
	}
	return s
}

// areColumns tells columns of text, which are read one after the other, from those of a table, which are read across.
func (p *plane) areColumns(left, right side, g gutter, em float64) bool {
	const tall = 18 // lines
	fewest := min(len(left.lines), len(right.lines))
	aligned := alignedLines(left.lines, right.lines)
	switch {
	case fewest == 0 || p.isRuledAcross(g, left.bounds.Union(right.bounds)):
		return false
	case left.isTable || right.isTable:
		return left.isTable == right.isTable || left.isProse || right.isProse
	case fewest < 2:
		return false
	case right.isMarginOf(left), left.isList() && right.isList() && !breakTogether(left.lines, right.lines):
		return true
	case left.isProse && right.isProse:
		return !breakTogether(left.lines, right.lines)
	case left.isProse && right.isPlain && 3*right.bounds.Width() > 2*left.bounds.Width() && right.bounds.Width() > 14*em:
		return !breakTogether(left.lines, right.lines) && len(left.lines) >= 8
	case left.isProse || right.isProse:
		return fewest >= 3 && 2*aligned < fewest && max(len(left.lines), len(right.lines)) >= 6 && min(left.bounds.Width(), right.bounds.Width()) > 6*em && !breakTogether(left.lines, right.lines)
	}
	// What is left may be an index, whose lines are short.
	pitch := right.bounds.Left() - left.bounds.Left()
	return fewest >= 6 && left.isPlain && pitch > 12*em && (3*aligned < 2*fewest && !breakTogether(left.lines, right.lines) || fewest >= tall && isSorted(left.lines) && isSorted(right.lines))
}

// isList reports whether most of a side's lines open with a bullet.
func (s side) isList() bool {
	items := 0
	for _, l := range s.lines {
		if len(l.fragments) == 1 && startsItem(l.fragments[0].text.plain(), false) && hasWords(l.fragments[0].text.plain(), 2) {
			items++
		}
	}
	return items >= 2 && 2*items >= len(s.lines)
}

// isMarginOf reports whether a side is a few narrow notes, whose lines wrap, close beside prose.
func (s side) isMarginOf(body side) bool {
	wrapped := 0
	for i := 1; i < len(s.lines); i++ {
		if l := s.lines[i]; l.baseline-s.lines[i-1].baseline < 1.5*l.size && unicode.IsLower(firstRune(l.fragments[0].text.plain())) {
			wrapped++
		}
	}
	return body.isProse && 2*wrapped >= len(s.lines) && 3*len(s.lines) <= len(body.lines) &&
		3*s.bounds.Width() < body.bounds.Width() && s.bounds.Left()-body.bounds.Right() < 2*body.lines[0].size
}

func (p *plane) isRuledAcross(g gutter, bounds page.Rect) bool {
	crossing := map[int]bool{}
	for _, rule := range p.rules {
		if y := rule.Middle(page.Y); rule.Left() < g.left && rule.Right() > g.right && y > bounds.Top() && y < bounds.Bottom() {
			crossing[int(y)] = true
		}
	}
	return len(crossing) >= 2 && float64(len(crossing)) > bounds.Height()/150
}

func alignedLines(left, right []line) (aligned int) {
	for _, l := range left {
		at, _ := slices.BinarySearchFunc(right, l.baseline-0.1*l.size, func(r line, y float64) int { return cmp.Compare(r.baseline, y) })
		if at < len(right) && right[at].baseline < l.baseline+0.1*l.size {
			aligned++
		}
	}
	return aligned
}

// breakTogether reports whether the paragraphs of two sides start level with each other, as cells do.
func breakTogether(left, right []line) bool {
	starts := func(lines []line) (found []line) {
		tightest := math.Inf(1)
		for i := 1; i < len(lines); i++ {
			tightest = min(tightest, lines[i].baseline-lines[i-1].baseline)
		}
		for i := 1; i < len(lines); i++ {
			if lines[i].baseline-lines[i-1].baseline > min(tightest+0.25*lines[i].size, 1.9*lines[i].size) {
				found = append(found, lines[i])
			}
		}
		return found
	}
	a, b := starts(left), starts(right)
	together := alignedLines(a, b)
	return together >= 2 && 5*together >= 4*max(len(a), len(b)) && 3*together < 2*max(len(left), len(right))+1
}

// isSorted reports whether lines are mostly in alphabetical order.
func isSorted(lines []line) bool {
	rising := 0
	for i := 1; i < len(lines); i++ {
		before, l := firstRune(lines[i-1].fragments[0].text.plain()), firstRune(lines[i].fragments[0].text.plain())
		if unicode.IsLetter(l) && unicode.ToLower(l) >= unicode.ToLower(before) {
			rising++
		}
	}
	varies := firstRune(lines[0].fragments[0].text.plain()) != firstRune(lines[len(lines)-1].fragments[0].text.plain())
	return 4*rising >= 3*len(lines) && varies
}
