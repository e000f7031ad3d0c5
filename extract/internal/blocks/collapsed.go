package blocks

import (
	"picket/extract/internal/shape"
	"picket/internal/page"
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
	if shape.Find(n, shape.IsText) == nil || holdsControl(n) || b.isShown(n.Attr("aria-controls")) {
		return
	}
	b.page.Collapsed++
	if last := b.lastBlock(); b.line.isEmpty() && last != nil && last.Kind <= Heading {
		last.Line = last.Line.Followed(marker)
		return
	}
	if !b.line.isEmpty() {
		b.line.pending = noGap
	}
	b.addOwn(marker)
}

func collapsedMarkerOf(n, parent *page.Node) string {
	if !shape.IsDisclosure(n) {
		return ""
	}
	_, inOpenDetails := parent.LookupAttr("open")
	switch expanded := n.Attr("aria-expanded"); {
	case expanded == "true" || n.Attr("aria-selected") == "true" || n.Tag == "summary" && inOpenDetails:
		return ""
	case n.Attr("role") == "tab" && n.Attr("aria-selected") == "false":
		return collapsedTabMarker
	case expanded == "false" || n.Tag == "summary" && parent.Tag == "details":
		return collapsedMarker
	}
	return ""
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
