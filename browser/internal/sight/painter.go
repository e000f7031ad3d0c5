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
	isText   bool         // all the text of a text block
	inner    *space       // set if it stands for everything in that space
}

// paint records that n draws in a box of a space.
func (n *node) paint(in *space, p painter) *painter {
	p.node = n
	p.strength *= n.css.faded
	if n.css.scrollDriven {
		p.strength = 1
	}
	if n.css.doubtful {
		p.box, p.colors = p.box.Grown(n.css.inkSpread), nil
	}
	if p.strength == 0 || p.box.Empty() {
		return &p
	}
	in.painters.add(&p)
	for bar := n.sticky; bar != nil; bar = bar.outerSticky() {
		bar.hold(&p)
	}
	return &p
}

// addPainters records what an element draws besides its text.
func (n *node) addPainters() {
	l := n.css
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
	} else if l.fills() && n != n.frame.propagator((*computedStyle).fills) {
		n.paint(n.around, painter{box: n.box, strength: l.strength(), colors: l.colors(), isFill: true})
	}
	if l.border.most() > 0 {
		outer := n.box
		if strings.HasPrefix(l.display, "table-") {
			outer = outer.Grown(l.border.most() / 2) // collapsed borders straddle the edge
		}
		n.paintFrame(outer, n.paddingBox(), 1)
	}
	scale := max(l.transform.scale()[x], l.transform.scale()[y])
	if l.outlined && l.outlineWidth > 0 {
		inner := n.box.Grown(l.outlineOffset * scale)
		n.paintFrame(inner.Grown(l.outlineWidth*scale), inner, 1)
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
	for strings.HasPrefix(table.css.display, "table-") {
		table = table.parent.owner
	}
	n.paint(n.around, painter{box: table.box.Grown(page.WindowWidth), strength: 1})
}

// paintFrame records the band between two boxes.
func (n *node) paintFrame(outer, inner box, strength float64) {
	l := n.css
	if !l.transform.upright() || l.warped || l.display == "inline" && n.risky {
		n.paint(n.around, painter{box: outer, strength: strength})
		return
	}
	if width := max(inner.Min[x]-outer.Min[x], inner.Min[y]-outer.Min[y], outer.Max[x]-inner.Max[x], outer.Max[y]-inner.Max[y]); width > 4 {
		// A wide band with round corners bulges into the box.
		inner = withoutCorners(inner, n.radii())
	}
	for _, strip := range stripsBetween(outer, inner) {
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
	case !n.css.transform.upright():
		n.paint(n.around, painter{box: n.box.Grown(spread(shadow) * scale), strength: strength})
	case strings.HasSuffix(shadow, "inset"):
		n.paintFrame(n.box, n.paddingBox().Moved(offset).Grown(-width).Intersect(n.box), strength)
	default:
		// A blur is half gone at the shadow's edge, and five sixths gone half its radius further out.
		blur := lengths[2] * scale
		for _, band := range [3]struct{ inwards, share float64 }{{blur, 0.5}, {blur / 2, 0.34}, {0, 0.16}} {
			outer := n.box.Moved(offset).Grown(width - band.inwards)
			for _, strip := range stripsBetween(everywhere, n.box) {
				n.paint(n.around, painter{box: strip.Intersect(outer), strength: strength * band.share})
			}
		}
	}
}

// paintLines records a run's ink.
func (n *node) paintLines() {
	l := n.css
	reach, strength := spread(l.textShadow), l.ink.A
	if reach > 0 || l.doubtful {
		strength = 1
	}
	for _, line := range n.lines {
		n.paint(n.space, painter{box: line.Grown(reach), strength: strength})
	}
}
