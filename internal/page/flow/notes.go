package flow

import (
	"slices"
	"strings"

	"picket/internal/page"
)

// isNote tells a floating note, which is a sentence of its own, from a drop cap or a badge.
func isNote(n *page.Node) bool {
	const fewestWords = 4
	if !floats(n) {
		return false
	}
	text, isSmall := label(n)
	return !isSmall || len(strings.Fields(text)) >= fewestWords || len(text) > fewestWords && strings.HasSuffix(text, ".")
}

// deferNotes moves each note in the margin from the middle of running text to its end.
func (edit Editor) deferNotes(children []*page.Node) []*page.Node {
	if len(children) < 2 || !slices.ContainsFunc(children[1:], func(n *page.Node) bool { return holdsNote(n, 0) }) {
		return children
	}
	var arranged, notes []*page.Node
	inText := false
	for _, child := range children {
		switch {
		case inText && isNote(child):
			notes = append(notes, child)
			continue
		case inText && holdsNote(child, 0):
			child = edit.withoutNotes(child, &notes)
		case isBlock(child) && !floats(child):
			arranged, notes, inText = append(arranged, notes...), nil, false
		}
		arranged, inText = append(arranged, child), inText || isInlineText(child)
	}
	return append(arranged, notes...)
}

// holdsNote reports whether n is a note, or an inline wrapper round one and its number.
func holdsNote(n *page.Node, depth int) bool {
	const deepest = 2
	if isBlock(n) {
		return isNote(n)
	}
	return depth < deepest && n.Tag != "a" && n.Control == nil &&
		slices.ContainsFunc(n.Children, func(child *page.Node) bool { return holdsNote(child, depth+1) })
}

func (edit Editor) withoutNotes(wrapper *page.Node, notes *[]*page.Node) *page.Node {
	wrapper = edit(wrapper)
	children := wrapper.Children
	wrapper.Children = nil
	for _, child := range children {
		switch {
		case isNote(child):
			*notes = append(*notes, child)
		case holdsNote(child, 1):
			wrapper.Children = append(wrapper.Children, edit.withoutNotes(child, notes))
		default:
			wrapper.Children = append(wrapper.Children, child)
		}
	}
	return wrapper
}
