// Package flow arranges an element's seen children as a person reads them, where
// that differs from what their order and their displays say. It runs before
// screening, so that text is screened as it will be read.
package flow

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/page"
)

// Editor returns a node that may be changed in place of the given one: a copy, unless it is one already.
type Editor func(*page.Node) *page.Node

// Arrange returns the children reordered, or with some replaced by edited ones. It may reuse their slice.
func Arrange(parent *page.Node, children []*page.Node, edit Editor) []*page.Node {
	if slices.ContainsFunc(children, floats) && (!isBlock(parent) || slices.ContainsFunc(children, isInlineText)) {
		edit.inlineFloats(parent, children)
	}
	if isBlock(parent) && !parent.Style.KeepsSpaces {
		children = edit.deferNotes(children)
	}
	if parent.Style.Display == page.InlineBox && parent.Tag != "textarea" && slices.ContainsFunc(children, isBlock) {
		edit.inlineLoneLabel(children)
	}
	if len(children) < 2 {
		return children
	}
	if parent.Style.Row && spellsWord(children) {
		for i, letter := range children {
			children[i] = edit.inlined(letter, false)
		}
	}
	for i, child := range children {
		if child.Style.Display == page.InlineBox && !child.Style.Spaced && hasRoomToSpare(child) {
			children[i] = edit(child)
			children[i].Style.Spaced = true
		}
	}
	if parent.Tag == "table" {
		slices.SortStableFunc(children, func(a, b *page.Node) int { return groupRank(a) - groupRank(b) })
	}
	return children
}

func isBlock(n *page.Node) bool { return n.Style.Display == page.Block }

func floats(n *page.Node) bool { return n.Style.Floats && isBlock(n) }

func isInlineText(n *page.Node) bool {
	if isBlock(n) {
		return false
	}
	text, isSmall := label(n)
	return text != "" || !isSmall && n.Kind == page.Text
}

// inlineFloats keeps a drop cap, a badge, a picture or a label for screen readers from cutting a sentence in two.
func (edit Editor) inlineFloats(parent *page.Node, children []*page.Node) {
	for i, child := range children {
		if !floats(child) || isNote(child) {
			continue
		}
		// In code, no space may stand between a caption and the first word.
		if text, isSmall := label(child); isSmall && (!parent.Style.KeepsSpaces || !strings.ContainsFunc(text, unicode.IsLetter)) {
			letters := strings.TrimLeftFunc(text, unicode.IsPunct)
			isDropCap := utf8.RuneCountInString(letters) == 1 && child.Style.FontSize > 1.5*parent.Style.FontSize
			children[i] = edit.inlined(child, text != "" && !isDropCap)
		}
	}
}

// inlineLoneLabel keeps a box in its line if only one of its children has text, and that is short.
func (edit Editor) inlineLoneLabel(children []*page.Node) {
	words := ""
	for _, child := range children {
		text, isSmall := label(child)
		if !isSmall || text != "" && words != "" || hasLines(child) {
			return
		}
		words += text
	}
	for i, child := range children {
		children[i] = edit.inlined(child, utf8.RuneCountInString(words) > 1)
	}
}

// hasLines reports whether a small subtree has several blocks of text.
func hasLines(n *page.Node) bool {
	blocks := 0
	for node := range n.All() {
		if isBlock(node) && slices.ContainsFunc(node.Children, isInlineText) {
			blocks++
		}
	}
	return blocks > 1
}

// inlined returns a small subtree with its blocks made inline.
func (edit Editor) inlined(n *page.Node, spaced bool) *page.Node {
	if n.Kind != page.Element {
		return n
	}
	if n = edit(n); isBlock(n) {
		n.Style.Display, n.Style.Spaced = page.Inline, spaced
	}
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = edit.inlined(child, spaced)
	}
	return n
}

// spellsWord reports whether the items of a row are single characters that touch.
func spellsWord(items []*page.Node) bool {
	const slack, widestDigit = 1.5, 0.75 // pixels; ems
	edge := items[0].Box.Left()
	for _, item := range items {
		box, widest := item.Box, float64(item.Style.FontSize)
		if box.Width() == 0 || box.Width() > widest || max(box.Left()-edge, edge-box.Left()) > slack {
			return false
		}
		text, isSmall := label(item)
		first, size := utf8.DecodeRuneInString(text)
		if !isSmall || size < len(text) || unicode.IsDigit(first) && box.Width() > widestDigit*widest {
			return false
		}
		edge = box.Right()
	}
	return true
}

// hasRoomToSpare reports whether a box is so much wider than its text that it leaves a gap, as a column does.
func hasRoomToSpare(n *page.Node) bool {
	const emsPerByte = 0.55
	if n.Box.Width() < 2*float64(n.Style.FontSize) {
		return false
	}
	text, _ := label(n)
	return text != "" && n.Box.Width() > (emsPerByte*float64(len(text))+1)*float64(n.Style.FontSize)
}

// label returns the trimmed text of n, if n is small.
func label(n *page.Node) (text string, isSmall bool) {
	const mostNodes, mostBytes, mostWhiteSpace = 16, 40, 200
	nodes := 0
	for node := range n.All() {
		if nodes++; nodes > mostNodes || len(text)+len(node.Text) > mostBytes+mostWhiteSpace {
			return "", false
		}
		text += node.Text
	}
	if text = strings.TrimSpace(text); len(text) > mostBytes {
		return "", false
	}
	return text, true
}
