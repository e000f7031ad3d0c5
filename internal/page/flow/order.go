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
		slices.SortStableFunc(sorted, func(a, b *page.Node) int { return cmp.Compare(a.Box.Top(), b.Box.Top()) })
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
	var top float64
	for _, child := range children {
		if child.Style.Display == page.Block && child.Box.Height() > 0 {
			if child.Box.Top() < top {
				return true
			}
			top = child.Box.Top()
		}
	}
	return false
}

// isStack reports whether all the text is in blocks that follow each other down one column.
func isStack(children []*page.Node) bool {
	const slack = 2
	var bottom float64
	left, right := math.Inf(-1), math.Inf(1)
	for _, child := range children {
		if text, isSmall := label(child); isSmall && text == "" || child.Kind == page.Text && strings.TrimSpace(child.Text) == "" {
			continue
		}
		if child.Style.Display != page.Block || child.Style.Pinned || child.Box.Height() == 0 || child.Box.Top() < bottom-slack {
			return false
		}
		bottom = child.Box.Bottom()
		left, right = max(left, child.Box.Left()), min(right, child.Box.Right())
	}
	return left < right
}
