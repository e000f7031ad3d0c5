package quarantine

import (
	"slices"
	"strings"
	"unicode"

	"picket/internal/fold"
	"picket/internal/page"
	"picket/internal/page/flow"
	"picket/internal/slab"
)

// seenCopier copies the part of a tree that a person can see. It shares the subtrees that need no change.
type seenCopier struct {
	expanded bool
	// smuggled is what code points that draw nothing spelled, by the element that held them.
	smuggled []smuggledText
	// targets are the copies whose attributes have yet to be screened.
	targets []*page.Node
	// open holds the children found so far of every element that is being copied.
	open  []*page.Node
	nodes slab.Of[page.Node]
	lists slab.Of[*page.Node]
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
	first := len(c.open)
	shows = n.Tag == "img" || n.IsFigure()
	for _, child := range n.Children {
		switch {
		case child.Kind == page.Text && child.Sight == page.Seen:
			c.addRuns(child, holder)
			shows = shows || strings.ContainsFunc(child.Text, isInked)
		case child.Kind == page.Element && isDrawn(child):
			copied, childShows := c.element(child, holder)
			c.open = append(c.open, copied)
			shows = shows || childShows
		}
	}
	children := c.open[first:]
	c.open = c.open[:first]
	children = flow.Arrange(n, children, c.editable)
	if !c.expanded {
		flow.SortDownwards(n, children)
	}
	if !hasTargets(n) && slices.Equal(children, n.Children) {
		return n, shows
	}
	seen = c.clone(n)
	seen.Children = c.lists.Copy(children)
	if hasTargets(seen) {
		if shows {
			c.targets = append(c.targets, seen)
		} else {
			seen.Attrs = withoutTargets(seen.Attrs)
		}
	}
	return seen, shows
}

func isInked(r rune) bool {
	const blankBraille = '\u2800'
	return !unicode.IsSpace(r) && r != blankBraille
}

func isDrawn(element *page.Node) bool {
	return element.Style.Display != page.None && (element.Tag != "img" || element.Sight == page.Seen)
}

// addRuns adds a seen run without its invisible code points. A long one
// is cut at its blank lines, so that one paragraph of it can be withheld alone.
func (c *seenCopier) addRuns(n, holder *page.Node) {
	clean, smuggled := fold.StripInvisible(n.Text)
	c.noteSmuggled(smuggled, holder)
	if len(clean) == len(n.Text) && len(clean) < longBlock {
		c.open = append(c.open, n)
		return
	}
	for paragraph := range strings.SplitAfterSeq(clean, "\n\n") {
		part := c.clone(n)
		part.Text = paragraph
		c.open = append(c.open, part)
	}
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

// editable returns a seen node that may be changed. One with targets is a copy
// already, and a second copy would escape their screening.
func (c *seenCopier) editable(n *page.Node) *page.Node {
	if hasTargets(n) {
		return n
	}
	return c.clone(n)
}

func (c *seenCopier) clone(n *page.Node) *page.Node {
	copied := c.nodes.New()
	*copied = *n
	return copied
}
