package sight

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"picket/internal/page"
)

// builder turns the measurement's nodes into the page's.
type builder struct {
	slab      []page.Node
	scrolled  point // from the top window's coordinates to the document's
	undecided int   // words
}

func (s *measurement) document() *page.Document {
	top := s.top()
	b := builder{scrolled: top.root.offset}
	doc := &page.Document{Engine: page.EngineBrowser, Title: top.title, Root: b.element(top.root)}
	if len(doc.Root.Children) == 1 {
		doc.Root = doc.Root.Children[0]
	}
	for _, f := range s.frames {
		doc.Undrawn = append(doc.Undrawn, f.undrawn...)
	}
	if b.undecided > 0 {
		note := fmt.Sprintf("%d words were left out because the check that a person can see them did not finish.", b.undecided)
		doc.Notes = append(doc.Notes, page.Note(note))
	}
	if s.distant {
		doc.Notes = append(doc.Notes, noteBeyondEmptiness)
	}
	if s.unmarked {
		doc.Notes = append(doc.Notes, noteUnmarked)
	}
	if s.unreadFrames > 0 {
		doc.Notes = append(doc.Notes, page.Note(fmt.Sprintf("%d of the page's frames could not be read.", s.unreadFrames)))
	}
	return doc
}

func (b *builder) new(n page.Node) *page.Node {
	if len(b.slab) == 0 {
		b.slab = make([]page.Node, 256)
	}
	made := &b.slab[0]
	*made, b.slab = n, b.slab[1:]
	return made
}

func (b *builder) rect(from box) page.Rect {
	if from.Empty() {
		return page.Rect{}
	}
	return from.Moved(b.scrolled)
}

func (b *builder) element(n *node) *page.Node {
	made := b.new(page.Node{
		Tag: strings.ToLower(n.style.tag), Attrs: n.attrs, Style: n.readingStyle(), Box: b.rect(n.box),
	})
	n.made = made
	if n.style.classes != "" {
		made.Attrs = append(made.Attrs, page.Attr{Name: "class", Value: n.style.classes})
	}
	if made.Tag == "img" {
		made.Sight = n.pictureSight()
	} else if n.marked {
		made.Sight = page.Seen
	}
	made.Children = b.appendChildren(make([]*page.Node, 0, len(n.children)), n)
	if n.css.overridesBidi && n.css.rightToLeft {
		reverse(made)
	}
	return made
}

func (b *builder) appendChildren(to []*page.Node, n *node) []*page.Node {
	var previous box
	for _, child := range n.children {
		switch {
		case child.isRun():
			to = b.appendRuns(to, child)
		case child.style.pseudo == detailsContent, child == child.frame.root:
			to = b.appendChildren(to, child)
		case child.style.pseudo == "" || child.children != nil:
			made := b.element(child)
			made.Style.Spaced = made.Style.Spaced || child.style.tag == "tspan" && child.startsApartFrom(previous)
			to = append(to, made)
		}
		if !child.box.Empty() {
			previous = child.box
		}
	}
	return to
}

// startsApartFrom reports whether a span of SVG text, which may be placed
// anywhere, is on another line than a box or a space away from it.
func (n *node) startsApartFrom(previous box) bool {
	if previous.Empty() || n.box.Empty() {
		return false
	}
	em := n.css.em()
	gap := max(n.box.Min[x]-previous.Max[x], previous.Min[x]-n.box.Max[x])
	return gap >= 0.25*em || math.Abs(n.box.Middle(y)-previous.Middle(y)) >= 0.8*em
}

// appendRuns adds a run, split wherever its sight changes. The white space
// between a seen word and an unseen one is seen.
func (b *builder) appendRuns(to []*page.Node, run *node) []*page.Node {
	if run.text == "" {
		return to
	}
	if len(run.words) == 0 {
		return append(to, b.new(page.Node{Kind: page.Text, Text: run.text, Sight: run.sight, Box: b.rect(run.textBox())}))
	}
	start := 0
	var boxes []box
	for i, w := range run.words {
		if w.sight == page.Undecided {
			b.undecided++
		}
		boxes = append(boxes, w.boxes...)
		end := len(run.text)
		if i+1 < len(run.words) {
			next := run.words[i+1]
			if next.sight == w.sight {
				continue
			}
			if end = w.end; w.sight == page.Seen {
				end = next.start
			}
		}
		to = append(to, b.new(page.Node{Kind: page.Text, Text: run.text[start:end], Sight: w.sight, Box: b.rect(bounds(boxes...))}))
		if i+1 < len(run.words) && w.endsInEllipsis(run.words[i+1]) {
			to = append(to, b.new(page.Node{Kind: page.Text, Text: "…", Sight: page.Seen}))
		}
		start, boxes = end, nil
	}
	return to
}

