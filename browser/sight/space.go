package sight

import (
	"context"
	"math"
	"strings"

	"picket/page"
)

// narrowestView is the size under which nothing can be read through an opening.
const narrowestView = 4

// scrolling is what the browser reports of a box that may scroll, before transforms.
type scrolling struct {
	total, opening point
	offset, least  point
}

func readScrolling(measured *numbers) scrolling {
	return scrolling{measured.point(), measured.point(), measured.point(), measured.point()}
}

// space is a part of the page that is seen through one opening, and that moves
// as one when scrolled: a window, a document, or a box that clips.
type space struct {
	parent *space
	owner  *node
	view   box
	radius float64
	cut    float64    // room that an ellipsis may take at the end of a line
	beyond page.Sight // what to call text that cannot be brought into view

	back, ahead point // how far a person can scroll it each way

	painters index
	stickies []sticky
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
	for ; s != nil; s = s.parent {
		room := box{s.view.lo.minus(s.back), s.view.hi.plus(s.ahead)}
		room.hi[x] -= s.cut
		for axis := range b.lo {
			kept := b.within(room).size()[axis]
			switch {
			case kept <= 0 || s.view.size()[axis] < narrowestView:
				return reach{beyond: s.beyond}
			case !swept[axis] && !room.holdsAlong(axis, b):
				r.share[axis] *= kept / b.size()[axis]
				r.beyond = s.beyond
			}
			swept[axis] = swept[axis] || s.back[axis]+s.ahead[axis] > 0
		}
		if s.radius > 0 && !s.scrolls() && s.view.nearCorner(b, s.radius) {
			r.exact = false
		}
		b = box{b.lo.minus(s.ahead), b.hi.plus(s.back)}.within(s.view)
	}
	return r
}

// anchors are the heights in a view, as shares of it, at which to try text that
// a pinned bar may cover. NaN moves it as little as possible.
var anchors = []float64{math.NaN(), 0.5, 0.15, 0.85}

// scrollFor returns how far to scroll the space to bring a box into view at an anchor.
func (s *space) scrollFor(b box, anchor float64) point {
	var by point
	for axis := range by {
		switch {
		case s.back[axis]+s.ahead[axis] == 0:
			continue
		case axis == y && !math.IsNaN(anchor):
			spare := max(0, s.view.size()[y]-b.size()[y])
			by[y] = b.lo[y] - s.view.lo[y] - anchor*spare
		case !s.view.holdsAlong(axis, b):
			by[axis] = b.middle(axis) - s.view.middle(axis)
		}
		by[axis] = min(max(math.Round(by[axis]), -s.back[axis]), s.ahead[axis])
	}
	return by
}

func (f *frame) measureWindow(ctx context.Context) error {
	measured, err := f.script.measure(ctx, "window")
	if err != nil {
		return err
	}
	f.root.box, f.root.scrolling = f.place(measured.box()), readScrolling(measured)
	return nil
}

// arrangeRoot makes the spaces of the frame's window and of its document.
func (f *frame) arrangeRoot() {
	root := f.root
	root.layer, root.atom = &layer{stacks: true}, root
	var outer *space
	if f.host != nil {
		outer, root.risky = f.host.around, f.host.risky
		root.layer = f.host.layer.nest(layer{stacks: true, unsure: true})
	}
	f.window = outer.nest(root, root.box)
	f.page = f.window.nest(root, root.box)
	f.window.beyond, f.page.beyond = page.OffScreen, page.OffScreen
	overflow := [2]string{"auto", "auto"}
	if source := f.propagator(func(l *look) bool { return l.overflow != [2]string{} }); source != nil {
		for axis, kind := range source.look.overflow {
			if kind != "" {
				overflow[axis] = kind
			}
		}
	}
	if f.host != nil && f.host.look.unscrollable {
		overflow = [2]string{}
	}
	f.page.allowScrolling(overflow, f.scale)
	root.around, root.space, root.absolutes, root.fixtures = f.window, f.page, f.page, f.window
}

// propagator returns the element whose overflow or background is the whole
// window's: the root if it has one, or else the body.
func (f *frame) propagator(has func(*look) bool) *node {
	html := f.root.firstChild("")
	if html == nil || has(html.look) {
		return html
	}
	body := html.firstChild("body")
	if body == nil || !has(body.look) || html.look.containment != "" || body.look.containment != "" {
		return nil
	}
	return body
}

