package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"picket/internal/page"
)

// widestSpace is the gap, in ems, past which two words may be in different cells or columns.
const widestSpace = 0.72

// fragment is a part of a line with no wide gap in it, or a ruled table, which is placed as one thing.
type fragment struct {
	box      page.Rect
	baseline float64
	size     float64
	text     text
	tag      int
	table    *table
}

// chain is letters that follow one another.
type chain struct {
	letters                     []*Letter
	left, right, baseline, size float64
	tag                         int // of its last letter
}

func fragmentsOf(letters []*Letter, rules []page.Rect, rightToLeft bool) []*fragment {
	walls := slices.DeleteFunc(slices.Clone(rules), func(r page.Rect) bool { return r.Width() > r.Height() })
	slices.SortFunc(walls, func(a, b page.Rect) int { return cmp.Compare(a.Middle(page.X), b.Middle(page.X)) })
	chains := joinChains(wordsOf(letters), walls)
	fragments := make([]*fragment, len(chains))
	for i, c := range chains {
		const ascent, descent = 0.72, 0.2
		f := &fragment{size: math.Round(c.size*4) / 4, baseline: c.baseline, tag: c.letters[0].Tag}
		f.box = page.Rect{Min: page.Point{c.left, c.baseline - ascent*c.size}, Max: page.Point{max(c.right, c.left+0.1), c.baseline + descent*c.size}}
		f.text = textOf(c, rightToLeft)
		fragments[i] = f
	}
	return fragments
}

// wordsOf chains letters that are drawn one after the other and touch. Within a word
// the order of drawing is kept, as scripts that move their vowels need.
func wordsOf(letters []*Letter) []*chain {
	var words []*chain
	var word *chain
	start := 0
	for i, l := range letters {
		x, y := l.Origin[page.X], l.Origin[page.Y]
		isMark := unicode.IsMark(firstRune(l.Text))
		level := word != nil && math.Abs(y-word.baseline) < 0.1*l.Size && math.Abs(l.Size-word.size) < 0.1*l.Size
		if word == nil || !level && (!isMark || math.Abs(y-word.baseline) > l.Size) || x > word.right+0.2*l.Size || x+l.Width < word.left-0.2*l.Size {
			word, start = &chain{left: x, right: x, baseline: y, size: l.Size}, i
			words = append(words, word)
		}
		word.letters, word.tag = letters[start:i+1:i+1], l.Tag
		word.left, word.right = min(word.left, x), max(word.right, x+l.Width)
	}
	return words
}

// joinChains joins words from left to right, whatever order they were drawn in.
func joinChains(words []*chain, walls []page.Rect) (chains []*chain) {
	const rowHeight, lookBack, mostRows = 4, 3, 30
	slices.SortStableFunc(words, func(a, b *chain) int { return cmp.Compare(a.left, b.left) })
	rows := map[int][]*chain{}
	for _, word := range words {
		var best *chain
		row, reach := int(word.baseline/rowHeight), min(int(word.size/rowHeight)+1, mostRows)
		for near := row - reach; near <= row+reach; near++ {
			for _, c := range rows[near][max(0, len(rows[near])-lookBack):] {
				if c.leadsTo(word, walls) && (best == nil || math.Abs(c.baseline-word.baseline) < math.Abs(best.baseline-word.baseline)) {
					best = c
				}
			}
		}
		if best == nil {
			chains, rows[row] = append(chains, word), append(rows[row], word)
			continue
		}
		// A line takes its size from its text, and not from a note's number or a large bracket.
		if word.size > 1.05*best.size && len(best.letters) <= 3*len(word.letters) || len(best.letters) == 1 && len(word.letters) > 2 && math.Abs(word.baseline-best.baseline) < 0.1*word.size {
			best.size, best.baseline = word.size, word.baseline
		}
		best.letters, best.right, best.tag = append(best.letters, word.letters...), max(best.right, word.right), word.tag
	}
	return chains
}

