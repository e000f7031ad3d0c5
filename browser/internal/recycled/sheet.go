package recycled

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"picket/internal/page"
)

// sameSpot is how many pixels apart two measurements may put one piece.
const sameSpot = 4

// piece is a cell of a grid, or an item of a list, at one stop.
type piece struct {
	node *page.Node
	text string     // seen or not
	at   page.Point // its corner: on the page, and once added, on the sheet

	row, column int // as ARIA gives them, from 1; else zero
	inHeader    bool
}

func newPiece(node *page.Node) *piece {
	var text strings.Builder
	for n := range node.All() {
		text.WriteString(n.Text)
	}
	return &piece{node: node, text: text.String(), at: node.Box.Min}
}

func (p *piece) seenLength() int { return len(strings.TrimSpace(p.node.SeenText())) }

// sheet holds the pieces of every stop where they would be if the box showed them all at once.
type sheet struct {
	pieces []*piece
	bands  map[int][]*piece // by ARIA row, or else by height
	last   []*piece         // those of the last stop
	shift  page.Point       // from the page to the sheet, at that stop
	offset page.Point       // how far the box was scrolled then
}

// align works out how far the contents have moved, from the texts that are in both this
// stop and the last. A scroll offset can mislead where rows are measured as they appear.
func (s *sheet) align(pieces []*piece, offset page.Point, byWheel bool) page.Point {
	expected := s.shift.Plus(offset.Minus(s.offset))
	s.offset = offset
	// But a text that is this far from where the offset puts it is another row's.
	leeway := heightOf(pieces) / 2
	mayBeOne := func(t twins) bool {
		return byWheel || math.Abs(t.earlier.at[page.Y]-t.later.at[page.Y]-expected[page.Y]) <= leeway
	}
	if shared := overlap(s.last, pieces, mayBeOne); len(shared) > 0 {
		// Rows may have been spaced anew since. Each keeps its old place, and the new ones follow the lowest.
		lowest := shared[len(shared)-1]
		shift := lowest.earlier.at.Minus(lowest.later.at)
		shift = page.Point{math.Round(shift[page.X]), math.Round(shift[page.Y])}
		for _, row := range shared {
			row.later.at[page.Y] = row.earlier.at[page.Y] - shift[page.Y]
		}
		return shift
	}
	sameTexts := slices.EqualFunc(s.last, pieces, func(a, b *piece) bool { return a.text == b.text })
	switch {
	case !byWheel:
		return expected
	case len(s.last) == 0 || len(uniqueTexts(pieces)) == 0 || sameTexts:
		return s.shift
	}
	// With nothing in common, these follow the last.
	bottom := slices.MaxFunc(s.last, byTop)
	return page.Point{0, bottom.at[page.Y] + bottom.node.Box.Height() - slices.MinFunc(pieces, byTop).at[page.Y]}
}

func byTop(a, b *piece) int {
	return cmp.Or(cmp.Compare(a.at[page.Y], b.at[page.Y]), cmp.Compare(a.at[page.X], b.at[page.X]))
}

func heightOf(pieces []*piece) float64 {
	if len(pieces) == 0 {
		return 0
	}
	bottom := slices.MaxFunc(pieces, byTop)
	return bottom.at[page.Y] + bottom.node.Box.Height() - slices.MinFunc(pieces, byTop).at[page.Y]
}

// twins are one piece at two stops.
type twins struct{ earlier, later *piece }

// overlap returns, from the top, the most pieces with texts of their own that have all
// moved up by as many places. That leaves out a pinned row, and another row with the same text.
func overlap(earlier, later []*piece, mayBeOne func(twins) bool) []twins {
	earlier, later = slices.SortedStableFunc(slices.Values(earlier), byTop), slices.SortedStableFunc(slices.Values(later), byTop)
	before, now := uniqueTexts(earlier), uniqueTexts(later)
	byPlaces := map[int][]twins{}
	for place, p := range later {
		if was, found := before[p.text]; found && was >= 0 && now[p.text] == place && mayBeOne(twins{earlier[was], p}) {
			byPlaces[was-place] = append(byPlaces[was-place], twins{earlier[was], p})
		}
	}
	if len(byPlaces) == 0 {
		return nil
	}
	return byPlaces[slices.MaxFunc(slices.Collect(maps.Keys(byPlaces)), func(a, b int) int {
		return cmp.Or(len(byPlaces[a])-len(byPlaces[b]), a-b)
	})]
}

// uniqueTexts maps each text to the place of its piece, or to -1 if several have it.
func uniqueTexts(pieces []*piece) map[string]int {
	unique := map[string]int{}
	for place, p := range pieces {
		if _, taken := unique[p.text]; taken {
			unique[p.text] = -1
		} else if !p.inHeader && strings.TrimSpace(p.text) != "" {
			unique[p.text] = place
		}
	}
	return unique
}

