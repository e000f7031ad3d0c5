package expand

import (
	"slices"
	"strings"

	"picket/internal/page"
)

// tree is the first measurement, into which each opened panel is grafted.
type tree struct {
	root      *page.Node
	attribute string              // holds each element's stamp
	grafts    map[*page.Node]bool // panels that were put after their labels
}

func newTree(root *page.Node, attribute string) *tree {
	return &tree{root: root, attribute: attribute, grafts: map[*page.Node]bool{}}
}

// join adds what a click on c brought out, and reports whether there was any.
func (t *tree) join(c control, before, after *state) bool {
	label, stillThere := after.places[after.byStamp[c.Stamp]]
	if c.Summary {
		return stillThere && t.putInPlace(label.parent, after)
	}
	if !stillThere { // as a "show more" often is not
		label = place{first: len(after.runs) + 1, end: len(after.runs) + 1}
	}
	var moved []*page.Node
	panels := after.panelsSince(before, label)
	for i, panel := range panels {
		at := after.places[panel]
		follows := at.first == label.end || i > 0 && len(moved) == 0
		if staysPut := !c.Tab && (follows || at.end <= label.first); !staysPut || !t.putInPlace(panel, after) {
			t.removeEarlierCopy(panel, after)
			moved = append(moved, panel)
		}
	}
	if path := t.find(c.Stamp); len(panels) > 0 {
		t.putAfterLabel(path, moved)
	}
	return len(panels) > 0
}

// find returns the path from the root to an element. Of several copies, which a
// page that reuses a panel leaves, it prefers the last graft.
func (t *tree) find(stamp string) []*page.Node {
	var found, path []*page.Node
	var foundInGraft bool
	var search func(*page.Node, bool)
	search = func(node *page.Node, inGraft bool) {
		path = append(path, node)
		inGraft = inGraft || t.grafts[node]
		if node.Attr(t.attribute) == stamp && (inGraft || !foundInGraft) {
			found, foundInGraft = slices.Clone(path), inGraft
		}
		for _, child := range node.Children {
			search(child, inGraft)
		}
		path = path[:len(path)-1]
	}
	if stamp != "" {
		search(t.root, false)
	}
	return found
}

// putInPlace puts a panel where the page has it: instead of its closed self, or
// after the element before it.
func (t *tree) putInPlace(panel *page.Node, after *state) bool {
	if path := t.find(panel.Attr(t.attribute)); len(path) > 1 {
		parent, closed := path[len(path)-2], path[len(path)-1]
		if t.supersedes(panel, closed) {
			parent.Children[slices.Index(parent.Children, closed)] = panel
		} else {
			insertAfter(parent, closed, panel)
		}
		return true
	}
	siblings := after.places[panel].parent
	if siblings == nil {
		return false
	}
	for _, earlier := range slices.Backward(siblings.Children[:slices.Index(siblings.Children, panel)]) {
		if path := t.find(earlier.Attr(t.attribute)); len(path) > 1 {
			insertAfter(path[len(path)-2], path[len(path)-1], panel)
			return true
		}
	}
	return false
}

// supersedes reports whether a panel has all the seen text of its earlier self.
func (t *tree) supersedes(panel, earlier *page.Node) bool {
	text := panel.SeenText()
	for node := range earlier.All() {
		if node.Kind == page.Text && node.Sight == page.Seen && !strings.Contains(text, strings.Trim(node.Text, " \t\r\n.…")) {
			return panel.Tag == "details" // whose summary may change as it opens
		}
	}
	return true
}

// removeEarlierCopy removes a panel's closed self, or what it showed before the
// first click, which the page may since have built anew.
func (t *tree) removeEarlierCopy(panel *page.Node, after *state) {
	stamp, text := panel.Attr(t.attribute), panel.SeenText()
	isCopy := func(node *page.Node) bool {
		own := node.Attr(t.attribute)
		if own == "" || t.grafts[node] || own != stamp && after.byStamp[own] != nil {
			return false
		}
		seen := node.SeenText()
		return seen == text || own == stamp && strings.TrimSpace(seen) == ""
	}
	var search func(*page.Node)
	search = func(node *page.Node) {
		node.Children = slices.DeleteFunc(node.Children, isCopy)
		for _, child := range node.Children {
			if !t.grafts[child] {
				search(child)
			}
		}
	}
	search(t.root)
}

// putAfterLabel marks a label as opened and puts panels after it, outside any
// heading or other wrapper that holds only the label.
func (t *tree) putAfterLabel(path, panels []*page.Node) {
	if len(path) < 2 { // the label is in no panel that was kept
		t.root.Children = append(t.root.Children, panels...)
		return
	}
	label := path[len(path)-1]
	label.Attrs = slices.DeleteFunc(label.Attrs, func(attr page.Attr) bool { return attr.Name == "aria-expanded" })
	label.Attrs = append(label.Attrs, page.Attr{Name: "aria-expanded", Value: "true"})
	if len(panels) == 0 {
		return
	}
	graft := &page.Node{Tag: "div", Style: page.Style{Display: page.Block}, Children: panels}
	t.grafts[graft] = true
	at, text := len(path)-1, strings.TrimSpace(label.SeenText())
	for at > 1 && path[at].Tag != "li" && strings.TrimSpace(path[at-1].SeenText()) == text {
		at--
	}
	path[at-1].Style.Row = false
	for _, ancestor := range path[max(1, at-2):at] {
		makePlain(ancestor)
	}
	if path[at].Tag == "li" {
		path[at].Children = append(path[at].Children, graft)
	} else {
		insertAfter(path[at-1], path[at], graft)
	}
}

// makePlain keeps a row of tabs, which now holds their panels, from being taken
// for the site's navigation.
func makePlain(row *page.Node) {
	if row.Tag == "nav" {
		row.Tag = "div"
	}
	row.Attrs = slices.DeleteFunc(row.Attrs, func(attr page.Attr) bool {
		return attr.Name == "role" && (attr.Value == "tablist" || attr.Value == "navigation") ||
			attr.Name == "class" && strings.Contains(attr.Value, "nav")
	})
}

func insertAfter(parent, child, added *page.Node) {
	parent.Children = slices.Insert(parent.Children, slices.Index(parent.Children, child)+1, added)
}

func (t *tree) removeStamps() {
	for node := range t.root.All() {
		node.Attrs = slices.DeleteFunc(node.Attrs, func(attr page.Attr) bool { return attr.Name == t.attribute })
	}
}
