package static

import (
	"golang.org/x/net/html"

	"picket/internal/page"
	"picket/internal/static/dom"
)

// shadowHost draws a shadow root in place of the host's children, which appear only through slots.
func (b *builder) shadowHost(host *dom.Element, in place) {
	byName := slotsOf(host.Shadow)
	var unassigned []dom.Child
	for child := range host.Children() {
		name := ""
		if child.Element != nil {
			name = child.Element.Attr("slot")
		}
		if slot := byName[name]; slot != nil && child.Node.Type != html.CommentNode {
			if b.slots[slot] = append(b.slots[slot], child); child.Element != nil {
				child.Element.Slot = slot
			}
		} else {
			unassigned = append(unassigned, child)
		}
	}
	for child := range host.Shadow.Children() {
		b.child(child, in)
	}
	for _, child := range unassigned {
		b.child(child, in.hidden(page.NotRendered))
	}
}

// slotsOf returns the first slot of each name.
func slotsOf(tree *dom.Tree) map[string]*dom.Element {
	byName := map[string]*dom.Element{}
	add := func(e *dom.Element) {
		if name := e.Attr("name"); e.Tag == "slot" && e.IsHTML() && byName[name] == nil {
			byName[name] = e
		}
	}
	for top := tree.First; top != nil; top = top.Next {
		add(top)
		for e := range top.Descendants() {
			add(e)
		}
	}
	return byName
}

func (b *builder) slot(slot *dom.Element, in place) {
	for _, child := range b.slots[slot] {
		b.child(child, in)
	}
	for fallback := range slot.Children() {
		b.child(fallback, in.hidden(page.NotRendered))
	}
}
