package sight

import (
	"slices"

	"picket/internal/page"
)

// inkChange is an InkChange of js/ink.js.
type inkChange struct {
	Node   int    `json:"node"`
	Pseudo string `json:"pseudo"`
	Action string `json:"action"`
}

// inkChanges takes the ink out of a batch, and keeps it in the other text that would inherit the change.
func inkChanges(batch []target) []inkChange {
	var changes []inkChange
	change := func(n *node, action string) { changes = append(changes, inkChange{n.number, n.style.pseudo, action}) }
	erased, backgrounds := map[*node]bool{}, map[*node]bool{}
	area := bounds(batch[0].boxes...)
	for _, t := range batch {
		area = bounds(area, bounds(t.boxes...))
		if !erased[t.run.parent] {
			erased[t.run.parent] = true
			change(t.run.parent, "erase")
		}
		if source := t.run.parent.textBackground(); source != nil && !backgrounds[source] {
			backgrounds[source] = true
			change(source, "erase-background")
		}
	}
	var keep func(n *node)
	keep = func(n *node) {
		for _, child := range n.children {
			if child.isRun() || erased[child] || child.frame != n.frame || child.css.unrendered != page.Undecided {
				continue
			}
			elsewhere := child.space == batch[0].run.space && child.sticky == nil && child.textBlock && !child.contents.Overlaps(area)
			if !elsewhere && slices.ContainsFunc(child.children, (*node).isRun) {
				change(child, "keep")
			}
			if !elsewhere {
				keep(child)
			}
		}
	}
	for n := range erased {
		keep(n)
	}
	return changes
}
