package sight

import (
	"cmp"
	"context"
	"slices"
)

// A menu or a dialog may lie over hundreds of words. Where it is at each view
// is cheaper to measure than to photograph, so those words are left out of the screenshots.

const (
	mostOccluders = 16
	// leastOccluder is an area in square pixels.
	leastOccluder = 10_000
	// occludedShare is how much of a word must be covered for it not to be worth a look.
	occludedShare = 0.6
)

// occluder is a large, opaque background.
type occluder struct {
	*node
	area   box     // what it surely paints
	bounds []*node // the element, and those that clip it
}

// noteOccluder records an element of the top frame whose background hides all that is under it.
func (s *measurement) noteOccluder(n *node) {
	l := n.css
	opaque := l.color.A == 1 && l.faded == 1 && !l.mayLeaveBare(n.style) && !l.invisible && !l.doubtful && !l.scrollDriven
	if !opaque || n.frame.host != nil || n.layer == n.frame.root.layer || n.style.pseudo != "" || l.inColumns || l.inSVG || !l.canContain() {
		return
	}
	o := occluder{n, withoutCorners(n.paddingBox(), n.radii()), []*node{n}}
	for in := n.around; in.owner != n.frame.root; in = in.parent {
		o.area, o.bounds = o.area.Intersect(withoutCorners(in.view, in.radii)), append(o.bounds, in.owner)
	}
	if !o.area.Empty() && surface(o.area) >= leastOccluder {
		s.occluders = append(s.occluders, o)
		slices.SortStableFunc(s.occluders, func(a, b occluder) int { return cmp.Compare(surface(b.area), surface(a.area)) })
		s.occluders = s.occluders[:min(len(s.occluders), mostOccluders)]
	}
}

func (o occluder) liesOver(run *node) bool {
	return run.frame == o.frame && !run.layer.inside(o.layer) && o.layer.above(run.layer)
}

// occludersNow returns those that may lie over some targets, each moved to where it is in the window now.
func (c *pixelCheck) occludersNow(ctx context.Context, targets []target) ([]occluder, error) {
	var candidates, found []occluder
	var requests []int
	for _, o := range c.occluders {
		if slices.ContainsFunc(targets, func(t target) bool { return o.liesOver(t.run) }) {
			candidates = append(candidates, o)
			for _, n := range o.bounds {
				requests = append(requests, 4*n.number+wantBox)
			}
		}
	}
	if requests == nil {
		return nil, nil
	}
	measured, err := c.top().script.measure(ctx, "elements", requests)
	if err != nil {
		return nil, err
	}
	for _, o := range candidates {
		// Its area is known only while it and all that clips it have moved as one.
		shift, asOne := measured.box().Min.Minus(o.box.Min), true
		for _, clip := range o.bounds[1:] {
			asOne = measured.box().Holds(clip.box.Moved(shift)) && asOne
		}
		if o.area = o.area.Moved(shift); asOne {
			found = append(found, o)
		}
	}
	return found, nil
}

func (t target) isOccluded(occluders []occluder) bool {
	b := core(t.run.css, bounds(t.now...))
	return len(t.now) == 1 && slices.ContainsFunc(occluders, func(o occluder) bool {
		return o.area.Overlaps(b) && surface(b.Intersect(o.area)) >= occludedShare*surface(b) && o.liesOver(t.run)
	})
}
