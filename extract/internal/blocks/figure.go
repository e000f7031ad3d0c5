package blocks

import (
	"picket/extract/internal/shape"
	"picket/internal/page"
)

// longestName is in characters. A name is never drawn, so it gets no room to say more than what a thing is.
const longestName = 80

// markFigure puts a marker in place of what is drawn but is not text, followed by its name and, for a document, its address.
func (b *builder) markFigure(n *page.Node, s scope) {
	kind, address := "icon", ""
	switch n.Tag {
	case "canvas", "video":
		kind = n.Tag
	case "iframe", "frame", "embed", "object":
		if kind = "embedded document"; isHarmless(n.Attr("src"), "http", "https") {
			address = n.Attr("src")
		}
	default:
		const largestIcon = 64 // pixels
		if min(n.Box.Width(), n.Box.Height()) > largestIcon {
			kind = "drawing"
		}
	}
	b.addFigure(kind, n.Attr("alt"), address, s)
}

func (b *builder) addFigure(kind, name, address string, s scope) {
	b.addOwn("[picket: " + kind + "]")
	if letters := []rune(name); len(letters) > longestName {
		name = string(letters[:longestName-1]) + "…"
	}
	switch {
	case address != "" && name == "":
		b.line.add("link", 0, address)
	case address != "":
		b.line.add(name, 0, address)
	case name != "":
		b.line.add("("+name+")", s.style&Struck, "")
	}
	b.line.separate(spaceGap)
}

// fillsCell reports whether an image is all that a table's cell holds, as a tick is.
func fillsCell(image *page.Node, s scope) bool {
	return s.cell != nil && image.Attr("alt") != "" && shape.Find(s.cell, shape.IsText) == nil
}
