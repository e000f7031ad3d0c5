package sight

import (
	"slices"
	"unicode"

	"picket/internal/page"
)

// inker is the element whose change takes the word's ink away.
func (w *word) inker() *node {
	if source := w.run.parent.textBackground(); source != nil {
		return source
	}
	return w.run.parent
}

// textBackground finds the ancestor whose background shows through the shapes of n's letters.
func (n *node) textBackground() *node {
	for ; n != nil && n.css.doubtful; n = n.parent {
		if n.css.clipsToText {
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
			b, met, examined := core(w.run.css, line), 0, 0
			for p := range seen.near(b) {
				if p.box.Overlaps(b) && owners[p] != w {
					meet(owners[p], w, p.box.Intersect(b).Width()/b.Width())
					met++
				}
				if examined++; met == thickestPile || examined == mostPainters {
					break
				}
			}
			if met == thickestPile || examined == mostPainters {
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
	words = slices.DeleteFunc(slices.Clone(words), func(w *word) bool {
		return w.sight != page.Seen || !w.run.css.level() || w.isAccent() || isStars(w.text())
	})
	covered := map[*word]float64{}
	eachOverlap(words, func(earlier, later *word, share float64) {
		a, b := earlier.run.css.em(), later.run.css.em()
		switch {
		case earlier.text() == later.text():
			covered[later] += share
			earlier.camouflaged = earlier.camouflaged && share < 0.5 // the pattern is its own copy
		case max(a, b) < 2*min(a, b):
			covered[later] += share
			covered[earlier] += share * bounds(later.boxes...).Width() / bounds(earlier.boxes...).Width()
		}
	}, func(w *word) { covered[w] = 1 })
	for w, share := range covered {
		if share > 0.3 {
			w.sight = page.Obscured
		}
	}
}

// isAccent reports whether a word is one sign of the kind that formulas set over a letter.
func (w *word) isAccent() bool {
	signs := []rune(w.text())
	return len(signs) == 1 && unicode.In(signs[0], unicode.Sk, unicode.Lm, unicode.Sm, unicode.Mn)
}
