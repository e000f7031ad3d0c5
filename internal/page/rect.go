package page

// The axes, as indexes into a Point.
const (
	X = 0
	Y = 1
)

// Point is a place or a distance. Y grows downwards.
type Point [2]float64

// Plus adds q to p.
func (p Point) Plus(q Point) Point { return Point{p[X] + q[X], p[Y] + q[Y]} }

// Minus takes q from p.
func (p Point) Minus(q Point) Point { return Point{p[X] - q[X], p[Y] - q[Y]} }

// Times scales each axis of p by that of q.
func (p Point) Times(q Point) Point { return Point{p[X] * q[X], p[Y] * q[Y]} }

// Rect is an upright rectangle. In a Node it is in CSS pixels, from the top left
// corner of the top document.
type Rect struct{ Min, Max Point }

// RectAt returns the rectangle with the given top left corner and size.
func RectAt(x, y, width, height float64) Rect { return Rect{Point{x, y}, Point{x + width, y + height}} }

// Left is the X of the left edge.
func (r Rect) Left() float64 { return r.Min[X] }

// Top is the Y of the top edge.
func (r Rect) Top() float64 { return r.Min[Y] }

// Right is the X of the right edge.
func (r Rect) Right() float64 { return r.Max[X] }

// Bottom is the Y of the bottom edge.
func (r Rect) Bottom() float64 { return r.Max[Y] }

// Width is negative if the edges have crossed.
func (r Rect) Width() float64 { return r.Max[X] - r.Min[X] }

// Height is negative if the edges have crossed.
func (r Rect) Height() float64 { return r.Max[Y] - r.Min[Y] }

// Size is the width and the height.
func (r Rect) Size() Point { return r.Max.Minus(r.Min) }

// Middle is the centre along one axis.
func (r Rect) Middle(axis int) float64 { return (r.Min[axis] + r.Max[axis]) / 2 }

// Empty reports whether r has no area. It has none if an edge is NaN.
func (r Rect) Empty() bool { return !(r.Max[X] > r.Min[X] && r.Max[Y] > r.Min[Y]) }

// Moved returns r shifted by a distance.
func (r Rect) Moved(by Point) Rect { return Rect{r.Min.Plus(by), r.Max.Plus(by)} }

// MovedBack undoes Moved.
func (r Rect) MovedBack(by Point) Rect { return Rect{r.Min.Minus(by), r.Max.Minus(by)} }

// Grown moves each edge outwards, or inwards for a negative distance.
func (r Rect) Grown(by float64) Rect { return r.Inset(Point{-by, -by}, Point{-by, -by}) }

// Inset moves the left and top edges inwards by start, and the other two by end.
func (r Rect) Inset(start, end Point) Rect { return Rect{r.Min.Plus(start), r.Max.Minus(end)} }

// Intersect returns the part of r that lies in other. It is Empty if there is none.
func (r Rect) Intersect(other Rect) Rect {
	return Rect{
		Point{max(r.Min[X], other.Min[X]), max(r.Min[Y], other.Min[Y])},
		Point{min(r.Max[X], other.Max[X]), min(r.Max[Y], other.Max[Y])},
	}
}

// Overlaps reports whether the two share any area.
func (r Rect) Overlaps(other Rect) bool { return !r.Intersect(other).Empty() }

// Union returns the smallest rectangle that holds both. The zero Rect holds nothing.
func (r Rect) Union(other Rect) Rect {
	if r == (Rect{}) {
		return other
	}
	if other == (Rect{}) {
		return r
	}
	return Rect{
		Point{min(r.Min[X], other.Min[X]), min(r.Min[Y], other.Min[Y])},
		Point{max(r.Max[X], other.Max[X]), max(r.Max[Y], other.Max[Y])},
	}
}

// Slack absorbs the rounding of sizes that a browser gives in whole pixels.
const Slack = 1

// Holds reports whether other lies inside r, to within Slack.
func (r Rect) Holds(other Rect) bool { return r.HoldsAlong(X, other) && r.HoldsAlong(Y, other) }

// HoldsAlong is Holds for one axis.
func (r Rect) HoldsAlong(axis int, other Rect) bool {
	return other.Min[axis] >= r.Min[axis]-Slack && other.Max[axis] <= r.Max[axis]+Slack
}
