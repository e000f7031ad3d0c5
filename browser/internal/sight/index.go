package sight

import (
	"iter"
	"maps"
	"math"
	"slices"
)

// index finds the painters near a box, by horizontal bands.
type index struct {
	bands map[int][]*painter
	tall  []*painter
}

const (
	bandHeight = 64
	maxBands   = 64
)

func bandsOf(b box) (first, last int) {
	b = b.Intersect(everywhere)
	return int(math.Floor(b.Min[y] / bandHeight)), int(math.Floor(b.Max[y] / bandHeight))
}

func (ix *index) add(p *painter) {
	if p.box.Empty() {
		return
	}
	first, last := bandsOf(p.box)
	if last-first >= maxBands {
		ix.tall = append(ix.tall, p)
		return
	}
	if ix.bands == nil {
		ix.bands = map[int][]*painter{}
	}
	for band := first; band <= last; band++ {
		ix.bands[band] = append(ix.bands[band], p)
	}
}

// near yields once each painter that is at the height of b.
func (ix *index) near(b box) iter.Seq[*painter] {
	return func(yield func(*painter) bool) {
		for _, p := range ix.tall {
			if !yield(p) {
				return
			}
		}
		first, last := bandsOf(b)
		for band := range ix.between(first, last) {
			for _, p := range ix.bands[band] {
				if (band == first || p.box.Min[y] >= float64(band*bandHeight)) && !yield(p) {
					return
				}
			}
		}
	}
}

// between yields the numbers of the bands in a range that may hold something.
func (ix *index) between(first, last int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if last-first > max(len(ix.bands), maxBands) {
			for _, band := range slices.Sorted(maps.Keys(ix.bands)) {
				if band >= first && band <= last && !yield(band) {
					return
				}
			}
			return
		}
		for band := first; band <= last; band++ {
			if !yield(band) {
				return
			}
		}
	}
}
