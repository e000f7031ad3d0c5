package static

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"picket/internal/page"
	"picket/internal/static/dom"
	"picket/internal/static/layout"
	"picket/internal/static/style"
)

// place is what an element passes to its children.
type place struct {
	style     *style.Computed
	box       *layout.Box
	firstNode int        // where they start among the open nodes
	sight     page.Sight // Seen if they are rendered, and then still to be judged
	// mute is set inside SVG and MathML, where only certain elements draw their text.
	mute bool
}

func (p place) hidden(why page.Sight) place {
	if p.sight == page.Seen {
		p.sight = why
	}
	return p
}

func (b *builder) child(child dom.Child, in place) {
	switch {
	case b.err != nil:
	case child.Element != nil:
		b.element(child.Element, in)
	case child.Node.Type == html.TextNode:
		b.text(child.Node.Data, in)
	case child.Node.Type == html.CommentNode:
		b.noteUndrawn(child.Node.Data)
	}
}

func (b *builder) text(text string, in place) {
	blank := isBlank(text)
	if text == "" || blank && b.atBlockEdge(in) {
		return
	}
	if in.mute {
		in = in.hidden(page.NotRendered)
	}
	node := b.nodes.New()
	node.Kind, node.Text, node.Sight = page.Text, text, in.sight
	b.openNodes = append(b.openNodes, node)
	if in.sight != page.Seen {
		return
	}
	if !blank {
		node.Sight = page.Undecided // until it is judged
	}
	box := b.boxes.New()
	box.Kind, box.Style, box.Node = layout.Text, in.style, node
	b.openBoxes = append(b.openBoxes, box)
}

// atBlockEdge reports whether white space here would be at the start of a line, where it draws nothing.
func (b *builder) atBlockEdge(in place) bool {
	if in.style.Spaces != style.Collapses {
		return false
	}
	if len(b.openNodes) == in.firstNode {
		return !in.style.IsInline()
	}
	last := b.openNodes[len(b.openNodes)-1]
	return last.Style.Display == page.Block && last.Sight == in.sight
}

func isBlank(text string) bool {
	for i := range len(text) {
		if text[i] > ' ' {
			return false
		}
	}
	return true
}

func (b *builder) element(e *dom.Element, in place) {
	const checkEvery = 512
	if b.elements++; b.elements%checkEvery == 0 {
		b.err = b.ctx.Err()
	}
	b.noteUndrawnAttributes(e)
	if isMetadata(e) {
		b.metadata(e, in)
		return
	}
	if e.Node.FirstChild == nil && !drawsInForeignContent(e) {
		return // a shape
	}
	var styles style.Styles
	if in.sight == page.Seen && drawsInForeignContent(e) && (e.Tag != "noscript" || b.scriptsOff) {
		styles = b.styles.Resolve(e, in.style)
	} else {
		styles.Own, in = b.styles.Default(e), in.hidden(page.NotRendered)
	}
	if e.Tag == "button" {
		styles.Own = styles.Own.AsControl()
	}
	if in.style = styles.Own; styles.Own.Display.Flow == style.None {
		if in.sight == page.Seen && styles.Own.Display.Column && b.columnsAlter(e, styles.Own) {
			in.box.Doubtful = true
		}
		in = in.hidden(page.NotRendered)
		b.needsBrowser = b.needsBrowser || styles.Own.Conditional
	}
	if in.sight == page.Seen && (e.Tag == "legend" || styles.Own.Display.Caption) {
		in.box.Gapped = true
	}
	node := b.nodes.New()
	node.Tag, node.Style, node.Sight = e.Tag, styles.Own.Reading(), in.sight
	node.Attrs = b.keptAttributes(e)
	b.enclose(node, in, func(box *layout.Box) { b.contents(e, styles, box, in) })
	if in.sight == page.Seen && node.MayBeFigure() {
		b.figure(e, node)
	}
	if (e.Tag == "tr" || e.Tag == "li") && !b.styles.UsesHas {
		e.Release()
	}
}

// columnsAlter reports whether a table's column or group of columns paints under its cells or collapses them.
func (b *builder) columnsAlter(e *dom.Element, s *style.Computed) bool {
	for column := e.First; column != nil; column = column.Next {
		if b.columnsAlter(column, b.styles.Resolve(column, s).Own) {
			return true
		}
	}
	return s.Collapses || s.Background.Color.A > 0 || s.Background.Images != nil || s.Doubtful()
}

