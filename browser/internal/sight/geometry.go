package sight

import (
	"math"

	"picket/internal/page"
)

// Short names for what nearly every line of geometry uses. Lengths are CSS pixels.
type (
	point = page.Point
	box   = page.Rect
)

const (
	x     = page.X
	y     = page.Y
	slack = page.Slack
)

// everywhere is larger than any page that a browser can lay out.
var everywhere = box{Min: point{-1e9, -1e9}, Max: point{1e9, 1e9}}

func surface(b box) float64 { return b.Width() * b.Height() }

// stripsBetween returns the four strips between b and a box inside it.
func stripsBetween(b, inner box) [4]box {
	return [4]box{
		{Min: b.Min, Max: point{b.Max[x], inner.Min[y]}},
		{Min: point{b.Min[x], inner.Max[y]}, Max: b.Max},
		{Min: b.Min, Max: point{inner.Min[x], b.Max[y]}},
		{Min: point{inner.Max[x], b.Min[y]}, Max: b.Max},
	}
}

// bounds returns the smallest box that holds all of the given ones.
func bounds(boxes ...box) (all box) {
	for _, b := range boxes {
		all = all.Union(b)
	}
	return all
}

// sides holds a length for each side of a box: left and top, then right and bottom.
type sides struct{ Min, Max point }

func (s sides) scaled(by point) sides { return sides{s.Min.Times(by), s.Max.Times(by)} }
func (s sides) most() float64         { return max(s.Min[x], s.Min[y], s.Max[x], s.Max[y]) }

// matrix is the linear part of a transform, in the order of CSS's matrix().
type matrix [4]float64

var identity = matrix{1, 0, 0, 1}

func (m matrix) times(n matrix) matrix {
	return matrix{m[0]*n[0] + m[2]*n[1], m[1]*n[0] + m[3]*n[1], m[0]*n[2] + m[2]*n[3], m[1]*n[2] + m[3]*n[3]}
}

// scale is how much longer each axis becomes.
func (m matrix) scale() point { return point{math.Hypot(m[0], m[1]), math.Hypot(m[2], m[3])} }

// thickness is how much taller a line of text becomes, measured across the line.
func (m matrix) thickness() float64 {
	along := math.Hypot(m[0], m[1])
	if along == 0 {
		return 0
	}
	return math.Abs(m[0]*m[3]-m[1]*m[2]) / along
}

// level reports whether lines of text stay horizontal, or nearly.
func (m matrix) level() bool { return math.Abs(m[1]) <= 0.02*math.Abs(m[0]) }

// upright reports whether boxes stay boxes, the right way round.
func (m matrix) upright() bool { return m[0] > 0 && m[3] > 0 && m[1] == 0 && m[2] == 0 }
