package static

import (
	"strings"

	"picket/internal/page"
	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/layout"
	"picket/internal/static/style"
)

// columnWidth is the width of one column of a text field, in ems.
const columnWidth = 0.6

// field adds the text that a form control shows.
func (b *builder) field(e *dom.Element, styles style.Styles, box *layout.Box, in place) {
	const defaultColumns, defaultRows = 20, 2
	column := columnWidth * in.style.FontSize
	switch e.Tag {
	case "select":
		b.choices(e, in)
	case "textarea":
		box.Kind, box.Width, box.Height = layout.Replaced, float32(number(e, "cols", defaultColumns)*column), float32(number(e, "rows", defaultRows)*in.style.Leading())
		b.value(e, e.Text(), styles, in)
	default:
		b.input(e, styles, box, in)
		if box.Kind == layout.Replaced {
			box.Width, box.Height = float32(number(e, "size", defaultColumns)*column), float32(in.style.Leading())
		}
	}
}

func (b *builder) input(e *dom.Element, styles style.Styles, box *layout.Box, in place) {
	value := strings.ReplaceAll(e.Attr("value"), "\n", "")
	switch css.Lower(e.Attr("type")) {
	case "button", "submit", "reset":
		b.text(value, in)
	case "hidden", "checkbox", "radio", "image", "file", "range", "color", "password",
		"number", "date", "time", "datetime-local", "month", "week":
		b.noteUndrawn(value)
	default:
		box.Kind = layout.Replaced
		b.value(e, value, styles, in)
	}
}

func (b *builder) value(e *dom.Element, value string, styles style.Styles, in place) {
	hint := e.Attr("placeholder")
	if value != "" || hint == "" || styles.Placeholder == nil {
		b.text(value, in)
		b.noteUndrawn(hint)
		return
	}
	if in.style = styles.Placeholder; in.style.Display.Flow == style.None {
		in = in.hidden(page.NotRendered)
	}
	node := b.nodes.New()
	node.Tag, node.Style, node.Sight = "span", in.style.Reading(), in.sight
	b.enclose(node, in, func(*layout.Box) { b.text(hint, in) })
}

// choices adds the options of a select. Closed, it shows only the chosen one.
// Which rows of a list box are in view is not worked out.
func (b *builder) choices(list *dom.Element, in place) {
	var options []*dom.Element
	var chosen *dom.Element
	for e := range list.Descendants() {
		if e.Tag != "option" {
			continue
		}
		options = append(options, e)
		if e.Has("selected") || chosen == nil && !e.Has("disabled") && !e.Parent.Has("disabled") {
			chosen = e
		}
	}
	isListBox := list.Has("multiple") || number(list, "size", 1) > 1
	for _, option := range options {
		shown := in
		switch {
		case isListBox || option == chosen && (option.First != nil || option.Attr("label") != ""):
			shown = in.hidden(page.Undecided)
		case option != chosen:
			shown = in.hidden(page.NotRendered)
		}
		node := b.nodes.New()
		node.Tag, node.Sight, node.Style.Display = "option", shown.sight, page.Block
		nodes := len(b.openNodes)
		b.text(option.Text(), shown)
		node.Children = b.takeNodes(nodes)
		b.openNodes = append(b.openNodes, node)
	}
}
