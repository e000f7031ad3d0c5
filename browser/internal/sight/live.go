package sight

import (
	"iter"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// Live is a finished measurement whose nodes are still tied to the page's.
type Live struct {
	Document *page.Document
	s        *measurement
}

// LiveFrame is one frame of a Live. Its nodes are numbered as in the list that
// the method walked of Collector returns.
type LiveFrame struct {
	*devtools.Frame
	Collector, Document proto.RuntimeRemoteObjectID

	f *frame
}

// Frames returns the frames that were read and are drawn, parents first.
func (l *Live) Frames() []LiveFrame {
	var frames []LiveFrame
	for _, f := range l.s.frames {
		if f.root.css.unrendered == page.Undecided {
			frames = append(frames, LiveFrame{f.script.Frame, f.script.collector, f.script.document, f})
		}
	}
	return frames
}

// Element returns the element with a number, or nil.
func (f LiveFrame) Element(number int) *page.Node {
	if number < 0 || number >= len(f.f.nodes) {
		return nil
	}
	return f.f.nodes[number].made
}

// Elements yields every element with its number.
func (f LiveFrame) Elements() iter.Seq2[int, *page.Node] {
	return func(yield func(int, *page.Node) bool) {
		for number, n := range f.f.nodes {
			if n.made != nil && !yield(number, n.made) {
				return
			}
		}
	}
}

// Presence says how much a person can tell of an element, apart from its text.
type Presence uint8

// The presences, from least to most.
const (
	Absent      Presence = iota // it has no box that a pointer could reach
	Transparent                 // it has one, but is faded out
	Blank                       // it has one, and paints nothing
	Painted
)

// Presence returns the greatest presence of an element and of what is in it.
func (f LiveFrame) Presence(number int) Presence {
	const mostNodes = 200
	element := f.f.nodes[number]
	most, pending := Absent, []*node{element}
	for i := 0; i < len(pending) && i < mostNodes && most < Painted; i++ {
		if n := pending[i]; !n.isRun() && n.css != nil && n.css.unrendered == page.Undecided {
			most = max(most, n.presence(element))
			pending = append(pending, n.children...)
		}
	}
	return most
}

func (n *node) presence(whole *node) Presence {
	const smallest, leastOpacity = 4, 0.1
	switch {
	case n.css.invisible || n.owner != n || n.around == nil || min(n.box.Width(), n.box.Height()) < smallest:
		return Absent
	case n.around.reach(n.box).none() || n.isCovered(whole):
		return Absent
	case n.css.faded < leastOpacity:
		return Transparent
	case n.css.paints() || n.css.inSVG || n.mayMove() || n.style.tag == "svg" || n.style.tag == "video" || n.style.tag == "select":
		return Painted
	}
	return Blank
}

// isCovered reports whether an opaque box outside whole lies over all of n, however it is scrolled.
func (n *node) isCovered(whole *node) bool {
	const opaque = 0.95
	b := n.box
	for s := n.around; s != nil; s = s.parent {
		for p := range s.painters.near(b) {
			if p.isFill && p.strength >= opaque && p.node.css.fills() && p.node.sticky == nil && p.box.Holds(b) &&
				p.node.frame == n.frame && p.node.layer.above(n.layer) && !p.node.within(whole) && !n.within(p.node) {
				return true
			}
		}
		if b = b.Intersect(s.view); s.scrolls() {
			b = s.view
		}
	}
	return false
}
