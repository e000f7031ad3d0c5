package page

// MayBeFigure reports whether n is of a kind that draws something other than text and is not an img.
func (n *Node) MayBeFigure() bool {
	switch n.Tag {
	case "canvas", "svg", "video", "iframe", "frame", "embed", "object":
		return true
	}
	return n.Tag != "img" && n.Attr("role") == "img"
}

// IsFigure reports whether an engine found that n is drawn and says something, so
// that a marker stands in for it. Its alt attribute, if it has one, is its name.
func (n *Node) IsFigure() bool { return n.Sight == Seen && n.Kind == Element && n.MayBeFigure() }
