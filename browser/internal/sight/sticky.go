package sight

import (
	"math"
	"strings"
)

// sticky is where a painter stays while its container scrolls past.
type sticky struct {
	*painter
	held      box // in the coordinates of the space's view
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
	for s := p.node.space; s != nil && s != n.around && p.node != s.owner; s = s.parent {
		drawn = drawn.Intersect(s.view)
	}
	for axis := range view.Min {
		// The end of its container pushes it out of the view, over all that lies between.
		if held := drawn; !math.IsNaN(inset.Min[axis]) && !drawn.Empty() {
			held.Min[axis], held.Max[axis] = view.Min[axis], view.Min[axis]+inset.Min[axis]+drawn.Max[axis]-n.box.Min[axis]
			scroller.addSticky(sticky{p, held, swept})
		}
		if held := drawn; !math.IsNaN(inset.Max[axis]) && !drawn.Empty() {
			held.Min[axis], held.Max[axis] = view.Max[axis]-inset.Max[axis]-n.box.Max[axis]+drawn.Min[axis], view.Max[axis]
			scroller.addSticky(sticky{p, held, swept})
		}
	}
}

// addSticky merges the painters of one sticky element, of which there may be thousands.
func (s *space) addSticky(next sticky) {
	for i := len(s.stickies) - 1; i >= 0 && s.stickies[i].node.sticky == next.node.sticky; i-- {
		if last := &s.stickies[i]; last.held.Grown(bandHeight).Overlaps(next.held) {
			last.held = bounds(last.held, next.held)
			return
		}
	}
	s.stickies = append(s.stickies, next)
}
