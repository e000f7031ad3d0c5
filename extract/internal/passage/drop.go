package passage

import (
	"picket/extract/internal/shape"
	"picket/internal/page"
)

// Drop adds to dropped the nodes to remove so that only the kept passages remain.
// An element without text, such as an image, stays if a passage beside it does.
func (x *Index) Drop(kept []bool, dropped map[*page.Node]bool) {
	keptBefore := make([]int, len(kept)+1)
	for i, keep := range kept {
		keptBefore[i+1] = keptBefore[i]
		if keep {
			keptBefore[i+1]++
		}
	}
	gone := make([]bool, len(x.Elements))
	for i := 1; i < len(x.Elements); i++ {
		element := &x.Elements[i]
		first, end := element.First, element.End
		if first == end {
			first, end = max(first-1, 0), min(end+1, len(kept))
		}
		switch {
		case gone[element.Parent]:
			gone[i] = true
		case first < end && keptBefore[first] == keptBefore[end] && !HoldsPlace(element.Node):
			gone[i], dropped[element.Node] = true, true
		}
	}
	for i := range x.Passages {
		if kept[i] {
			continue
		}
		for _, run := range x.Passages[i].Runs {
			if !gone[run.Holder] {
				dropped[run.Node] = true
			}
		}
	}
}

// HoldsPlace reports whether n must stay even when emptied, because the numbers
// or the columns of its siblings depend on it.
func HoldsPlace(n *page.Node) bool {
	return shape.IsListItem(n) || shape.IsRow(n) || shape.IsCell(n)
}
