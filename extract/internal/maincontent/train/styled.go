package main

import (
	"slices"

	"picket/extract/internal/maincontent/features"
	"picket/internal/page"
)

// styled returns the example without its menus and dialogs. The saved pages lack
// their style sheets, and a browser that has them hides most of those.
func (e *example) styled() *example {
	const usuallyHidden = features.NavTag | features.Menu | features.DialogTag | features.Popup | features.Hidden | features.Filter
	hidden := map[*page.Node]bool{}
	for i, element := range e.survey.Elements {
		targets := e.targets[element.First:element.End]
		if len(targets) > 3 && e.survey.CuesOf(i)&usuallyHidden != 0 && slices.Max(targets) < 0.5 {
			hidden[element.Node] = true
		}
	}
	return e.withTree(without(e.root, hidden))
}

func without(n *page.Node, hidden map[*page.Node]bool) *page.Node {
	copied := *n
	copied.Children = nil
	for _, child := range n.Children {
		if !hidden[child] {
			copied.Children = append(copied.Children, without(child, hidden))
		}
	}
	return &copied
}