// add takes the pieces of one stop, and reports whether more is seen than before.
func (s *sheet) add(pieces []*piece, shift page.Point) (grew bool) {
	if s.bands == nil {
		s.bands = map[int][]*piece{}
	}
	previous := s.last
	s.last, s.shift = nil, shift
	for _, p := range pieces {
		onPage := p.at
		if p.at = p.at.Plus(shift); p.inHeader {
			p.at[page.Y] = onPage[page.Y] // a header stays as the rows pass
		}
		known := s.find(p)
		if known == nil && p.column == 0 {
			known = pinnedAs(p, previous)
		}
		if known == nil {
			known, grew = p, grew || p.seenLength() > 0
			s.pieces = append(s.pieces, p)
			s.bands[p.band()] = append(s.bands[p.band()], p)
		} else {
			grew = known.absorb(p) || grew
		}
		s.last = append(s.last, known)
	}
	return grew
}

func (p *piece) band() int {
	if p.row > 0 {
		return p.row
	}
	return int(p.at[page.Y] / sameSpot)
}

func (s *sheet) find(p *piece) *piece {
	for band := p.band() - 1; band <= p.band()+1; band++ {
		for _, known := range s.bands[band] {
			if known.inHeader == p.inHeader && known.sameAlong(page.Y, p) && known.sameAlong(page.X, p) {
				return known
			}
		}
	}
	return nil
}

func (p *piece) index(axis int) int { return [2]int{p.column, p.row}[axis] }

// sameAlong reports whether two pieces are in one column, for X, or in one row.
func (p *piece) sameAlong(axis int, other *piece) bool {
	if p.index(axis) > 0 && other.index(axis) > 0 {
		return p.index(axis) == other.index(axis)
	}
	return math.Abs(p.at[axis]-other.at[axis]) <= sameSpot
}

// pinnedAs finds the piece of the last stop that p is, if it has not moved with the rest of its row.
func pinnedAs(p *piece, previous []*piece) *piece {
	for _, known := range previous {
		if known.text == p.text && known.sameAlong(page.Y, p) && known.node.Box.Left() == p.node.Box.Left() {
			return known
		}
	}
	return nil
}

// absorb takes in another measurement of the same piece, and reports whether more is seen.
func (p *piece) absorb(other *piece) bool {
	before := p.seenLength()
	if p.text == other.text && before < len(strings.TrimSpace(p.text)) {
		seen := seenBytes(other.node)
		reveal(p.node, &seen)
	}
	if other.seenLength() > p.seenLength() {
		p.node, p.text = other.node, other.text
	}
	return p.seenLength() > before
}

// seenBytes says of each byte of a node's text whether it is seen.
func seenBytes(node *page.Node) (seen []bool) {
	for n := range node.All() {
		for range len(n.Text) {
			seen = append(seen, n.Sight == page.Seen)
		}
	}
	return seen
}

// reveal marks as seen the parts of a node's text that seen lists, and consumes the list.
func reveal(node *page.Node, seen *[]bool) {
	var children []*page.Node
	for _, child := range node.Children {
		if child.Kind != page.Text {
			reveal(child, seen)
			children = append(children, child)
			continue
		}
		own := (*seen)[:len(child.Text)]
		*seen = (*seen)[len(own):]
		for start, end := 0, 1; start < len(own); end++ {
			if end == len(own) || own[end] != own[start] {
				part := *child
				if part.Text = child.Text[start:end]; own[start] {
					part.Sight = page.Seen
				}
				children, start = append(children, &part), end
			}
		}
	}
	node.Children = children
}

// hasCutLine reports whether a piece of the last stop is seen in part, and clipped for the rest.
func (s *sheet) hasCutLine() bool {
	return slices.ContainsFunc(s.last, func(p *piece) bool {
		for n := range p.node.All() {
			if n.Kind == page.Text && n.Sight == page.Clipped {
				return p.seenLength() > 0
			}
		}
		return false
	})
}

// lines sorts the pieces into rows, for Y, or into columns.
func (s *sheet) lines(axis int) (lines [][]*piece) {
	pieces := slices.Clone(s.pieces)
	numbered := !slices.ContainsFunc(pieces, func(p *piece) bool { return p.index(axis) == 0 })
	place := func(p *piece) float64 {
		if numbered {
			return 2 * sameSpot * float64(p.index(axis))
		}
		if p.inHeader && axis == page.Y {
			return p.at[axis] - math.MaxInt32
		}
		return p.at[axis]
	}
	slices.SortStableFunc(pieces, func(a, b *piece) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.at[page.X], b.at[page.X]))
	})
	for i, p := range pieces {
		if i == 0 || place(p)-place(pieces[i-1]) > sameSpot {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], p)
	}
	return lines
}
