package layout

import (
	"cmp"

	"picket/internal/static/style"
)

// stage is a step in painting one stacking context.
type stage uint8

const (
	ownBackground stage = iota
	sunkenBoxes
	blockBackgrounds
	content
	raisedBoxes
	outlines
)

// depth is a place in the order of painting.
type depth struct {
	stack *stack
	stage stage
	order int32
	z     int
}

// stack is a box that is painted as a whole, at a depth of its own.
type stack struct {
	depth
	level int
	// isolated is false for a positioned box with no z-index, whose positioned
	// descendants are ordered among its siblings.
	isolated bool
}

func (s *stack) nesting() int {
	if s == nil {
		return 0
	}
	return s.level
}

// above reports whether d is painted after other.
func (d depth) above(other depth) bool {
	for d.stack != other.stack {
		if d.stack.nesting() >= other.stack.nesting() {
			d = d.stack.depth
		} else {
			other = other.stack.depth
		}
	}
	return cmp.Or(cmp.Compare(d.stage, other.stage), cmp.Compare(d.z, other.z), cmp.Compare(d.order, other.order)) > 0
}

// stackUp returns the depth of b's background, and opens a stack if b makes one.
func (j *judge) stackUp(b *Box, in *setting) depth {
	s := b.Style
	hasLevel := s.ZIndex.Set && (s.Position != style.Static || s.IsItem)
	isolated := hasLevel || s.Stacks()
	if !isolated && s.Position == style.Static {
		if in.atomic = in.atomic || s.IsItem || b.sitsInLine() && !b.isInline() && s.Display.Flow != style.TableCell; in.atomic || b.isInline() {
			return depth{stack: in.stack, stage: content, order: j.order}
		}
		return depth{stack: in.stack, stage: blockBackgrounds, order: j.order}
	}
	parent := in.stack
	for parent != nil && !parent.isolated {
		parent = parent.stack
	}
	opened := &stack{depth: depth{stack: parent, stage: raisedBoxes, order: j.order}, level: parent.nesting() + 1, isolated: isolated}
	if hasLevel {
		opened.z = s.ZIndex.Z
	}
	if opened.z < 0 {
		opened.stage, in.sunken, in.group = sunkenBoxes, true, b
	}
	in.stack, in.atomic = opened, false
	return depth{stack: opened, stage: ownBackground}
}
