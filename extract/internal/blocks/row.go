package blocks

import (
	"picket/extract/internal/shape"
	"picket/internal/page"
)

// longRowItem is the size in bytes past which an item of a row is a column of its own.
const longRowItem = 300

// isOneLine reports whether n puts short pieces of text side by side, as a flex
// or grid container or a row of a layout table does.
func isOneLine(n *page.Node) bool {
	if !n.Style.Row && n.Tag != "tr" && !startsSideBySide(n) || shape.IsList(n) || n.Tag == "svg" || n.Tag == "g" { // each label of a drawing is a line
		return false
	}
	for _, item := range n.Children {
		if item.Kind == page.Element && !isPhrase(item) {
			return false
		}
	}
	return true
}

// startsSideBySide reports whether layout has put n's first two blocks on one
// line, as floats and display: table-cell do.
func startsSideBySide(n *page.Node) bool {
	const reach = 5
	var first page.Rect
	for _, child := range n.Children[:min(len(n.Children), reach)] {
		switch box := child.Box; {
		case !shape.IsBlock(child) || box.Height() == 0:
		case first.Height() == 0:
			first = box
		default:
			return box.Top() == first.Top() && box.Left() >= first.Right()-1
		}
	}
	return false
}

// isPhrase reports whether n is short and reads as one line.
func isPhrase(n *page.Node) bool {
	if !shape.IsShort(n, longRowItem) {
		return false
	}
	return shape.Find(n, func(node *page.Node) bool {
		return node.Tag == "br" || isStructure(node) || !node.Style.Row && stacksBlocks(node)
	}) == nil
}

func isStructure(n *page.Node) bool {
	if n.Kind != page.Element {
		return false
	}
	switch n.Tag {
	case "blockquote", "dt", "dd", "details":
		return true
	}
	return shape.IsHeading(n) || shape.IsList(n) || shape.IsListItem(n) || shape.IsTable(n) || shape.IsCodeBlock(n)
}

// stacksBlocks reports whether n has text both in a child block and outside it.
func stacksBlocks(n *page.Node) bool {
	blocks, others := 0, 0
	for _, child := range n.Children {
		switch {
		case shape.Find(child, shape.IsText) == nil:
		case shape.IsBlock(child):
			blocks++
		default:
			others++
		}
	}
	return blocks > 0 && blocks+others > 1
}

// visitRow adds n's items with spaces between them, and a line break where the
// layout wraps.
func (b *builder) visitRow(n *page.Node, s scope) {
	s.parent, s.joiner = n, spaceGap
	var previous page.Rect
	for _, item := range n.Children {
		if item.Box.Height() > 0 && item.Kind == page.Element {
			if previous.Height() > 0 && item.Box.Top() >= previous.Bottom() && item.Box.Left() <= previous.Left() {
				b.line.separate(lineGap)
			}
			previous = item.Box
		}
		b.visit(item, s)
	}
}
