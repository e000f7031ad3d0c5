package sight

import (
	"slices"

	"picket/internal/page"
)

const (
	// bearableOpacity is how much unknown paint, summed as opacity, well-contrasted text can bear.
	bearableOpacity = 0.4
	// densestVeil is the opacity up to which one plain fill over text is judged by its colour.
	densestVeil = 0.7
	// mostPainters bounds the work for one box, on a page built to make it slow.
	mostPainters = 5000
)

// leastView is the smallest opening, in ems, through which one can read by scrolling.
var leastView = point{3, 1}

// cover is what other elements paint where some text is.
type cover struct {
	text   *node // a run, or a text block that stands for all of its runs
	opaque *node // the nearest opaque background behind the text, if any

	unknownPaint float64      // the summed opacity of paint of unknown colour or order
	under        []page.Color // known colours that lie below the text
	rough        bool         // one of those only bounds a picture or a gradient
	tinted       bool         // one of those is translucent
	veil         *veil
	stuck        bool // the cover moves with the text, so no scrolling helps
	underBar     bool // a sticky bar lies over the text until it is scrolled
	examined     int
}

// veil is one plain, translucent fill, such as dims a page round a dialog.
type veil struct {
	color page.Color
	onTop bool // it is surely painted after the text
}

func (p *painter) isVeil() bool {
	return p.isFill && len(p.colors) == 1 && p.node.css.image == "" && p.strength > bearableOpacity && p.strength <= densestVeil
}

// spares reports whether ink stays plainly legible, wherever the veil may lie.
func (v veil) spares(o outcome, fontSize float64) bool {
	veiled := v.color.Over(o.behind)
	least := min(page.Contrast(o.ink, o.behind), page.Contrast(v.color.Over(o.ink), veiled))
	if !v.onTop {
		least = min(least, page.Contrast(o.ink, veiled))
	}
	return o.behind.A == 1 && least >= roughMargin*page.NeededContrast(fontSize)
}

func (c *cover) clear() bool { return c.unknownPaint <= bearableOpacity }

// coverOf returns the least cover of a box at any of the places to which it can be scrolled.
func coverOf(text *node, b box) cover {
	opaque := opaqueBackgroundOf(text, b)
	var c cover
	for _, anchor := range anchors {
		c = cover{text: text, opaque: opaque}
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
		b = b.MovedBack(s.scrollFor(b, anchor))
		moved = moved || s.scrolls()
		if !c.fits(b, s) {
			c.unknownPaint = 1
			return
		}
		b = b.Intersect(s.view)
		if s.scrollFor(resting, anchor) == (point{}) && !c.underBar {
			continue // its sticky boxes stay where they were measured
		}
		for _, held := range s.stickies {
			if held.held.Overlaps(b) && held.container.Overlaps(resting) && !c.text.within(held.bar) && !held.bar.hiddenBy(c) {
				c.unknownPaint = 1
				return
			}
		}
	}
}

// fits reports whether b can be read in the view, by scrolling along it if it is long.
func (c *cover) fits(b box, s *space) bool {
	for axis := range b.Min {
		roomy := s.back[axis]+s.ahead[axis] > 0 && s.view.Size()[axis] >= leastView[axis]*c.text.css.em()
		if !s.view.HoldsAlong(axis, b) && !roomy && !c.grazes(b, s, axis) {
			return false
		}
	}
	return true
}

// grazes reports whether b is a word that loses only a little at its side.
func (c *cover) grazes(b box, s *space, axis int) bool {
	return axis == x && c.text.words != nil && b.Intersect(s.view).Width() >= mostOfAWord*b.Width()
}

func (c *cover) gatherIn(s *space, b box, except *space) {
	for p := range s.painters.near(b) {
		if c.examined++; c.examined > mostPainters {
			c.unknownPaint = 1
		}
		if !c.clear() {
			return
		}
		switch {
		case !p.box.Overlaps(b):
		case p.passes(c.text, b, s):
			c.underBar = true
		case p.inner == nil:
			c.add(p)
		case p.inner != except:
			c.gatherIn(p.inner, b.Intersect(p.box), nil)
		}
	}
}

func (c *cover) add(p *painter) {
	// An ancestor of both fades them after one is painted on the other, so its opacity
	// lets nothing show through. This is the least that it can be.
	shared := max(p.node.css.faded, c.text.css.faded)
	switch {
	case p.node == c.text && p.node.isRun(), p.isText && p.node == c.text.owner:
	case p.isFill && c.text.sitsOn(p.node):
	case p.node.hiddenBy(c):
	case p.colors != nil && c.text.paintedAfter(p) && !c.tinted:
		// Colours that show through each other can add up to any other.
		c.rough = c.rough || p.node.css.image != ""
		c.tinted = slices.ContainsFunc(p.colors, func(color page.Color) bool { return color.A > 0 && color.A*p.node.css.faded < 1 })
		for _, color := range p.colors {
			c.under = append(c.under, color.Faded(p.node.css.faded))
		}
	case shared == 1 && c.veil == nil && p.isVeil():
		c.veil = &veil{p.colors[0].Faded(p.node.css.faded), p.node.layer.above(c.text.layer)}
	default:
		// A thin rule hides only its share of a letter.
		em, size := min(c.text.css.em(), 16), p.box.Size()
		c.unknownPaint += p.strength / shared * min(1, size[x]/em, 2*size[y]/em)
	}
}

// hiddenBy reports whether the text's own opaque background lies over what n paints.
func (n *node) hiddenBy(c *cover) bool {
	return c.opaque != nil && !n.layer.inside(c.opaque.layer) && c.opaque.layer.above(n.layer)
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
	if element.css.display == "inline" && element.want() != wantFrame {
		return n.owner == element
	}
	return n.within(element)
}
