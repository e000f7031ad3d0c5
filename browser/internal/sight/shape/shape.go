// Package shape tells a tick, a cross, a dash and a star by their outlines.
package shape

import (
	"math"
	"slices"

	"picket/internal/page"
)

// Kind names a shape. It is empty for any other.
type Kind string

// The shapes.
const (
	Tick       Kind = "tick"
	Cross      Kind = "cross"
	Dash       Kind = "dash"
	Star       Kind = "star"
	HollowStar Kind = "hollow star"
)

// IsStar reports whether k is either kind of star.
func (k Kind) IsStar() bool { return k == Star || k == HollowStar }

type point = page.Point

// In a unit square round the ink: the strokes of two shapes, a star's tips, and the places between its tips.
var (
	tickStrokes  = [][2]point{{{0.05, 0.55}, {0.35, 0.92}}, {{0.35, 0.92}, {0.95, 0.05}}}
	crossStrokes = [][2]point{{{0.05, 0.05}, {0.95, 0.95}}, {{0.95, 0.05}, {0.05, 0.95}}}
	starTips     = []point{{0.5, 0.05}, {0.95, 0.38}, {0.8, 0.95}, {0.2, 0.95}, {0.05, 0.38}}
	starGaps     = []point{{0.15, 0.1}, {0.85, 0.1}, {0.02, 0.75}, {0.98, 0.75}, {0.5, 1}}
	sideMiddles  = []point{{0.5, 0.02}, {0.98, 0.5}, {0.5, 0.98}, {0.02, 0.5}}
	centre       = point{0.5, 0.5}
)

// Of classifies a square grid, given row by row as 0 and 1. The shape may stand in a ring or be cut out of a disc.
func Of(grid string) Kind {
	side := int(math.Sqrt(float64(len(grid))))
	var ink, gaps []point
	for i := range side * side {
		p := point{(float64(i%side) + 0.5) / float64(side), (float64(i/side) + 0.5) / float64(side)}
		if grid[i] == '1' {
			ink = append(ink, p)
		} else {
			gaps = append(gaps, p)
		}
	}
	if touchesAll(ink, sideMiddles, 0.05) {
		inFrame := func(p point) bool { return distance(p, centre) > 0.36 }
		if ink, gaps = slices.DeleteFunc(ink, inFrame), slices.DeleteFunc(gaps, inFrame); len(ink) > len(gaps) {
			ink = gaps
		}
	}
	if len(ink) < side/2 || len(ink) == 0 {
		return ""
	}
	size := stretch(ink, 1/float64(side))
	switch {
	case size[page.X] > 3*size[page.Y]:
		return Dash
	case follows(ink, tickStrokes):
		return Tick
	case follows(ink, crossStrokes):
		return Cross
	case !touchesAll(ink, starTips, 0.1) || slices.ContainsFunc(starGaps, func(p point) bool { return touchesAll(ink, []point{p}, 0.06) }):
		return ""
	case touchesAll(ink, []point{centre}, 0.06):
		return Star
	}
	return HollowStar
}

// stretch fits points, each the middle of a square of the given side, to the unit square. It returns the size that they had.
func stretch(points []point, side float64) point {
	var all page.Rect
	for _, p := range points {
		all = all.Union(page.Rect{Min: p, Max: p}.Grown(side / 2))
	}
	for i, p := range points {
		points[i] = p.Minus(all.Min).Times(point{1 / all.Width(), 1 / all.Height()})
	}
	return all.Size()
}

// follows reports whether there is ink all along some strokes, and next to none elsewhere.
func follows(ink []point, strokes [][2]point) bool {
	const steps, reach = 12, 0.2
	var path []point
	for _, stroke := range strokes {
		for i := range steps + 1 {
			share := float64(i) / steps
			path = append(path, stroke[0].Plus(stroke[1].Minus(stroke[0]).Times(point{share, share})))
		}
	}
	astray := 0
	for _, p := range ink {
		if !touchesAll(path, []point{p}, reach) {
			astray++
		}
	}
	return touchesAll(ink, path, 0.14) && 20*astray <= len(ink)
}

// touchesAll reports whether each of the places has one of the points within reach.
func touchesAll(points, places []point, reach float64) bool {
	return !slices.ContainsFunc(places, func(place point) bool {
		return !slices.ContainsFunc(points, func(p point) bool { return distance(p, place) <= reach })
	})
}

func distance(a, b point) float64 { return math.Hypot(a[page.X]-b[page.X], a[page.Y]-b[page.Y]) }
