package sight

import (
	"math"
	"strings"

	"picket/internal/page"
)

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
	if source := f.propagator((*computedStyle).overflows); source != nil {
		for axis, kind := range source.css.overflow {
			if kind != "" {
				overflow[axis] = kind
			}
		}
	}
	if f.host != nil && f.host.css.unscrollable {
		overflow = [2]string{}
	}
	f.page.allowScrolling(overflow, f.scale)
	root.around, root.space, root.absolutes, root.fixtures = f.window, f.page, f.page, f.window
}

// propagator returns the element whose overflow or background is the whole
// window's: the root if it has one, or else the body.
func (f *frame) propagator(has func(*computedStyle) bool) *node {
	html := f.root.firstChild("")
	if html == nil || has(html.css) {
		return html
	}
	body := html.firstChild("body")
	if body == nil || !has(body.css) || html.css.containment != "" || body.css.containment != "" {
		return nil
	}
	return body
}

// firstChild finds a rendered element with the given tag, or with any.
func (n *node) firstChild(tag string) *node {
	for _, child := range n.children {
		if !child.isRun() && (tag == "" || child.style.tag == tag) && child.css.unrendered == page.Undecided {
			return child
		}
	}
	return nil
}

func (l *computedStyle) overflows() bool { return l.overflow != [2]string{} }

func (l *computedStyle) containsPaint() bool {
	return l.canContain() && containsAny(l.containment, "paint", "content", "strict")
}

func (l *computedStyle) containsLayout() bool {
	return l.containsPaint() || l.canContain() && strings.Contains(l.containment, "layout")
}

// containsFixed reports whether fixed descendants are placed in the element, and not in the window.
func (l *computedStyle) containsFixed() bool {
	foretold := containsAny(l.willChange, "transform", "translate", "scale", "rotate", "perspective", "filter", "contain", "offset")
	return l.transformed || l.holdsFixed || l.containsLayout() || foretold
}

// clips reports whether the element cuts off what overflows it.
func (n *node) clips() bool {
	l := n.css
	if n.style.tag == "svg" && !n.parent.css.inSVG {
		return l.overflows()
	}
	if l.inSVG || !l.canContain() || n.style.tag == "img" {
		return false
	}
	if !l.overflows() {
		return l.containsPaint()
	}
	if tag := n.style.tag; tag == "html" || tag == "body" {
		return n != n.frame.propagator((*computedStyle).overflows)
	}
	return true
}

// arrange finds the spaces and the layer of an element whose ancestors have theirs.
func (n *node) arrange() {
	l, outer := n.css, n.parent.placement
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
	if l.clipsToBox {
		n.around = n.around.nest(n, n.box)
	}
	n.space = n.around
	if n.want() == wantScrolling {
		n.space = n.overflowSpace()
	}
	if l.containsFixed() {
		n.absolutes, n.fixtures = n.space, n.space
	} else if l.position != "static" || strings.Contains(l.willChange, "position") {
		n.absolutes = n.space
	}
	n.layer, n.atom = n.layerIn(outer.layer), outer.atom
	if n.layer != outer.layer || n.space != n.around || !n.isPlainBlock() {
		n.atom = n
	}
}

func (n *node) overflowSpace() *space {
	l := n.css
	view := n.paddingBox()
	for axis, kind := range l.overflow {
		if kind == "" && !l.containsPaint() {
			view.Min[axis], view.Max[axis] = everywhere.Min[axis], everywhere.Max[axis]
		}
	}
	inner := n.around.nest(n, view)
	inner.radii = n.radii()
	// The rest of a one-line field shows only after a click.
	if !l.inSVG && !n.inInput() {
		inner.allowScrolling(l.overflow, l.transform.scale())
	}
	if l.ellipsis && n.total[x] > n.opening[x] && !inner.scrolls() && !l.rightToLeft {
		inner.cut = l.em() + n.endPadding*l.transform.scale()[x]
	}
	return inner
}

func (n *node) inInput() bool {
	for n != nil && n.style.tag != "input" {
		n = n.parent
	}
	return n != nil
}

// clipRect is the box of a clip: rect(), whose edges count from the top left corner.
func (n *node) clipRect() box {
	view, scale := n.box, n.css.transform.scale()
	if !n.css.transform.upright() {
		return everywhere
	}
	for i, edge := range []*float64{&view.Min[y], &view.Max[x], &view.Max[y], &view.Min[x]} {
		if axis := 1 - i%2; !math.IsNaN(n.css.clip[i]) {
			*edge = n.box.Min[axis] + n.css.clip[i]*scale[axis]
		}
	}
	return view
}

// coversItself reports whether the padding of an inline's later lines may hide its earlier ones.
func (n *node) coversItself() bool {
	l := n.css
	oneLine := 1.5*l.fontSize + l.padding.Min[y] + l.padding.Max[y] + l.border.Min[y] + l.border.Max[y]
	return l.display == "inline" && l.paints() && n.want() != wantFrame && !(n.box.Height() <= oneLine)
}

func containsAny(value string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(value, word) {
			return true
		}
	}
	return false
}