// endsInEllipsis reports whether the browser draws an ellipsis in place of the word after w.
func (w *word) endsInEllipsis(next *word) bool {
	return w.sight == page.Seen && next.sight == page.Clipped && (w.run.space.cut > 0 || w.run.css.clamped)
}

func (n *node) readingStyle() page.Style {
	l := n.css
	s := page.Style{
		KeepsSpaces: l.spaces == "preserve" || l.spaces == "break-spaces",
		KeepsLines:  l.keepsLines(),
		Monospace:   strings.Contains(l.family, "monospace"),
		Bold:        l.weight >= 600,
		Italic:      l.italic,
		Struck:      l.struck,
		Pinned:      l.position == "fixed" || l.position == "sticky",
		Floats:      l.floats || l.position == "absolute",
		Numbering:   page.NumberingOf(l.listStyle),
		FontSize:    float32(l.fontSize),
	}
	switch {
	case l.unrendered != page.Undecided:
		s.Display = page.None
	case l.display == "inline" || l.display == "contents" || strings.HasPrefix(l.display, "ruby"):
		s.Display = page.Inline
	case strings.HasPrefix(l.display, "inline") || l.display == "math" || l.display == "-webkit-inline-box":
		s.Display = page.InlineBox
	default:
		s.Display = page.Block
	}
	if s.Display == page.Inline || s.Display == page.InlineBox {
		s.Spaced = max(l.margin.Min[x]+l.padding.Min[x], l.margin.Max[x]+l.padding.Max[x]) >= 0.25*l.fontSize
		rise := l.rise()
		s.Raised, s.Lowered = rise >= 0.2*l.fontSize && rise > 0, rise <= -0.15*l.fontSize && rise < 0
	}
	s.Row = containsAny(l.display, "flex", "grid") && n.itemsSideBySide()
	return s
}

// rise is how far an inline is lifted from the baseline.
func (l *computedStyle) rise() float64 {
	switch {
	case l.verticalAlign == "super":
		return l.fontSize
	case l.verticalAlign == "sub":
		return -l.fontSize
	case strings.HasSuffix(l.verticalAlign, "px"):
		return pixels(l.verticalAlign)
	case l.position == "relative":
		return -l.inset.Min[y]
	}
	return 0
}

func (n *node) itemsSideBySide() bool {
	var previous box
	for _, child := range n.children {
		if child.box.Empty() || child.css.position == "absolute" && !child.isRun() {
			continue
		}
		if !previous.Empty() {
			return child.box.Min[y] < previous.Max[y]-slack && previous.Min[y] < child.box.Max[y]-slack
		}
		previous = child.box
	}
	return false
}

// pictureSight says whether an image is drawn at a size and a place where it can be seen.
func (n *node) pictureSight() page.Sight {
	const smallest = 8
	l := n.css
	switch {
	case l.unrendered != page.Undecided || l.invisible || n.around == nil:
		return max(l.unrendered, page.NotRendered)
	case l.faded < 0.1:
		return page.LowContrast
	case min(n.box.Width(), n.box.Height()) < smallest:
		return page.TooSmall
	}
	if r := n.around.reach(n.box); r.none() {
		return r.beyond
	}
	return page.Seen
}

// reverse puts text that is forced to run from right to left in the order in
// which it is drawn, unless its script runs that way anyhow.
func reverse(n *page.Node) {
	if isRightToLeft(n.SeenText()) {
		return
	}
	slices.Reverse(n.Children)
	for _, child := range n.Children {
		if child.Kind == page.Text && child.Sight == page.Seen {
			letters := []rune(child.Text)
			slices.Reverse(letters)
			child.Text = string(letters)
		} else if child.Kind == page.Element && child.Style.Display == page.Inline {
			reverse(child)
		}
	}
}

func isRightToLeft(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
	})
}
