package quarantine

import (
	"strings"

	"picket/internal/fold"
	"picket/page"
)

// seenCopier copies the part of a tree that a person can see.
type seenCopier struct {
	// smuggled is what code points that draw nothing spelled, by the element that held them.
	smuggled []smuggledText
	// targets are the copies whose attributes have yet to be screened.
	targets []*page.Node
	slab    []page.Node
}

type smuggledText struct {
	holder *page.Node
	text   []byte
}

// element returns the seen copy of n, and whether it shows any text or image.
func (c *seenCopier) element(n, holder *page.Node) (seen *page.Node, shows bool) {
	if n.Style.Display == page.Block {
		holder = n
	}
	seen = c.clone(n)
	seen.Children = make([]*page.Node, 0, len(n.Children))
	shows = n.Tag == "img"
	for _, child := range n.Children {
		switch {
		case child.Kind == page.Text && child.Sight == page.Seen:
			seen.Children = c.appendRuns(seen.Children, child, holder)
			shows = shows || !isBlank(child.Text)
		case child.Kind == page.Element && isDrawn(child):
			copied, childShows := c.element(child, holder)
			seen.Children = append(seen.Children, copied)
			shows = shows || childShows
		}
	}
	if hasTargets(seen) {
		if shows {
			c.targets = append(c.targets, seen)
		} else {
			seen.Attrs = withoutTargets(seen.Attrs)
		}
	}
	return seen, shows
}

func isDrawn(element *page.Node) bool {
	return element.Style.Display != page.None && (element.Tag != "img" || element.Sight == page.Seen)
}

// appendRuns appends a seen run without its invisible code points. A long one
// is cut at its blank lines, so that one paragraph of it can be withheld alone.
func (c *seenCopier) appendRuns(runs []*page.Node, n, holder *page.Node) []*page.Node {
	clean, smuggled := fold.StripInvisible(n.Text)
	c.noteSmuggled(smuggled, holder)
	if len(clean) == len(n.Text) && len(clean) < longBlock {
		return append(runs, n)
	}
	for paragraph := range strings.SplitAfterSeq(clean, "\n\n") {
		part := c.clone(n)
		part.Text = paragraph
		runs = append(runs, part)
	}
	return runs
}

func (c *seenCopier) noteSmuggled(text string, holder *page.Node) {
	if text == "" {
		return
	}
	if len(c.smuggled) == 0 || c.smuggled[len(c.smuggled)-1].holder != holder {
		c.smuggled = append(c.smuggled, smuggledText{holder: holder})
	}
	last := &c.smuggled[len(c.smuggled)-1]
	last.text = append(last.text, text...)
}

func (c *seenCopier) clone(n *page.Node) *page.Node {
	const slabSize = 128
	if len(c.slab) == cap(c.slab) {
		c.slab = make([]page.Node, 0, slabSize)
	}
	c.slab = append(c.slab, *n)
	return &c.slab[len(c.slab)-1]
}
