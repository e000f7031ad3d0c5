package sight

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"picket/internal/page"
)

// The pixel check takes a screenshot, takes the ink out of the doubtful words,
// takes another, and sees whether each word's box lost the shape of letters.

// mostBatches is how many layers of text may lie on one spot. Deeper ones stay undecided.
const mostBatches = 12

// pixelAnchors are the heights in the window at which to look for a word. Only
// the first is needed unless something is pinned there.
var pixelAnchors = []float64{0.1, 0.5, 0.9, 0}

func (s *measurement) checkPixels(ctx context.Context) error {
	var words []*word
	for _, run := range s.runs {
		for _, w := range run.words {
			switch {
			case w.sight != page.Undecided:
			case s.options.Within == "" || run.isWithin(s.options.Within):
				words = append(words, w)
			default:
				w.sight = page.Obscured
			}
		}
	}
	if words == nil {
		return nil
	}
	if _, err := s.tab.Show(ctx); err != nil {
		return err
	}
	c := &pixelCheck{measurement: s, deadline: s.pixelDeadline(ctx), scrolled: map[*space]point{}, judged: func() error { return nil }}
	groups := groupByScroller(words)
	for pass, anchor := range pixelAnchors {
		for _, group := range groups {
			if err := c.sweep(ctx, group, anchor, pass > 0); err != nil {
				return err
			}
		}
	}
	for _, group := range groups {
		dropCollisions(group)
	}
	dropCamouflaged(words)
	return c.scrollTo(ctx, nil)
}

func (n *node) isWithin(attribute string) bool {
	return n != nil && (n.attr(attribute) != "" || n.parent.isWithin(attribute))
}

// dropCamouflaged withholds the words on a busy pattern. Where most of a run is clear of
// it, a short word on a few edges of a photograph stays, since the sentence gives it away.
func dropCamouflaged(words []*word) {
	balance := map[*node]int{}
	for _, w := range words {
		if w.camouflaged {
			balance[w.run]++
		} else if w.sight == page.Seen {
			balance[w.run]--
		}
	}
	const shortWord = 3
	for _, w := range words {
		if characters, _ := w.count(); w.camouflaged && (characters > shortWord || balance[w.run] >= 0) {
			w.sight = page.Obscured
		}
	}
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
		slices.SortStableFunc(group, func(a, b *word) int { return cmp.Compare(a.boxes[0].Min[y], b.boxes[0].Min[y]) })
		assignBatches(group)
	}
	return groups
}

// sweep goes down a group of words one window at a time. A later sweep looks
// again at those not found, and only near the anchor, where no bar may be.
func (c *pixelCheck) sweep(ctx context.Context, group []*word, anchor float64, again bool) error {
	pending := slices.DeleteFunc(slices.Clone(group), func(w *word) bool { return w.sight == page.Seen || w.hadClearView || w.batch >= mostBatches })
	for len(pending) > 0 && time.Now().Before(c.deadline) {
		v := viewOf(pending[0], anchor)
		if again {
			v.opening.Max[y] = min(v.opening.Max[y], pending[0].boxes[0].Max[y]+page.WindowHeight/4)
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
	return c.judged()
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
		if by := s.scrollFor(b.MovedBack(v.shift), anchor); by != (point{}) {
			v.scrolls[s], v.shift = by, v.shift.Plus(by)
		}
		v.opening = v.opening.Intersect(s.view.Moved(v.shift))
	}
	return v
}

// take splits off the words that the view shows as well as any would.
func (v view) take(pending []*word, anchor float64) (shown, rest []*word) {
	end := 1
	for end < len(pending) && pending[end].boxes[0].Min[y] < v.opening.Max[y] {
		end++
	}
	kept := end
	for i := end - 1; i >= 0; i-- {
		w := pending[i]
		if i == 0 || v.opening.Holds(bounds(w.boxes...)) || maps.Equal(viewOf(w, anchor).scrolls, v.scrolls) {
			shown = append(shown, w)
		} else {
			kept--
			pending[kept] = w
		}
	}
	return shown, pending[kept:]
}
