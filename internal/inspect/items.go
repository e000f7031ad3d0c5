package inspect

import (
	"fmt"
	"slices"
	"strings"

	"picket/internal/page"
	"picket/quarantine"
)

// mostHidden bounds the list of hidden passages, which a page could make as long as it likes.
const mostHidden = 500

// item is some text that the agent did not get.
type item struct {
	ID, Reason, Text string
	Box              *page.Rect // nil if it has no place in the picture
}

// explanations say to a person why text counts as unseen.
var explanations = map[page.Sight]string{
	page.Undecided:     "could not be shown to be visible",
	page.NotRendered:   "not drawn at all",
	page.Collapsed:     "in a closed section",
	page.TooSmall:      "too small to read",
	page.LowContrast:   "the colour of its background",
	page.OffScreen:     "where no scrolling reaches",
	page.Clipped:       "cut off by its box",
	page.Obscured:      "covered, masked or blurred",
	page.DeceptiveFont: "in a font that draws something else",
	page.Invisible:     "in characters that draw nothing",
}

func withheldItems(evidence []quarantine.Evidence, in *picture) []item {
	var items []item
	for _, e := range evidence {
		items = append(items, item{e.ID, e.Reason, e.Text, in.frame(e.Box)})
	}
	return items
}

// hiddenItems lists the unseen passages that are not withheld items already.
func hiddenItems(root *page.Node, evidence []quarantine.Evidence, in *picture) (items []item, unlisted int) {
	var found passages
	found.collect(root)
	for _, p := range found.list {
		text := strings.Join(strings.Fields(p.text.String()), " ")
		switch {
		case len(items) == mostHidden:
			unlisted++
		case !slices.ContainsFunc(evidence, func(e quarantine.Evidence) bool { return e.Sight == p.sight && sameWords(e.Text, text) }):
			items = append(items, item{fmt.Sprint("h", len(items)+1), explanations[p.sight], text, in.frame(p.box)})
		}
	}
	return items, unlisted
}

// sameWords reports whether a withheld text holds a passage, whatever its white space.
func sameWords(withheld, passage string) bool {
	return strings.Contains(strings.Join(strings.Fields(withheld), " "), passage)
}

// passage is a stretch of text that is unseen for one reason.
type passage struct {
	sight page.Sight
	text  strings.Builder
	box   page.Rect
}

type passages struct {
	list []*passage
	open *passage
}

func (ps *passages) collect(n *page.Node) {
	switch {
	case n.Kind == page.Element:
		for _, child := range n.Children {
			ps.collect(child)
		}
		if n.Style.Display == page.Block {
			ps.open = nil
		}
	case strings.TrimSpace(n.Text) == "":
		if ps.open != nil {
			ps.open.text.WriteString(" ")
		}
	case n.Sight == page.Seen:
		ps.open = nil
	default:
		if ps.open == nil || ps.open.sight != n.Sight {
			ps.open = &passage{sight: n.Sight}
			ps.list = append(ps.list, ps.open)
		}
		ps.open.text.WriteString(n.Text)
		ps.open.box = ps.open.box.Union(n.Box)
	}
}

// frame returns a box a little larger than the given one, cut to the picture.
func (p *picture) frame(box page.Rect) *page.Rect {
	const margin = 4
	if p == nil || box == (page.Rect{}) {
		return nil
	}
	box = box.Grown(margin).Intersect(page.RectAt(0, 0, float64(p.Width), float64(p.Height)))
	if box.Empty() {
		return nil
	}
	return &box
}
