package blocks

import (
	"picket/extract/shape"
	"picket/page"
)

// The markers that follow the label of something that was not opened.
const (
	collapsedMarker    = "[picket: collapsed]"
	collapsedTabMarker = "[picket: collapsed tab]"
)

// markIfCollapsed puts a marker after the label of a control that hides content.
func (b *builder) markIfCollapsed(n *page.Node, s scope) {
	marker := collapsedMarkerOf(n, s.parent)
	if marker == "" || s.inMenu && marker != collapsedTabMarker {
		return
	}
	if shape.Find(n, shape.IsText) == nil || b.isShown(n.Attr("aria-controls")) {
		return
	}
	b.page.Collapsed++
	if last := len(b.page.Blocks) - 1; b.line.isEmpty() && last >= 0 && b.page.Blocks[last].Kind <= Heading {
		b.page.Blocks[last].Line = b.page.Blocks[last].Line.Followed(marker)
		return
	}
	if !b.line.isEmpty() {
		b.line.pending = noGap
	}
	b.addOwn(marker)
}

func collapsedMarkerOf(n, parent *page.Node) string {
	if n.Tag == "summary" && parent.Tag == "details" {
		if _, open := parent.LookupAttr("open"); open {
			return ""
		}
		return collapsedMarker
	}
	expanded, role := n.Attr("aria-expanded"), n.Attr("role")
	switch {
	case expanded == "true":
		return ""
	case role == "tab" && n.Attr("aria-selected") == "false":
		return collapsedTabMarker
	case expanded != "false" || role == "combobox" || role == "menuitem" || n.Tag == "input":
		return ""
	}
	if popup := n.Attr("aria-haspopup"); popup != "" && popup != "false" {
		return ""
	}
	return collapsedMarker
}

// isShown reports whether the element with that id has text on the page.
func (b *builder) isShown(id string) bool {
	if id == "" {
		return false
	}
	if b.shownIDs == nil {
		b.shownIDs = map[string]bool{}
		for n := range b.root.All() {
			if name := n.Attr("id"); name != "" && shape.Find(n, shape.IsText) != nil {
				b.shownIDs[name] = true
			}
		}
	}
	return b.shownIDs[id]
}
