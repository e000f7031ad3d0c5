package recycled

import (
	"slices"
	"strings"

	"picket/internal/page"
)

// itemsOf returns the items that a list has now, or the lines of an editor.
func itemsOf(holder *page.Node) (pieces []*piece) {
	for _, child := range holder.Children {
		if child.Kind == page.Element && child.Box.Height() > 0 {
			// A tall, empty box stands in for the rows that are not drawn.
			if p := newPiece(child); p.text != "" || child.Box.Height() < 3*float64(child.Style.FontSize) {
				pieces = append(pieces, p)
			}
		}
	}
	return pieces
}

// fillList puts the sheet's items in place of a holder's, and returns how many rows they make.
func (s *sheet) fillList(scope, holder *page.Node) int {
	lines := s.lines(page.Y)
	if !slices.ContainsFunc(s.pieces, func(p *piece) bool { return !p.node.Style.Monospace }) {
		dropLineNumbers(scope, holder)
		holder.Children = []*page.Node{codeBlock(holder, lines)}
		return len(lines)
	}
	holder.Children = nil
	for _, p := range slices.Concat(lines...) {
		p.node.Box, p.node.Style.Floats = page.Rect{Min: p.at, Max: p.at.Plus(p.node.Box.Size())}, false
		holder.Children = append(holder.Children, p.node)
	}
	return len(lines)
}

// codeBlock joins an editor's lines. Editors indent with no-break spaces.
func codeBlock(holder *page.Node, lines [][]*piece) *page.Node {
	code := element("pre", holder)
	code.Style.KeepsSpaces, code.Style.KeepsLines, code.Style.Monospace = true, true, true
	var add func(n *page.Node)
	add = func(n *page.Node) {
		if n.Kind == page.Text {
			n.Text = strings.ReplaceAll(n.Text, "\u00a0", " ")
			code.Children = append(code.Children, n)
		}
		for _, child := range n.Children {
			if !child.Style.Floats || !isNumbers(child) {
				add(child)
			}
		}
	}
	for _, line := range lines {
		for _, p := range line {
			add(p.node)
		}
		code.Children = append(code.Children, &page.Node{Kind: page.Text, Text: "\n", Sight: page.Seen})
	}
	return code
}

// dropLineNumbers takes out the gutter beside an editor's lines, which numbers only those in view.
func dropLineNumbers(scope, holder *page.Node) {
	for n := range scope.All() {
		if n != holder {
			n.Children = slices.DeleteFunc(n.Children, func(child *page.Node) bool {
				return child.Style.Floats && child.Box.Right() <= holder.Box.Left()+sameSpot && child.Box.Height() > scope.Box.Height()/2 && isNumbers(child)
			})
		}
	}
}

func isNumbers(n *page.Node) bool {
	text := strings.Join(strings.Fields(n.SeenText()), "")
	return text != "" && strings.Trim(text, "0123456789") == ""
}
