package sight

import "math"

// layer is a group of boxes that are painted together: a stacking context, or a
// positioned element that is none.
type layer struct {
	parent *layer // the stacking context that orders it
	depth  int
	z      float64
	turn   int // breaks ties: its element's place in the source, or zero if that does not decide
	stacks bool
	unsure bool // it may not be a layer at all
}

// flowZ orders a stacking context's own contents: over negative z-indexes and under the rest.
const flowZ = -0.5

// topLayerZ is above any z-index.
const topLayerZ = 1e12

// nest adds a layer to the stacking context that l is or is in.
func (l *layer) nest(inner layer) *layer {
	context := l
	if !l.stacks {
		context = l.parent
	}
	inner.parent, inner.depth = context, context.depth+1
	return &inner
}

// numberTurns numbers boxes as they come in the source. The order property changes the
// order of painting, so all that is in a container that uses it shares the container's turn.
func numberTurns(boxed []*node) {
	for _, n := range boxed {
		if n.css.reordered {
			n.container().reorders = true
		}
	}
	for i, n := range boxed {
		if n.turn = i + 1; n.parent.reorders {
			n.turn, n.reorders = n.parent.turn, true
		}
	}
}

func (n *node) layerIn(outer *layer) *layer {
	l := n.css
	positioned := l.position != "static"
	ordered := !math.IsNaN(l.zIndex) && (positioned || n.isFlexOrGridItem())
	switch {
	case n.parent == n.frame.root:
		return outer
	case n.style.pseudo == "::backdrop":
		return outer.nest(layer{z: topLayerZ, stacks: true, unsure: true})
	case l.topLayer:
		return outer.nest(layer{z: topLayerZ, stacks: true})
	case ordered:
		return outer.nest(layer{z: l.zIndex, turn: n.turn, stacks: true})
	case l.position == "fixed" || l.position == "sticky" || l.opacity < 1 || l.transformed || l.isolated || l.containsLayout():
		return outer.nest(layer{turn: n.turn, stacks: true})
	case l.mayStack:
		return outer.nest(layer{stacks: true, unsure: true})
	case positioned:
		return outer.nest(layer{turn: n.turn})
	}
	return outer
}

// container returns the nearest ancestor that is laid out.
func (n *node) container() *node {
	parent := n.parent
	for parent.css.display == "contents" {
		parent = parent.parent
	}
	return parent
}

func (n *node) isFlexOrGridItem() bool {
	return containsAny(n.container().css.display, "flex", "grid")
}

// isPlainBlock reports whether an element's background is painted in the first
// phase of its layer, before any text.
func (n *node) isPlainBlock() bool {
	l := n.css
	return (l.display == "block" || l.display == "list-item") && !l.floats && !l.paintsUnknown && !isWidget(n.style.tag) && !n.isFlexOrGridItem()
}

// paintedAfter reports whether n's text is surely painted after p.
func (n *node) paintedAfter(p *painter) bool {
	return n.layer.above(p.node.layer) || p.isFill && p.node.atom != p.node && n.within(p.node.atom)
}

// above reports whether all of l is surely painted after all of other.
func (l *layer) above(other *layer) bool {
	flow := &layer{z: flowZ}
	mine, theirs := flow, flow
	unsure := false
	for l != other {
		if l.depth >= other.depth {
			mine, unsure, l = l, unsure || l.unsure, l.parent
		} else {
			theirs, unsure, other = other, unsure || other.unsure, other.parent
		}
	}
	later := mine.z == theirs.z && theirs.turn > 0 && mine.turn > theirs.turn
	return !unsure && (mine.z > theirs.z || later)
}

// inside reports whether l is outer, or is ordered within it.
func (l *layer) inside(outer *layer) bool {
	for l.depth > outer.depth {
		l = l.parent
	}
	return l == outer
}
