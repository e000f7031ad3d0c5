package sight

import (
	"math"

	"picket/internal/page"
)

// narrowestView is the size under which nothing can be read through an opening.
const narrowestView = 4

// scrolling is what the browser reports of a box that may scroll, before transforms.
type scrolling struct {
	total, opening point
	offset         point
	endPadding     float64
	least          point
}

func readScrolling(measured *numbers) scrolling {
	return scrolling{measured.point(), measured.point(), measured.point(), measured.next(), measured.point()}
}

// space is a part of the page that is seen through one opening, and that moves
// as one when scrolled: a window, a document, or a box that clips.
type space struct {
	parent *space
	owner  *node
	view   box
	radii  point      // of its corners
	cut    float64    // room that an ellipsis may take at the end of a line
	beyond page.Sight // what to call text that cannot be brought into view

	back, ahead point // how far a person can scroll it each way

	painters    index
	stickies    []sticky
	pinsColumns bool // something sticks to its side, so text is best looked for in the middle
}

func (s *space) scrolls() bool { return s.back != point{} || s.ahead != point{} }

// scroller returns the innermost space round s that scrolls, or else its document or window.
func (s *space) scroller() *space {
	for !s.scrolls() && s.owner != s.owner.frame.root {
		s = s.parent
	}
	return s
}

// nest returns a space inside s, whose painters count for s too.
func (s *space) nest(owner *node, view box) *space {
	inner := &space{parent: s, owner: owner, view: view, beyond: page.Clipped}
	if s != nil {
		s.painters.add(&painter{box: view, node: owner, inner: inner})
	}
	return inner
}

// allowScrolling sets how far the space scrolls along the axes whose overflow lets a person.
func (s *space) allowScrolling(overflow [2]string, scale point) {
	facts := s.owner.scrolling
	for axis, kind := range overflow {
		if room := facts.total[axis] - facts.opening[axis]; room > 0 && (kind == "auto" || kind == "scroll") {
			s.back[axis] = max(0, facts.offset[axis]-facts.least[axis]) * scale[axis]
			s.ahead[axis] = max(0, room*scale[axis]-s.back[axis])
		}
	}
}

// reach is how much of a box scrolling can bring into the window.
type reach struct {
	share  point      // of its width and of its height
	exact  bool       // no rounded corner or ellipsis comes near
	beyond page.Sight // why the rest cannot be seen
}

func (r reach) none() bool  { return r.share[x] <= 0 || r.share[y] <= 0 }
func (r reach) whole() bool { return r.share == point{1, 1} && r.exact }

func (s *space) reach(b box) reach {
	r := reach{share: point{1, 1}, exact: true}
	var swept [2]bool // b has become everywhere that scrolling can put it
	placed := b       // where it is when scrolled as near the middle as it goes
	for ; s != nil; s = s.parent {
		room := box{Min: s.view.Min.Minus(s.back), Max: s.view.Max.Plus(s.ahead)}
		room.Max[x] -= s.cut
		for axis := range b.Min {
			kept := b.Intersect(room).Size()[axis]
			switch {
			case kept <= 0 || s.view.Size()[axis] < narrowestView:
				return reach{beyond: s.beyond}
			case !swept[axis] && !room.HoldsAlong(axis, b):
				r.share[axis] *= kept / b.Size()[axis]
				r.beyond = s.beyond
			}
			swept[axis] = swept[axis] || s.back[axis]+s.ahead[axis] > 0
		}
		placed = placed.MovedBack(s.scrollFor(placed, 0.5)).Intersect(s.view)
		if !s.scrolls() && nearCorner(s.view, placed, s.radii) {
			r.exact = false
		}
		b = box{Min: b.Min.Minus(s.ahead), Max: b.Max.Plus(s.back)}.Intersect(s.view)
	}
	return r
}

// anchors are the heights in a view, as shares of it, at which to try text that
// a pinned bar may cover. NaN moves it as little as possible.
var anchors = []float64{math.NaN(), 0.5, 0.15, 0.85, 0.98}

// scrollFor returns how far to scroll the space to bring a box into view at an anchor.
func (s *space) scrollFor(b box, anchor float64) point {
	var by point
	for axis := range by {
		switch {
		case s.back[axis]+s.ahead[axis] == 0:
			continue
		case axis == y && !math.IsNaN(anchor):
			spare := max(0, s.view.Height()-b.Height())
			by[y] = b.Min[y] - s.view.Min[y] - anchor*spare
		case s.pinsColumns && anchor > 0 || !s.view.HoldsAlong(axis, b):
			by[axis] = b.Middle(axis) - s.view.Middle(axis)
		}
		by[axis] = min(max(math.Round(by[axis]), -s.back[axis]), s.ahead[axis])
	}
	return by
}