func (c *chain) leadsTo(word *chain, walls []page.Rect) bool {
	em, small := max(c.size, word.size), min(c.size, word.size)
	gap, rise := (word.left-c.right)/em, math.Abs(word.baseline-c.baseline)/em
	switch {
	case gap > widestSpace || rise > 0.55 || em > 3*small || gap < -0.9 && (small > 0.9*em || rise < 0.1):
		return false
	case gap*em > 1.1*widestSpace*small: // a heading beside the text of another column
		return false
	case rise > 0.2 && small > 0.9*em && gap > 0.4: // the lines of two columns
		return false
	case small < 0.56*em && c.size > word.size && len(c.letters) <= 2 && (rise < 0.1 || len(word.letters) > 2 || em > 18 && unicode.IsLetter(firstRune(word.letters[0].Text))): // perhaps a drop cap
		return false
	case gap > 0.45 && c.tag != word.letters[0].Tag && word.letters[0].Style&c.letters[len(c.letters)-1].Style&Monospace == 0:
		return false
	case gap < 0.1:
		return true
	}
	first, _ := slices.BinarySearchFunc(walls, c.right-0.5, func(wall page.Rect, x float64) int { return cmp.Compare(wall.Middle(page.X), x) })
	for _, wall := range walls[first:] {
		if wall.Middle(page.X) > word.left+0.5 {
			break
		}
		if y := c.baseline - 0.3*em; wall.Top() < y && wall.Bottom() > y {
			return false
		}
	}
	return true
}

// maxPairings bounds the work of comparing some of a page's parts with all of its fragments.
const maxPairings = 20_000_000

// joinDropCaps puts a large initial before the first line that stands beside it.
func joinDropCaps(fragments []*fragment) []*fragment {
	joined, work := map[*fragment]bool{}, 0
	for _, initial := range fragments {
		if letters := initial.text.plain(); utf8.RuneCountInString(letters) > 2 || !unicode.IsUpper(lastRune(letters)) || work > maxPairings {
			continue
		}
		var beside []*fragment
		work += len(fragments)
		for _, f := range fragments {
			if gap := f.box.Left() - initial.box.Right(); !joined[f] && f.size < 0.6*initial.size && gap > -f.size && gap < 1.5*f.size &&
				f.baseline > initial.box.Top() && f.baseline < initial.baseline+1.3*f.size {
				beside = append(beside, f)
			}
		}
		if len(beside) == 0 {
			continue
		}
		first := slices.MinFunc(beside, func(a, b *fragment) int { return cmp.Compare(a.baseline, b.baseline) })
		if !unicode.IsLetter(firstRune(first.text.plain())) {
			continue
		}
		first.text, joined[initial] = slices.Concat(text{{initial.text.plain(), first.text[0].style, first.text[0].link}}, first.text), true
		for _, f := range beside {
			f.box.Min[page.X] = initial.box.Left()
		}
	}
	return slices.DeleteFunc(fragments, func(f *fragment) bool { return joined[f] })
}

// addBullets writes a bullet before each line that has a dot drawn before it.
func addBullets(fragments []*fragment, dots []page.Rect) {
	for i := 0; i < len(dots) && i*len(fragments) < maxPairings; i++ {
		dot := dots[i]
		for _, f := range fragments {
			gap, above := (f.box.Left()-dot.Right())/f.size, (f.baseline-dot.Middle(page.Y))/f.size
			if gap > 0.25 && gap < 1.5 && above > 0.15 && above < 0.5 && dot.Width() < 0.5*f.size {
				f.text, f.box.Min[page.X] = slices.Concat(text{{text: "• "}}, f.text), dot.Left()
				break
			}
		}
	}
}

const bullets = "•◦▪▫‣⁃●○■□◆◇►▸▶➢➤✓✔∙"

