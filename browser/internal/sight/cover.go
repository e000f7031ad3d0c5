package sight

import (
	"slices"

	"picket/internal/page"
)

const (
	// thinVeil is how much unknown paint, summed as opacity, well-contrasted text can bear.
	thinVeil = 0.3
	// mostPainters bounds the work for one box, on a page built to make it slow.
	mostPainters = 5000
)

// leastView is the smallest opening, in ems, through which one can read by scrolling.
var leastView = point{3, 1}

// cover is what other elements paint where some text is.
type cover struct {
	text   *node // a run, or a leaf that stands for all of its runs
	shield *node // the nearest opaque background behind the text, if any

	veil     float64      // the summed opacity of paint of unknown colour or order
	under    []page.Color // known colours that lie below the text
	rough    bool         // one of those only bounds a picture or a gradient
	tinted   bool         // one of those is translucent
	stuck    bool         // the cover moves with the text, so no scrolling helps
	examined int
}

func (c *cover) clear() bool { return c.veil <= thinVeil }

// coverOf returns the least cover of a box at any of the places to which it can be scrolled.
func coverOf(text *node, b box) cover {
	shield := shieldOf(text, b)
	var c cover
	for _, anchor := range anchors {
		c = cover{text: text, shield: shield}
		c.gather(b, anchor)
		if c.clear() || c.stuck {
			break
		}
	}
	return c
}

// gather scrolls b into each space's view in turn, from the inside out.
func (c *cover) gather(b box, anchor float64) {
	var from *space
	moved := false
	for s := c.text.space; s != nil; from, s = s, s.parent {
		c.gatherIn(s, b, from)
		if !c.clear() && !moved {
			c.stuck = true
			return
		}
		resting := b
		b = b.movedBack(s.scrollFor(b, anchor))
		moved = moved || s.scrolls()
		if !c.fits(b, s) {
			c.veil = 1
			return
		}
		b = b.within(s.view)
		for _, held := range s.stickies {
			if held.held.overlaps(b) && held.container.overlaps(resting) && !c.text.within(held.node.sticky) && !held.node.sticky.hiddenBy(c) {
				c.veil = 1
				return
			}
		}
	}
}

// fits reports whether b can be read in the view, by scrolling along it if it is long.
func (c *cover) fits(b box, s *space) bool {
	for axis := range b.lo {
		roomy := s.back[axis]+s.ahead[axis] > 0 && s.view.size()[axis] >= leastView[axis]*c.text.look.em()
		if !s.view.holdsAlong(axis, b) && !roomy && !c.grazes(b, s, axis) {
			return false
		}
	}
	return true
}

// grazes reports whether b is a word that loses only a little at its side.
func (c *cover) grazes(b box, s *space, axis int) bool {
	return axis == x && c.text.words != nil && b.within(s.view).size()[x] >= mostOfAWord*b.size()[x]
}

func (c *cover) gatherIn(s *space, b box, except *space) {
	for p := range s.painters.near(b) {
		if c.examined++; c.examined > mostPainters {
			c.veil = 1
		}
		if !c.clear() {
			return
		}
		switch {
		case !p.box.overlaps(b):
		case p.inner == nil:
			c.add(p)
		case p.inner != except:
			c.gatherIn(p.inner, b.within(p.box), nil)
		}
	}
}

func (c *cover) add(p *painter) {
	switch {
	case p.node == c.text && p.node.isRun(), p.isText && p.node == c.text.owner:
	case p.isFill && c.text.sitsOn(p.node):
	case p.node.hiddenBy(c):
	case p.colors != nil && c.text.paintedAfter(p) && !c.tinted:
		// Colours that show through each other can add up to any other.
		c.rough = c.rough || p.node.look.image != ""
		c.tinted = slices.ContainsFunc(p.colors, func(color page.Color) bool { return color.A > 0 && color.A*p.node.look.faded < 1 })
		for _, color := range p.colors {
			c.under = append(c.under, color.Faded(p.node.look.faded))
		}
	default:
		// A thin rule hides only its share of a letter.
		em, size := min(c.text.look.em(), 16), p.box.size()
		c.veil += p.strength * min(1, size[x]/em, 2*size[y]/em)
	}
}

// hiddenBy reports whether the text's own opaque background lies over what n paints.
func (n *node) hiddenBy(c *cover) bool {
	return c.shield != nil && !n.layer.inside(c.shield.layer) && c.shield.layer.above(n.layer)
}

// within reports whether n is outer or one of its descendants.
func (n *node) within(outer *node) bool {
	for n != nil && n != outer {
		n = n.parent
	}
	return n != nil
}

// sitsOn reports whether an element's background is surely painted before n's
// text. An inline's may be painted after that of a block inside it.
func (n *node) sitsOn(element *node) bool {
	if element.look.display == "inline" && element.want() != wantFrame {
		return n.owner == element
	}
	return n.within(element)
}
