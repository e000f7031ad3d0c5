package sight

import "strings"

// arcDepth is the share of its radius within which an arc stays from one edge or the other.
const arcDepth = 0.3

// corners bounds how round a box's corners are. The zero value is square.
type corners struct {
	length, share float64 // the largest radius in pixels, and as a share of a side
	alike         bool    // all are the same, so none goes past the middle of a side
}

func parseCorners(value string) corners {
	radii := strings.Fields(value)
	if strings.Contains(value, "(") {
		return corners{share: 1}
	}
	c := corners{alike: len(radii) == 1}
	for _, radius := range radii {
		if percent, isShare := strings.CutSuffix(radius, "%"); isShare {
			c.share = max(c.share, number(percent)/100)
		} else if radius != "/" {
			c.length = max(c.length, pixels(radius))
		}
	}
	return c
}

// radii returns the most that a corner of b may take of its width and of its height.
func (c corners) radii(b box, scale point) (radii point) {
	for axis, side := range b.Size() {
		if radii[axis] = min(max(c.length*scale[axis], c.share*side), side); c.alike {
			radii[axis] = min(radii[axis], side/2)
		}
	}
	if c.alike && c.share == 0 && scale[x] == scale[y] { // Circles that are too large shrink as circles.
		radii = point{min(radii[x], radii[y]), min(radii[x], radii[y])}
	}
	return radii
}

// radii returns those of the element's corners as they are drawn.
func (n *node) radii() point { return n.css.corners.radii(n.box, n.css.transform.scale()) }

// withoutCorners returns a part of b that no rounded corner cuts.
func withoutCorners(b box, radii point) box {
	depth := radii.Times(point{arcDepth, arcDepth})
	return b.Inset(depth, depth)
}

// nearCorner reports whether other might be cut by b's rounded corners.
func nearCorner(b, other box, radii point) bool {
	straight := b.Inset(radii, radii)
	return radii != point{} && !withoutCorners(b, radii).Holds(other) && !straight.HoldsAlong(x, other) && !straight.HoldsAlong(y, other)
}