// enclose adds an element's node and box, with whatever fill adds as their children.
func (b *builder) enclose(node *page.Node, in place, fill func(*layout.Box)) {
	nodes, boxes := len(b.openNodes), len(b.openBoxes)
	box := &b.unrendered
	if in.sight == page.Seen {
		box = b.boxes.New()
		box.Style = in.style
	}
	fill(box)
	if box.Gapped && in.style.Display.Flow == style.Contents { // Its caption is its parent's.
		in.box.Gapped = true
	}
	node.Children = b.takeNodes(nodes)
	if s := in.style; s.Display.Flow == style.Flex && s.Flex.Column && node.Tag != "ol" {
		orderColumn(node.Children, b.openBoxes[boxes:], s.Flex.Reversed)
	} else if s.Display.Flow == style.Grid { // Its items are placed and painted in this order.
		slices.SortStableFunc(b.openBoxes[boxes:], func(a, b *layout.Box) int { return cmp.Compare(orderOf(a), orderOf(b)) })
	}
	b.openNodes = append(b.openNodes, node)
	switch {
	case in.sight != page.Seen:
	case in.style.Display.Flow == style.Contents && box.Kind == layout.Element && !in.style.Doubtful() && !box.Doubtful && node.Tag != "html":
		b.needsBrowser = b.needsBrowser || in.style.NeedsLayout
	default:
		box.Node, box.Children = node, b.takeBoxes(boxes)
		b.openBoxes = append(b.openBoxes, box)
	}
}

func orderOf(item *layout.Box) int {
	if item.Kind == layout.Text { // it has its parent's style
		return 0
	}
	return item.Style.Flex.Order
}

// orderColumn puts the items of a flex column in the order in which they are drawn.
func orderColumn(items []*page.Node, boxes []*layout.Box, reversed bool) {
	if slices.ContainsFunc(boxes, func(box *layout.Box) bool { return box.Style.Flex.Order != 0 }) {
		order := map[*page.Node]int{}
		for _, box := range boxes {
			order[box.Node] = orderOf(box)
		}
		slices.SortStableFunc(items, func(a, b *page.Node) int { return cmp.Compare(order[a], order[b]) })
	}
	if reversed {
		slices.Reverse(items)
	}
}

func (b *builder) contents(e *dom.Element, styles style.Styles, box *layout.Box, in place) {
	in.box, in.firstNode = box, len(b.openNodes)
	if styles.Own.SkipsContents && !styles.Own.IsInline() {
		in = in.hidden(page.NotRendered)
	}
	box.Doubtful = slices.ContainsFunc(styles.Own.Content, isPicture) || styles.Own.SkipsContents && styles.Own.IsInline()
	switch {
	case e.Node.Namespace == "svg":
		in = b.svg(e, box, in)
	case e.Node.Namespace == "math":
		in = b.math(e, box, in)
	case b.replaced(e, styles, box, in):
		return
	default:
		in.mute = false
		box.Body = e.Tag == "body"
	}
	b.generated(e, styles.Before, in)
	b.children(e, in)
	b.generated(e, styles.After, in)
}

// children adds what is inside e in the flat tree.
func (b *builder) children(e *dom.Element, in place) {
	switch {
	case e.Contents != nil:
		for child := range e.Contents.Children() {
			b.child(child, in.hidden(page.NotRendered))
		}
	case e.Shadow != nil:
		b.shadowHost(e, in)
	case e.Tag == "slot" && b.slots[e] != nil:
		b.slot(e, in)
	case e.Tag == "details" && e.IsHTML():
		b.details(e, in)
	default:
		for child := range e.Children() {
			b.child(child, in)
		}
	}
}

// details draws the summary first, wherever it stands.
func (b *builder) details(e *dom.Element, in place) {
	summary := e.First
	for summary != nil && summary.Tag != "summary" {
		summary = summary.Next
	}
	if summary != nil {
		b.element(summary, in)
	}
	// Of several with one name, only the first stays open.
	name := e.Attr("name")
	if !e.Has("open") || name != "" && b.openDetails[name] {
		in = in.hidden(page.Collapsed)
	} else if name != "" {
		b.openDetails[name] = true
	}
	for child := range e.Children() {
		if summary == nil || child.Element != summary {
			b.child(child, in)
		}
	}
}

// isMetadata reports whether e's text is source code or a title, and never the page's words.
func isMetadata(e *dom.Element) bool {
	switch e.Tag {
	case "script", "style", "title", "meta", "link", "base":
		return e.Node.Namespace != "math"
	}
	return false
}

func (b *builder) metadata(e *dom.Element, in place) {
	if e.Tag == "title" && !e.IsHTML() {
		b.noteUndrawn(e.Text())
	}
	// A style sheet can make these visible, which only a browser follows up.
	if in.sight == page.Seen && !b.needsBrowser && e.IsHTML() && strings.TrimSpace(e.Text()) != "" {
		b.needsBrowser = b.styles.Resolve(e, in.style).Own.Display.Flow != style.None
	}
}
