package sight

import "math"

// The axes, as indexes into a point.
const (
	x = 0
	y = 1
)

// slack absorbs the rounding of sizes that the browser gives in whole pixels.
const slack = 1

// point is a place or a distance in CSS pixels.
type point [2]float64

func (p point) plus(q point) point  { return point{p[x] + q[x], p[y] + q[y]} }
func (p point) minus(q point) point { return point{p[x] - q[x], p[y] - q[y]} }
func (p point) times(q point) point { return point{p[x] * q[x], p[y] * q[y]} }

// box is an upright rectangle.
type box struct{ lo, hi point }

// everywhere is larger than any page that a browser can lay out.
var everywhere = box{point{-1e9, -1e9}, point{1e9, 1e9}}

func (b box) size() point             { return b.hi.minus(b.lo) }
func (b box) middle(axis int) float64 { return (b.lo[axis] + b.hi[axis]) / 2 }
func (b box) empty() bool             { return !(b.hi[x] > b.lo[x] && b.hi[y] > b.lo[y]) }
func (b box) moved(by point) box      { return box{b.lo.plus(by), b.hi.plus(by)} }
func (b box) movedBack(by point) box  { return box{b.lo.minus(by), b.hi.minus(by)} }
func (b box) overlaps(other box) bool { return !b.within(other).empty() }

func (b box) grown(by float64) box {
	return box{b.lo.minus(point{by, by}), b.hi.plus(point{by, by})}
}

func (b box) inset(by sides) box { return box{b.lo.plus(by.lo), b.hi.minus(by.hi)} }

// within returns the part of b that lies in other.
func (b box) within(other box) box {
	return box{
		point{max(b.lo[x], other.lo[x]), max(b.lo[y], other.lo[y])},
		point{min(b.hi[x], other.hi[x]), min(b.hi[y], other.hi[y])},
	}
}

func (b box) holds(other box) bool { return b.holdsAlong(x, other) && b.holdsAlong(y, other) }

func (b box) holdsAlong(axis int, other box) bool {
	return other.lo[axis] >= b.lo[axis]-slack && other.hi[axis] <= b.hi[axis]+slack
}

// nearCorner reports whether other might be cut by b's rounded corners.
func (b box) nearCorner(other box, radius float64) bool {
	// An arc stays within this share of its radius from one edge or the other.
	const depth = 0.3
	inner := b.grown(-depth * min(radius, b.size()[x]/2, b.size()[y]/2))
	sides := b.grown(-min(radius, b.size()[x]/2, b.size()[y]/2))
	return !inner.holds(other) && !sides.holdsAlong(x, other) && !sides.holdsAlong(y, other)
}

// frameAround returns the four strips between b and a box inside it.
func (b box) frameAround(inner box) [4]box {
	return [4]box{
		{b.lo, point{b.hi[x], inner.lo[y]}},
		{point{b.lo[x], inner.hi[y]}, b.hi},
		{b.lo, point{inner.lo[x], b.hi[y]}},
		{point{inner.hi[x], b.lo[y]}, b.hi},
	}
}

// bounds returns the smallest box that holds all of the given ones.
func bounds(boxes ...box) box {
	if len(boxes) == 0 {
		return box{}
	}
	all := boxes[0]
	for _, b := range boxes[1:] {
		all.lo = point{min(all.lo[x], b.lo[x]), min(all.lo[y], b.lo[y])}
		all.hi = point{max(all.hi[x], b.hi[x]), max(all.hi[y], b.hi[y])}
	}
	return all
}

// sides holds a length for each side of a box: left and top, then right and bottom.
type sides struct{ lo, hi point }

func (s sides) scaled(by point) sides { return sides{s.lo.times(by), s.hi.times(by)} }
func (s sides) most() float64         { return max(s.lo[x], s.lo[y], s.hi[x], s.hi[y]) }
func (s sides) least() float64        { return min(s.lo[x], s.lo[y], s.hi[x], s.hi[y]) }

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
