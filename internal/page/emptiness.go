package page

import (
	"cmp"
	"slices"
)

// MaxEmptiness is how far, across and down, a person scrolls with nothing to look
// at before taking the page to have ended: two windows, and ten.
var MaxEmptiness = Point{2 * WindowWidth, 10 * WindowHeight}

// WorthScrolling returns the area that a person would scroll through, starting from
// a view, when only the given parts have anything in them.
func WorthScrolling(view Rect, parts []Rect) Rect {
	reached := view
	for axis := range view.Min {
		forwards, backwards := make([]span, len(parts)), make([]span, len(parts))
		for i, part := range parts {
			forwards[i], backwards[i] = span{part.Min[axis], part.Max[axis]}, span{-part.Max[axis], -part.Min[axis]}
		}
		reached.Max[axis] = furthest(view.Max[axis], forwards, axis)
		reached.Min[axis] = -furthest(-view.Min[axis], backwards, axis)
	}
	return reached
}

type span struct{ start, end float64 }

// furthest goes on from an edge until too much emptiness has added up. Content makes up for
// emptiness in proportion to its length, so a trail of specks does not lead on for ever.
func furthest(edge float64, spans []span, axis int) float64 {
	const contentWorth = 10
	free := MaxEmptiness[axis] / 10 // a gap that any layout may have
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.end <= edge })
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	empty := 0.0
	for _, s := range spans {
		if gap := s.start - edge; gap > free {
			if empty+gap > MaxEmptiness[axis] {
				break
			}
			empty += gap - free
		}
		if s.end > edge {
			empty, edge = max(0, empty-contentWorth*(s.end-max(s.start, edge))), s.end
		}
	}
	return edge
}
