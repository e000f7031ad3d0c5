package office

import (
	"math"
	"regexp"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// outline is the part of its box that a shape paints.
type outline struct {
	core     float64 // the share of the way from its middle to its edge that is surely painted
	turn     float64 // clockwise, in radians
	isRound  bool
	isHollow bool
}

var (
	boxlikeShape = regexp.MustCompile(`^(rect|plaque|bevel|foldedCorner|cube|can|flowChart.*Process|.+Rect(Callout)?|)$`)
	hollowShape  = regexp.MustCompile(`^(frame|halfFrame|corner|donut|noSmoking|arc|blockArc|line|lineInv|.*Connector\d|.*[bB]rac(e|ket)(Pair)?)$`)
)

// outlineOf reads the geometry and the turn in a shape's properties.
func outlineOf(properties cascade) outline {
	const perRadian = 60_000 * 180 / math.Pi
	preset := properties.attr("prst", "a:prstGeom")
	o := outline{core: 0.5, turn: properties.get("a:xfrm").Number("rot", 0) / perRadian, isRound: preset == "ellipse", isHollow: hollowShape.MatchString(preset)}
	switch custom := properties.get("a:custGeom"); {
	case o.isHollow, custom != nil && !joinsAllCorners(custom.Find("a:path")):
		o.core = 0
	case o.isRound, boxlikeShape.MatchString(preset):
		o.core = 1
	}
	return o
}

// joinsAllCorners reports whether a path is a rectangle drawn by hand.
func joinsAllCorners(path *xmltree.Element) bool {
	const corners, mostSteps = 4, 12
	if len(path.Nodes()) > mostSteps || path.Attr("fill") == "none" {
		return false
	}
	reached := map[page.Point]bool{}
	for _, step := range path.Nodes() {
		for point := range step.Each("a:pt") {
			at := page.Point{point.Number("x", -1) / path.Number("w", 1), point.Number("y", -1) / path.Number("h", 1)}
			if at[0] != 0 && at[0] != 1 || at[1] != 0 && at[1] != 1 {
				return false
			}
			reached[at] = true
		}
	}
	return len(reached) == corners
}

// reach is 0 at the middle of a shape and 1 at its edge.
func (sh *shape) reach(at page.Point) float64 {
	x, y := at[page.X]-sh.box.Middle(page.X), at[page.Y]-sh.box.Middle(page.Y)
	if sh.turn != 0 {
		sin, cos := math.Sincos(sh.turn)
		x, y = x*cos+y*sin, y*cos-x*sin
	}
	x, y = math.Abs(2*x/sh.box.Width()), math.Abs(2*y/sh.box.Height())
	if sh.isRound {
		return math.Hypot(x, y)
	}
	return max(x, y)
}

// mayTouch rules out most shapes quickly.
func (sh *shape) mayTouch(area page.Rect) bool {
	return !sh.isHidden && (sh.turn != 0 || sh.box.Grown(1).Overlaps(area.Grown(1)))
}

// lookAt returns what a line of a shape's text has behind it, and hides a line that is off the slide or mostly under later shapes.
func (s *slide) lookAt(sh *shape, line page.Rect) look {
	const samples, mostCovered = 8, 5
	l := look{color: black, isColored: true}.hiddenIf(sh.isHidden, page.NotRendered)
	middle := page.Point{line.Middle(page.X), line.Middle(page.Y)}
	if s.hasFailed() || !s.bounds.Holds(page.Rect{Min: middle, Max: middle}) {
		return l.hiddenIf(true, page.OffScreen)
	}
	covered := map[int]bool{}
	for _, other := range s.shapes {
		switch {
		case !other.mayTouch(line) || other.wrappedIn != nil && other.wrappedIn != sh.wrappedIn:
		case other.layer > sh.layer:
			for i := range samples {
				covered[i] = covered[i] || s.covers(other, page.Point{line.Left() + line.Width()*(float64(i)+0.5)/samples, middle[page.Y]})
			}
		case !other.isHollow && other.reach(middle) <= 1:
			l = l.on(other.fill).on(s.pictureColor(other, line))
		}
	}
	count := 0
	for _, isCovered := range covered {
		if isCovered {
			count++
		}
	}
	return l.hiddenIf(count > mostCovered, page.Obscured)
}

// covers reports whether a shape hides a point. A picture that cannot be decoded is taken to.
func (s *slide) covers(sh *shape, at page.Point) bool {
	const opaque = 0.9
	if !(sh.reach(at) < sh.core) { // or it has no size
		return false
	}
	return sh.picture != "" && s.pictureAt(sh.picture) == nil || s.pictureColor(sh, page.Rect{Min: at, Max: at}).Over(sh.fill).A > opaque
}
