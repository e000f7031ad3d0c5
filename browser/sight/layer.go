package sight

import "math"

// layer is a group of boxes that are painted together: a stacking context, or a
// positioned element that is none.
type layer struct {
	parent *layer // the stacking context that orders it
	depth  int
	z      float64
	stacks bool
	unsure bool // it may not be a layer at all
}

// flowZ orders a stacking context's own contents: over negative z-indexes and under the rest.
const flowZ = -0.5

// topLayerZ is above any z-index.
const topLayerZ = 1e12

func (l *layer) nest(z float64, stacks, unsure bool) *layer {
	context := l
	if !l.stacks {
		context = l.parent
	}
	return &layer{parent: context, depth: context.depth + 1, z: z, stacks: stacks, unsure: unsure}
}

func (n *node) layerIn(outer *layer) *layer {
	l := n.look
	positioned := l.position != "static"
	ordered := !math.IsNaN(l.zIndex) && (positioned || n.isFlexOrGridItem())
	switch {
	case n.parent == n.frame.root:
		return outer
	case n.style.pseudo == "::backdrop":
		return outer.nest(topLayerZ-1, true, false)
	case l.topLayer:
		return outer.nest(topLayerZ, true, false)
	case ordered:
		return outer.nest(l.zIndex, true, false)
	case l.position == "fixed" || l.position == "sticky" || l.opacity < 1 || l.transformed || l.isolated || l.containsLayout():
		return outer.nest(0, true, false)
	case l.mayStack:
		return outer.nest(0, true, true)
	case positioned:
		return outer.nest(0, false, false)
	}
	return outer
}

func (n *node) isFlexOrGridItem() bool {
	parent := n.parent
	for parent.look.display == "contents" {
		parent = parent.parent
	}
	return containsAny(parent.look.display, "flex", "grid")
}

// above reports whether all of l is surely painted after all of other. Ties are
// not broken, since more than the order of the source decides them.
func (l *layer) above(other *layer) bool {
	mine, theirs := flowZ, flowZ
	unsure := false
	for l != other {
		if l.depth >= other.depth {
			mine, unsure, l = l.z, unsure || l.unsure, l.parent
		} else {
			theirs, unsure, other = other.z, unsure || other.unsure, other.parent
		}
	}
	return mine > theirs && !unsure && !l.unsure
}

// inside reports whether l is outer, or is ordered within it.
func (l *layer) inside(outer *layer) bool {
	for l.depth > outer.depth {
		l = l.parent
	}
	return l == outer
}
