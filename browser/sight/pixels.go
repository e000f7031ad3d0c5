package sight

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"picket/page"
)

// The pixel check takes a screenshot, takes the ink out of the doubtful words,
// takes another, and sees whether each word's box lost the shape of letters.

// mostBatches is how many layers of text may lie on one spot. Deeper ones stay undecided.
const mostBatches = 12

// pixelAnchors are the heights in the window at which to look for a word. Only
// the first is needed unless something is pinned.
var pixelAnchors = []float64{0.1, 0.5, 0.9, 0}

func (s *survey) checkPixels(ctx context.Context) error {
	var words []*word
	for _, run := range s.runs {
		for _, w := range run.words {
			if w.sight == page.Undecided {
				words = append(words, w)
			}
		}
	}
	if words == nil {
		return nil
	}
	if _, err := s.tab.Show(ctx); err != nil {
		return err
	}
	c := &camera{survey: s, deadline: s.pixelDeadline(ctx), scrolled: map[*space]point{}}
	groups := groupByScroller(words)
	for pass, anchor := range pixelAnchors {
		for _, group := range groups {
			if pass > 0 && !s.pinned && group[0].scroller() == s.top().page {
				continue
			}
			if err := c.sweep(ctx, group, anchor, pass > 0); err != nil {
				return err
			}
		}
	}
	for _, group := range groups {
		dropCollisions(group)
	}
	return c.scrollTo(ctx, nil)
}

func (w *word) scroller() *space { return w.run.space.scroller() }

// groupByScroller sorts words that move together from top to bottom, and gives each its batch.
func groupByScroller(words []*word) [][]*word {
	var groups [][]*word
	places := map[*space]int{}
	for _, w := range words {
		place, ok := places[w.scroller()]
		if !ok {
			place, places[w.scroller()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], w)
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *word) int { return cmp.Compare(a.boxes[0].lo[y], b.boxes[0].lo[y]) })
		assignBatches(group)
	}
	return groups
}

// inker is the element whose change takes the word's ink away.
func (w *word) inker() *node {
	if source := w.run.parent.textBackground(); source != nil {
		return source
	}
	return w.run.parent
}

// textBackground finds the ancestor whose background shows through the shapes of n's letters.
func (n *node) textBackground() *node {
	for ; n != nil && n.look.doubtful; n = n.parent {
		if n.look.clipsToText {
			return n
		}
	}
	return nil
}

// assignBatches keeps apart elements whose words overlap, or the change in the
// one that is seen would pass for a change in the one that is not.
func assignBatches(words []*word) {
	rivals := map[*node]map[*node]bool{}
	eachOverlap(words, func(a, b *word, _ float64) {
		for _, pair := range [2][2]*node{{a.inker(), b.inker()}, {b.inker(), a.inker()}} {
			if rivals[pair[0]] == nil {
				rivals[pair[0]] = map[*node]bool{}
			}
			rivals[pair[0]][pair[1]] = true
		}
	}, func(w *word) { w.batch = mostBatches })
	batches := map[*node]int{}
	for _, w := range words {
		batch, ok := batches[w.inker()]
		if !ok {
			taken := map[int]bool{}
			for rival := range rivals[w.inker()] {
				if other, ok := batches[rival]; ok {
					taken[other] = true
				}
			}
			for taken[batch] {
				batch++
			}
			batches[w.inker()] = batch
		}
		w.batch = max(w.batch, batch)
	}
}

// eachOverlap calls meet for words whose letters overlap, with the share of the
// later one's width that does. A word in too thick a pile goes to buried instead.
func eachOverlap(words []*word, meet func(earlier, later *word, share float64), buried func(*word)) {
	const thickestPile = 64
	var seen index
	owners := map[*painter]*word{}
	for _, w := range words {
		for _, line := range w.boxes {
			b, met := core(w.run.look, line), 0
			for p := range seen.near(b) {
				if !p.box.overlaps(b) || owners[p] == w {
					continue
				}
				meet(owners[p], w, p.box.within(b).size()[x]/b.size()[x])
				if met++; met == thickestPile {
					break
				}
			}
			if met == thickestPile {
				buried(w)
				continue
			}
			p := &painter{box: b}
			owners[p] = w
			seen.add(p)
		}
	}
}

// dropCollisions withholds words that each show ink, but on top of one another.
// Of copies of one word, as in a drop shadow, the first stays.
func dropCollisions(words []*word) {
	words = slices.DeleteFunc(slices.Clone(words), func(w *word) bool { return w.sight != page.Seen || !w.run.look.level() })
	covered := map[*word]float64{}
	eachOverlap(words, func(earlier, later *word, share float64) {
		a, b := earlier.run.look.em(), later.run.look.em()
		switch {
		case earlier.text() == later.text():
			covered[later] += share
		case max(a, b) < 2*min(a, b):
			covered[later] += share
			covered[earlier] += share * bounds(later.boxes...).size()[x] / bounds(earlier.boxes...).size()[x]
		}
	}, func(w *word) { covered[w] = 1 })
	for w, share := range covered {
		if share > 0.3 {
			w.sight = page.Obscured
		}
	}
}

// sweep goes down a group of words one window at a time. A later sweep looks
// again at those not found, and only near the anchor, where no bar may be.
func (c *camera) sweep(ctx context.Context, group []*word, anchor float64, again bool) error {
	pending := slices.DeleteFunc(slices.Clone(group), func(w *word) bool { return w.sight == page.Seen || w.batch >= mostBatches })
	for len(pending) > 0 && time.Now().Before(c.deadline) {
		v := viewOf(pending[0], anchor)
		if again {
			v.opening.hi[y] = min(v.opening.hi[y], pending[0].boxes[0].hi[y]+page.WindowHeight/4)
		}
		var shown []*word
		shown, pending = v.take(pending, anchor)
		shown = slices.DeleteFunc(shown, func(w *word) bool { return slices.Contains(w.tried, v.shift) })
		if len(shown) == 0 {
			continue
		}
		if err := c.scrollTo(ctx, v.scrolls); err != nil {
			return err
		}
		if err := c.examine(ctx, shown); err != nil {
			return err
		}
		for _, w := range shown {
			w.tried = append(w.tried, v.shift)
		}
	}
	return nil
}

// view is a way to scroll the page.
type view struct {
	scrolls map[*space]point
	shift   point // their sum
	opening box   // what it shows, where that was before scrolling
}

func viewOf(w *word, anchor float64) view {
	v := view{scrolls: map[*space]point{}, opening: everywhere}
	b := bounds(w.boxes...)
	for s := w.scroller(); s != nil; s = s.parent {
		if by := s.scrollFor(b.movedBack(v.shift), anchor); by != (point{}) {
			v.scrolls[s], v.shift = by, v.shift.plus(by)
		}
		v.opening = v.opening.within(s.view.moved(v.shift))
	}
	return v
}

// take splits off the words that the view shows as well as any would.
func (v view) take(pending []*word, anchor float64) (shown, rest []*word) {
	end := 1
	for end < len(pending) && pending[end].boxes[0].lo[y] < v.opening.hi[y] {
		end++
	}
	kept := end
	for i := end - 1; i >= 0; i-- {
		w := pending[i]
		if i == 0 || v.opening.holds(bounds(w.boxes...)) || maps.Equal(viewOf(w, anchor).scrolls, v.scrolls) {
			shown = append(shown, w)
		} else {
			kept--
			pending[kept] = w
		}
	}
	return shown, pending[kept:]
}
