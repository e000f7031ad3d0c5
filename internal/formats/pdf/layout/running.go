package layout

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Reach is how many pages to either side are searched for a running head.
const Reach = 4

// findEdges lists the lines at the top and the bottom that stand apart from the body of the page.
func (p *plane) findEdges() {
	const mostLines, outerShare, apart = 2, 0.2, 0.75
	lines, em := linesOf(p.fragments), usualSize(p.fragments)
	margin := outerShare * p.bounds.Height()
	edge := func(lines []line, isOuter func(line) bool) []line {
		for count := min(mostLines, len(lines)); count > 0; count-- {
			l := lines[count-1]
			if !isOuter(l) || l.size > 1.3*em || len(l.fragments) > 4 {
				continue
			}
			if count == len(lines) {
				return lines
			}
			// A table's header is repeated too, but has its rows close by.
			inner := lines[count]
			gap := max(inner.box.Top()-l.box.Bottom(), l.box.Top()-inner.box.Bottom())
			if gap > apart*em && (gap > 2*em || len(l.fragments) < 2 || len(inner.fragments) < 2 || math.Abs(l.fragments[1].box.Left()-inner.fragments[1].box.Left()) > 4*em) {
				return lines[:count]
			}
		}
		return nil
	}
	p.edges = slices.Clone(edge(lines, func(l line) bool { return l.box.Bottom() < p.bounds.Top()+margin }))
	p.edgesOfHeads = len(p.edges)
	slices.Reverse(lines)
	p.edges = append(p.edges, edge(lines, func(l line) bool { return l.box.Top() > p.bounds.Bottom()-margin })...)
}

// takeRunningHeads moves out of a page's fragments the lines that nearby pages repeat.
func takeRunningHeads(pages []*Page, index int) {
	p := pages[index].planes[0]
	for i, l := range p.edges {
		repeats, counts := echoesOf(l, pages, index)
		plain := l.text().plain()
		if !counts && repeats < min(2, max(1, len(pages)-1)) && (len(pages) == 1 || plain != pages[index].label && plain != strconv.Itoa(index+1)) {
			continue
		}
		if p.fragments = slices.DeleteFunc(p.fragments, func(f *fragment) bool { return slices.Contains(l.fragments, f) }); i < p.edgesOfHeads {
			p.heads = append(p.heads, l)
		} else {
			p.feet = append([]line{l}, p.feet...)
		}
	}
}

// echoesOf counts the nearby pages that repeat a line, and reports whether one numbers itself as the line does.
func echoesOf(l line, pages []*Page, index int) (repeats int, counts bool) {
	for near := max(0, index-Reach); near < min(len(pages), index+Reach+1); near++ {
		if near == index || len(pages[near].planes) == 0 {
			continue
		}
		for _, other := range pages[near].planes[0].edges {
			if math.Abs(other.baseline-l.baseline) < l.size/3 && other.size == l.size {
				a, b := l.text().plain(), other.text().plain()
				if counts = counts || countsPages(a, b, near-index); a == b {
					repeats++
				}
			}
		}
	}
	return repeats, counts
}

var (
	number        = regexp.MustCompile(`\d+`)
	romanNumerals = strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxii xxiii xxiv xxv")
)

// countsPages reports whether two lines hold the numbers of pages that are a distance apart:
// they differ in nothing else, or each has its number at one end of a short text.
func countsPages(a, b string, distance int) bool {
	follows := func(x, y string) bool {
		if at := slices.Index(romanNumerals, x); at >= 0 {
			return slices.Index(romanNumerals, y) == at+distance && at+distance >= 0
		}
		first, errFirst := strconv.Atoi(x)
		second, errSecond := strconv.Atoi(y)
		return errFirst == nil && errSecond == nil && second-first == distance
	}
	if a != b && number.ReplaceAllString(a, "0") == number.ReplaceAllString(b, "0") {
		differing := 0
		xs, ys := number.FindAllString(a, -1), number.FindAllString(b, -1)
		counts := slices.EqualFunc(xs, ys, func(x, y string) bool {
			if x != y {
				differing++
			}
			return x == y || follows(x, y)
		})
		return counts && differing == 1 && !endsSentence(a)
	}
	xs, ys := strings.Fields(a), strings.Fields(b)
	if len(xs) == 0 || len(ys) == 0 || endsSentence(a) || endsSentence(b) {
		return false
	}
	return follows(xs[len(xs)-1], ys[len(ys)-1]) || follows(xs[0], ys[len(ys)-1]) || follows(xs[len(xs)-1], ys[0]) || distance%2 == 0 && follows(xs[0], ys[0])
}