var (
	// marker matches what opens an item of a list.
	marker     = regexp.MustCompile(`^(?:[` + bullets + `] ?|(?:[-–*∗·]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)|(?:\d{1,3}|[a-z]|[ivx]{2,5})\.|\[\d{1,3}\]) )`)
	loneMarker = regexp.MustCompile(marker.String() + "$")
)

// joinMarkers joins a list's bullets and numbers to their items, which would otherwise look like a table.
func joinMarkers(fragments []*fragment) (joined []*fragment) {
	const widestIndent = 3.5
	for _, l := range linesOf(fragments) {
		for i, f := range l.fragments {
			plain := f.text.plain()
			if i+1 == len(l.fragments) || len(plain) > 8 || !loneMarker.MatchString(plain+" ") {
				joined = append(joined, f)
				continue
			}
			// A dash or a bracketed number with a cell close before it is a value in a table.
			next := l.fragments[i+1]
			if next.box.Left()-f.box.Left() > widestIndent*next.size || i > 0 && !hasWords(next.text.plain(), 2) && (plain != "•" || !hasWords(next.text.plain(), 1)) {
				joined = append(joined, f)
				continue
			}
			next.text, next.box.Min[page.X] = slices.Concat(text{{text: plain + " "}}, next.text), f.box.Left()
		}
	}
	return joined
}

// line is fragments on one baseline, from left to right.
type line struct {
	fragments      []*fragment
	box            page.Rect
	baseline, size float64
}

func linesOf(fragments []*fragment) (lines []line) {
	sorted := slices.SortedStableFunc(slices.Values(fragments), func(a, b *fragment) int { return cmp.Compare(a.baseline, b.baseline) })
	for start, end := 0, 1; start < len(sorted); start, end = end, end+1 {
		first := sorted[start]
		for end < len(sorted) && first.table == nil && sorted[end].table == nil && sorted[end].baseline-first.baseline < 0.42*min(first.size, sorted[end].size) {
			end++
		}
		l := line{fragments: sorted[start:end:end], box: boundsOf(sorted[start:end])}
		slices.SortStableFunc(l.fragments, byLeft)
		widest := slices.MaxFunc(l.fragments, func(a, b *fragment) int { return cmp.Compare(a.box.Width(), b.box.Width()) })
		l.baseline, l.size = widest.baseline, widest.size
		lines = append(lines, l)
	}
	return lines
}

func byLeft(a, b *fragment) int { return cmp.Compare(a.box.Left(), b.box.Left()) }

func boundsOf(fragments []*fragment) (bounds page.Rect) {
	for _, f := range fragments {
		bounds = bounds.Union(f.box)
	}
	return bounds
}

// band is fragments that overlap in height, from left to right, with white space above and below them all.
type band struct {
	fragments []*fragment
	box       page.Rect
}

func bandsOf(fragments []*fragment) (bands []band) {
	sorted := slices.SortedStableFunc(slices.Values(fragments), func(a, b *fragment) int { return cmp.Compare(a.box.Top(), b.box.Top()) })
	for start, end := 0, 1; start < len(sorted); start, end = end, end+1 {
		box := sorted[start].box
		for ; end < len(sorted) && sorted[end].box.Top() < box.Bottom()-0.1*sorted[end].size; end++ {
			box = box.Union(sorted[end].box)
		}
		slices.SortStableFunc(sorted[start:end], byLeft)
		bands = append(bands, band{sorted[start:end:end], box})
	}
	return bands
}

func fragmentsIn(bands []band) (fragments []*fragment) {
	for _, b := range bands {
		fragments = append(fragments, b.fragments...)
	}
	return fragments
}

// usualSize is the size of most of the text, which is never zero.
func usualSize(fragments []*fragment) float64 {
	sizes := map[float64]int{}
	for _, f := range fragments {
		sizes[f.size] += 1 + int(f.box.Width())
	}
	return max(1, commonest(sizes))
}
