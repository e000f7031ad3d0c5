package blocks

import (
	"slices"
	"strconv"

	"picket/extract/internal/shape"
	"picket/internal/page"
)

// maxItemNumber is the largest number that Markdown lets an item have.
const maxItemNumber = 999_999_999

// listState numbers the items of the innermost list.
type listState struct {
	next, step int
}

func (b *builder) addList(n *page.Node, s scope) {
	s.nesting++
	s.list = countOf(n)
	children := b.childrenOf(n, s)

	list := Block{Kind: List, Ordered: n.Tag == "ol", Children: children[:0]}
	for _, child := range children {
		switch last := len(list.Children) - 1; {
		case child.Kind == Item:
			list.Children = append(list.Children, child)
		case last >= 0: // such as a nested list that the page put beside its item
			list.Children[last].Children = append(list.Children[last].Children, child)
		default:
			b.add(child)
		}
	}
	if len(list.Children) == 0 {
		return
	}
	dropOwnMarkers(&list, n.Style.Row || !slices.ContainsFunc(n.Children, shape.IsBlock))
	if numbering := numberingOf(n); numbering != 0 {
		spellMarkers(&list, numbering)
	}
	b.add(list)
}

func countOf(list *page.Node) *listState {
	state := &listState{next: 1, step: 1}
	if _, reversed := list.LookupAttr("reversed"); reversed {
		state.next, state.step = 0, -1
		for _, child := range list.Children {
			if shape.IsListItem(child) {
				state.next++
			}
		}
	}
	if start, err := strconv.Atoi(list.Attr("start")); err == nil {
		state.next = start
	}
	return state
}

func (b *builder) addItem(n *page.Node, s scope) {
	list := s.list
	if value, err := strconv.Atoi(n.Attr("value")); err == nil {
		list.next = value
	}
	item := Block{Kind: Item, Number: min(max(list.next, 0), maxItemNumber)}
	list.next += list.step

	s.list = nil
	if item.Children = b.childrenOf(n, s); len(item.Children) > 0 {
		b.add(item)
	}
}
