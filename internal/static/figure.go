package static

import (
	"cmp"
	"slices"

	"picket/internal/page"
	"picket/internal/static/css"
	"picket/internal/static/dom"
)

// figure decides whether a marker stands in for an element that draws something other than text, and names it.
// An icon gets one only in a table's cell. Only a browser can tell what other icons say, by their shapes.
func (b *builder) figure(e *dom.Element, node *page.Node) {
	node.Sight = page.Undecided // until it is judged, which one without a box never is
	name := cmp.Or(e.Attr("aria-label"), e.Attr("title"))
	if e.Tag == "svg" && e.First != nil && e.First.Tag == "title" {
		name = cmp.Or(name, e.First.Text())
	}
	marked := e.Attr("aria-hidden") != "true"
	switch e.Tag {
	case "canvas", "video", "embed", "object":
	case "iframe", "frame":
		marked = marked && !e.Has("srcdoc") && e.Attr("src") != ""
	default:
		holder := e.Parent
		for holder != nil && css.Among("span i div", holder.Tag) && holder.First.Next == nil {
			holder = holder.Parent
		}
		isInControl := holder != nil && css.Among("a button summary", holder.Tag)
		b.needsBrowser = b.needsBrowser || !isInControl
		marked = marked && name != "" && holder != nil && css.Among("td th", holder.Tag)
	}
	node.Attrs = slices.DeleteFunc(node.Attrs, func(attr page.Attr) bool { return attr.Name == "alt" })
	if !marked {
		b.unmarked = append(b.unmarked, node)
	} else if name != "" {
		node.Attrs = append(slices.Clip(node.Attrs), page.Attr{Name: "alt", Value: name})
	}
}
