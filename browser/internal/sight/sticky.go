package sight

import (
	"cmp"
	"context"
	"math"
	"strings"

	"picket/internal/devtools"
)

// sticky is where a painter stays while its container scrolls past.
type sticky struct {
	bar       *node // the sticky element that the painter is in
	held      box   // in the coordinates of the space's view
	container box
}

// hold records where a painter inside the sticky element n is once n is stuck.
func (n *node) hold(p *painter) {
	scroller := n.around.scroller()
	container := n.parent.owner
	for strings.HasPrefix(container.css.display, "table-") && container.css.display != "table-cell" {
		container = container.parent.owner
	}
	swept, view, inset := container.box, scroller.view, n.css.inset
	if container == scroller.owner || container.parent == n.frame.root {
		swept = everywhere
	}
	scroller.pinsColumns = scroller.pinsColumns || !math.IsNaN(inset.Min[x]) || !math.IsNaN(inset.Max[x])
	drawn := p.box
	for s := p.node.space; s != nil && s != n.around; s = s.parent {
		if s.owner != p.node {
			drawn = drawn.Intersect(s.view)
		}
	}
	for axis := range view.Min {
		// The end of its container pushes it out of the view, over all that lies between.
		if held := drawn; !math.IsNaN(inset.Min[axis]) && !drawn.Empty() {
			held.Min[axis], held.Max[axis] = view.Min[axis], view.Min[axis]+inset.Min[axis]+drawn.Max[axis]-n.box.Min[axis]
			scroller.addSticky(sticky{n, held, swept})
		}
		if held := drawn; !math.IsNaN(inset.Max[axis]) && !drawn.Empty() {
			held.Min[axis], held.Max[axis] = view.Max[axis]-inset.Max[axis]-n.box.Max[axis]+drawn.Min[axis], view.Max[axis]
			scroller.addSticky(sticky{n, held, swept})
		}
	}
}

// outerSticky returns the sticky element that carries the sticky element n along, or nil.
func (n *node) outerSticky() *node {
	if n.css.topLayer {
		return nil
	}
	return n.parent.sticky
}

// scrollEnd is one end of a scroller along one axis.
type scrollEnd struct {
	scroller *space
	by       point // how far it is to there
}

// restingEnd is the end towards which scrolling returns a sticky element to its own place, if there is just one.
func (n *node) restingEnd() scrollEnd {
	end := scrollEnd{scroller: n.around.scroller()}
	for axis := range end.by {
		switch atStart, atEnd := !math.IsNaN(n.css.inset.Min[axis]), !math.IsNaN(n.css.inset.Max[axis]); {
		case atStart && !atEnd:
			end.by[axis] = -end.scroller.back[axis]
		case atEnd && !atStart:
			end.by[axis] = end.scroller.ahead[axis]
		}
	}
	return end
}

// measureStuck finds how far scrolling has carried each sticky element from its own place.
func (f *frame) measureStuck(ctx context.Context, boxed []*node) error {
	const mostEnds = 8
	bars := map[scrollEnd][]*node{}
	for _, n := range boxed {
		if n.sticky != n || n.style.pseudo != "" || n.css.transform != identity {
			continue
		}
		if end := n.restingEnd(); end.by != (point{}) && (bars[end] != nil || len(bars) < mostEnds) {
			bars[end] = append(bars[end], n)
		}
	}
	for end, stuck := range bars {
		owner := end.scroller.owner
		scrollTo := func(to point) *devtools.Call {
			return f.script.start("scroll", []map[string]any{{"node": owner.number, "left": to[x], "top": to[y]}})
		}
		requests := make([]int, len(stuck))
		for i, n := range stuck {
			requests[i] = 4*n.number + wantBox
		}
		there, boxes, back := scrollTo(owner.offset.Plus(end.by)), f.script.start("elements", requests), scrollTo(owner.offset)
		measured, err := numbersOf(ctx, boxes)
		if err = cmp.Or(err, there.Value(ctx, nil), back.Value(ctx, nil)); err != nil {
			return err
		}
		for _, n := range stuck {
			n.stuckBy = n.box.Min.Minus(f.place(measured.box()).Min.Plus(end.by))
		}
	}
	return nil
}

// passes reports whether a painter in a space lies over a box of text only because it is stuck there for now.
func (p *painter) passes(text *node, b box, in *space) bool {
	bar := p.node.sticky
	if bar == nil || bar.stuckBy == (point{}) || bar.around.scroller() != in.scroller() || !text.scrollsWith(in.scroller()) {
		return false
	}
	return !p.box.MovedBack(bar.stuckBy).Overlaps(b)
}

// scrollsWith reports whether n is in a scroller, and does not stick to its view.
func (n *node) scrollsWith(scroller *space) bool {
	for bar := n.sticky; bar != nil; bar = bar.outerSticky() {
		if bar.around.scroller() == scroller {
			return false
		}
	}
	in := n.space
	for in != nil && in != scroller {
		in = in.parent
	}
	return in != nil
}

// addSticky merges the painters of one sticky element, of which there may be thousands. While
// there are few, it keeps apart those that leave much room between them, as a bar and its open menu do.
func (s *space) addSticky(next sticky) {
	const few, snug = 32, 1.2
	var best *sticky
	leastGrowth := math.Inf(1)
	for i := len(s.stickies) - 1; i >= max(0, len(s.stickies)-few); i-- {
		known := &s.stickies[i]
		if known.bar != next.bar {
			continue
		}
		both := surface(bounds(known.held, next.held))
		fits := len(s.stickies) >= few && known.held.Grown(bandHeight).Overlaps(next.held) || both <= snug*surface(known.held)
		if growth := both - surface(known.held); fits && growth < leastGrowth {
			best, leastGrowth = known, growth
		}
	}
	if best == nil {
		s.stickies = append(s.stickies, next)
	} else {
		best.held = bounds(best.held, next.held)
	}
}
