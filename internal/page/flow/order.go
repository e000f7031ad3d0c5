package flow

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"picket/internal/page"
)

// SortDownwards puts blocks that are drawn one above another in that order.
// Columns keep the order of the source, which is the better guide to what matters.
func SortDownwards(parent *page.Node, children []*page.Node) {
	switch parent.Tag {
	case "body", "main", "article", "section", "div", "header", "figure", "form", "fieldset", "ul", "li": // not the parts of a formula
		if !climbs(children) {
			return
		}
		sorted := slices.Clone(children)
		slices.SortStableFunc(sorted, func(a, b *page.Node) int { return cmp.Compare(a.Box.Y, b.Box.Y) })
		if isStack(sorted) {
			copy(children, sorted)
		}
	}
}

func groupRank(n *page.Node) int {
	switch n.Tag {
	case "thead":
		return -1
	case "tfoot":
		return 1
	}
	return 0
}

// climbs reports whether some block is drawn above the one before it.
func climbs(children []*page.Node) bool {
	var top float32
	for _, child := range children {
		if child.Style.Display == page.Block && child.Box.Height > 0 {
			if child.Box.Y < top {
				return true
			}
			top = child.Box.Y
		}
	}
	return false
}

// isStack reports whether all the text is in blocks that follow each other down one column.
func isStack(children []*page.Node) bool {
	const slack = 2
	var bottom float32
	left, right := float32(-math.MaxFloat32), float32(math.MaxFloat32)
	for _, child := range children {
		if text, isSmall := label(child); isSmall && text == "" || child.Kind == page.Text && strings.TrimSpace(child.Text) == "" {
			continue
		}
		if child.Style.Display != page.Block || child.Style.Pinned || child.Box.Height == 0 || child.Box.Y < bottom-slack {
			return false
		}
		bottom = child.Box.Y + child.Box.Height
		left, right = max(left, child.Box.X), min(right, child.Box.X+child.Box.Width)
	}
	return left < right
}
