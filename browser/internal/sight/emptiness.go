package sight

import (
	"context"
	"slices"

	"picket/internal/page"
)

const noteBeyondEmptiness page.Note = "Text that lies beyond screens of empty space was left out."

// largestPiece is the most that one box of text may be taken to fill. Inside a
// larger one, padding or spacing could hide screens of emptiness.
var largestPiece = point{2 * page.WindowWidth, 4 * page.WindowHeight}

func exceedsLargestPiece(b box) bool {
	return b.Width() > largestPiece[x] || b.Height() > largestPiece[y]
}

// withholdDistant withholds the text that scrolling reaches only across screens of emptiness.
func (s *measurement) withholdDistant(ctx context.Context) error {
	runs := slices.DeleteFunc(slices.Clone(s.runs), func(run *node) bool { return run.space.longScroller() == nil })
	if err := s.measureWords(ctx, splitSpread(runs)); err != nil {
		return err
	}
	reached := map[*space]box{}
	for in, parts := range s.filledParts(runs) {
		reached[in] = page.WorthScrolling(in.view, parts)
	}
	for _, run := range runs {
		run.eachSeenPart(func(sight *page.Sight, b box) {
			for in := run.space; in != nil && !b.Empty(); in = in.parent {
				if area, isLong := reached[in]; isLong && !area.Overlaps(b) {
					*sight, s.distant = page.OffScreen, true
					run.distant = run.distant || in.owner == s.top().root
				}
				if in.scrolls() {
					b = in.view
				}
			}
		})
	}
	return nil
}

// filledParts returns where there is something to see in each space that scrolls far.
func (s *measurement) filledParts(runs []*node) map[*space][]box {
	filled := map[*space][]box{}
	fill := func(in *space, b box) {
		for ; in != nil && !b.Empty(); in = in.parent {
			if in.scrollsFar() {
				filled[in] = append(filled[in], b)
			}
			if in.scrolls() {
				b = in.view
			}
		}
	}
	for _, run := range runs {
		run.eachSeenPart(func(_ *page.Sight, b box) { fill(run.space, b) })
		if run.sight == page.Seen && run.sticky != nil {
			// Sticky text stays in view while its container scrolls past.
			fill(run.sticky.around, run.sticky.parent.owner.box.Intersect(run.sticky.box.Grown(4*page.MaxEmptiness[y])))
		}
	}
	for _, picture := range s.pictures {
		if picture.pictureSight() == page.Seen && !exceedsLargestPiece(picture.box) {
			fill(picture.around, picture.box)
		}
	}
	return filled
}

// splitSpread splits the seen runs whose lines may be far apart, and returns the words that have no box yet.
func splitSpread(runs []*node) (unmeasured []*word) {
	for _, run := range runs {
		if run.words == nil && run.sight == page.Seen && exceedsLargestPiece(run.box) {
			run.split()
		}
		for _, w := range run.words {
			if w.boxes == nil && w.sight == page.Seen {
				unmeasured = append(unmeasured, w)
			}
		}
	}
	return unmeasured
}

// eachSeenPart visits a run if it is seen whole, or else its seen words.
func (n *node) eachSeenPart(visit func(sight *page.Sight, b box)) {
	if n.words == nil && n.sight == page.Seen {
		visit(&n.sight, n.textBox())
	}
	for _, w := range n.words {
		if w.sight == page.Seen {
			visit(&w.sight, bounds(w.boxes...))
		}
	}
}

// textBox is the box of a run, or that of its text block if the run was never measured.
func (n *node) textBox() box {
	if n.textBlock && n.box.Empty() {
		return n.contents
	}
	return n.box
}

func (s *space) scrollsFar() bool {
	room := s.back.Plus(s.ahead)
	return room[x] > page.MaxEmptiness[x] || room[y] > page.MaxEmptiness[y]
}

// longScroller returns the innermost space, from s outwards, that has room for too much emptiness.
func (s *space) longScroller() *space {
	for s != nil && !s.scrollsFar() {
		s = s.parent
	}
	return s
}
