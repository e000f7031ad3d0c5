package sight

import (
	"strings"

	"picket/internal/page"
)

// painter is something drawn that might cover text, or lie under it.
type painter struct {
	box      box
	node     *node
	strength float64      // its greatest opacity
	colors   []page.Color // all that it may draw; nil if not known
	isFill   bool         // a background, which is the backdrop of the element's own text
	isText   bool         // all the text of a leaf
	inner    *space       // set if it stands for everything in that space
}

// paint records that n draws in a box of a space.
func (n *node) paint(in *space, p painter) *painter {
	p.node = n
	p.strength *= n.look.faded
	if n.look.scrollDriven {
		p.strength = 1
	}
	if n.look.doubtful {
		p.box, p.colors = p.box.grown(n.look.inkSpread), nil
	}
	if p.strength == 0 || p.box.empty() {
		return &p
	}
	in.painters.add(&p)
	if n.sticky != nil {
		n.sticky.hold(&p)
	}
	return &p
}

// addPainters records what an element draws besides its text.
func (n *node) addPainters() {
	l := n.look
	if l.collapsed && strings.HasPrefix(l.display, "table-column") {
		n.blankTable()
	}
	if l.invisible && !l.scrollDriven || l.display == "contents" {
		return
	}
	if l.paintsAnywhere {
		n.paint(n.around, painter{box: everywhere, strength: 1})
	}
	if n.generatesStrayLines() {
		n.paintDecoration(n.box)
	}
	if l.paintsUnknown || n.want() == wantFrame {
		n.paint(n.around, painter{box: n.box, strength: 1, isFill: true})
	} else if l.fills() && n != n.frame.propagator((*look).fills) {
		n.paint(n.around, painter{box: n.box, strength: l.strength(), colors: l.colors(), isFill: true})
	}
	if l.border.most() > 0 {
		outer := n.box
		if strings.HasPrefix(l.display, "table-") {
			outer = outer.grown(l.border.most() / 2) // collapsed borders straddle the edge
		}
		n.paintFrame(outer, n.paddingBox(), 1)
	}
	scale := max(l.transform.scale()[x], l.transform.scale()[y])
	if l.outlined && l.outlineWidth > 0 {
		inner := n.box.grown(l.outlineOffset * scale)
		n.paintFrame(inner.grown(l.outlineWidth*scale), inner, 1)
	}
	if l.shadows != "" {
		for _, shadow := range splitList(l.shadows) {
			n.paintShadow(shadow, scale)
		}
	}
}

// blankTable allows for a collapsed column, which hides cells without any sign on them.
func (n *node) blankTable() {
	table := n
	for strings.HasPrefix(table.look.display, "table-") {
		table = table.parent.owner
	}
	n.paint(n.around, painter{box: table.box.grown(page.WindowWidth), strength: 1})
}

// paintFrame records the band between two boxes.
func (n *node) paintFrame(outer, inner box, strength float64) {
	l := n.look
	if !l.transform.upright() || l.warped || l.display == "inline" && n.risky {
		n.paint(n.around, painter{box: outer, strength: strength})
		return
	}
	if width := max(inner.lo[x]-outer.lo[x], inner.lo[y]-outer.lo[y], outer.hi[x]-inner.hi[x], outer.hi[y]-inner.hi[y]); width > 4 {
		// A wide band with round corners bulges into the box.
		inner = inner.grown(-0.3 * min(l.radius, n.box.size()[x]/2, n.box.size()[y]/2))
	}
	for _, strip := range outer.frameAround(inner) {
		n.paint(n.around, painter{box: strip, strength: strength})
	}
}

func (n *node) paintShadow(shadow string, scale float64) {
	strength := 1.0
	if colors := colorsIn(shadow); len(colors) == 1 {
		strength = colors[0].A
	}
	lengths := lengthsIn(shadow)
	if len(lengths) != 4 {
		n.paint(n.around, painter{box: everywhere, strength: strength})
		return
	}
	offset, width := point{lengths[0] * scale, lengths[1] * scale}, (lengths[2]+lengths[3])*scale
	switch {
	case !n.look.transform.upright():
		n.paint(n.around, painter{box: n.box.grown(spread(shadow) * scale), strength: strength})
	case strings.HasSuffix(shadow, "inset"):
		n.paintFrame(n.box, n.paddingBox().moved(offset).grown(-width).within(n.box), strength)
	default:
		outer := n.box.moved(offset).grown(width)
		for _, strip := range everywhere.frameAround(n.box) {
			n.paint(n.around, painter{box: strip.within(outer), strength: strength})
		}
	}
}

// paintLines records a run's ink.
func (n *node) paintLines() {
	l := n.look
	reach, strength := spread(l.textShadow), l.ink.A
	if reach > 0 || l.doubtful {
		strength = 1
	}
	for _, line := range n.lines {
		n.paint(n.space, painter{box: line.grown(reach), strength: strength})
	}
}