// firstChild finds a rendered element with the given tag, or with any.
func (n *node) firstChild(tag string) *node {
	for _, child := range n.children {
		if !child.isRun() && (tag == "" || child.style.tag == tag) && child.look.unrendered == page.Undecided {
			return child
		}
	}
	return nil
}

func (l *look) containsPaint() bool {
	return l.canContain() && containsAny(l.containment, "paint", "content", "strict")
}

func (l *look) containsLayout() bool {
	return l.containsPaint() || l.canContain() && strings.Contains(l.containment, "layout")
}

// clips reports whether the element cuts off what overflows it.
func (n *node) clips() bool {
	l := n.look
	if l.inSVG || !l.canContain() || n.style.tag == "img" {
		return false
	}
	if l.overflow == [2]string{} {
		return l.containsPaint()
	}
	if tag := n.style.tag; tag == "html" || tag == "body" {
		return n != n.frame.propagator(func(l *look) bool { return l.overflow != [2]string{} })
	}
	return true
}

// arrange finds the spaces and the layer of an element whose ancestors have theirs.
func (n *node) arrange(turn int) {
	l, outer := n.look, n.parent.placement
	if l.topLayer {
		outer = n.frame.root.placement
	}
	n.around, n.absolutes, n.fixtures = outer.space, outer.absolutes, outer.fixtures
	n.sticky, n.risky = outer.sticky, outer.risky || n.coversItself()
	switch l.position {
	case "absolute":
		n.around = outer.absolutes
	case "fixed":
		n.around, n.sticky = outer.fixtures, nil
	case "sticky":
		n.sticky = n
	}
	if l.clip != nil && (l.position == "absolute" || l.position == "fixed") {
		n.around = n.around.nest(n, n.clipRect())
		n.fixtures = n.around
	}
	n.space = n.around
	if n.want() == wantScrolling {
		n.space = n.overflowSpace()
	}
	if l.transformed || l.holdsFixed || l.containsLayout() || containsAny(l.willChange, "transform", "translate", "scale", "rotate", "perspective", "filter", "contain", "offset") {
		n.absolutes, n.fixtures = n.space, n.space
	} else if l.position != "static" || strings.Contains(l.willChange, "position") {
		n.absolutes = n.space
	}
	n.layer, n.atom = n.layerIn(outer.layer, turn), outer.atom
	if n.layer != outer.layer || n.space != n.around || !n.isPlainBlock() {
		n.atom = n
	}
}

func (n *node) overflowSpace() *space {
	l := n.look
	view := n.paddingBox()
	for axis, kind := range l.overflow {
		if kind == "" && !l.containsPaint() {
			view.lo[axis], view.hi[axis] = everywhere.lo[axis], everywhere.hi[axis]
		}
	}
	inner := n.around.nest(n, view)
	inner.radius = l.radius
	inner.allowScrolling(l.overflow, l.transform.scale())
	if l.ellipsis && n.total[x] > n.opening[x] && !inner.scrolls() && !l.rightToLeft {
		inner.cut = l.em()
	}
	return inner
}

// clipRect is the box of a clip: rect(), whose edges count from the top left corner.
func (n *node) clipRect() box {
	view, scale := n.box, n.look.transform.scale()
	if !n.look.transform.upright() {
		return everywhere
	}
	for i, edge := range []*float64{&view.lo[y], &view.hi[x], &view.hi[y], &view.lo[x]} {
		if axis := 1 - i%2; !math.IsNaN(n.look.clip[i]) {
			*edge = n.box.lo[axis] + n.look.clip[i]*scale[axis]
		}
	}
	return view
}

// coversItself reports whether the padding of an inline's later lines may hide its earlier ones.
func (n *node) coversItself() bool {
	l := n.look
	oneLine := 1.5*l.fontSize + l.padding.lo[y] + l.padding.hi[y] + l.border.lo[y] + l.border.hi[y]
	return l.display == "inline" && l.paints() && n.want() != wantFrame && !(n.box.size()[y] <= oneLine)
}

func containsAny(value string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(value, word) {
			return true
		}
	}
	return false
}
