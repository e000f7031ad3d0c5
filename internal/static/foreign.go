package static

import (
	"strconv"
	"strings"

	"picket/internal/page"
	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/layout"
	"picket/internal/static/style"
)

// drawsInForeignContent is false for the SVG and MathML elements that draw no text, or not in place.
func drawsInForeignContent(e *dom.Element) bool {
	switch {
	case e.Node.Namespace == "svg" && e.Tag == "tspan":
		return e.Parent != nil && css.Among("text tspan a", e.Parent.Tag)
	case e.Node.Namespace == "svg":
		return css.Among("svg g a text textpath switch foreignobject", e.Tag)
	case e.Parent != nil && e.Parent.Node.Namespace == "svg":
		return e.Parent.Tag == "foreignobject"
	}
	return true
}

// svg leaves the text of a drawing to the browser. Shapes could cover it or match its colour.
func (b *builder) svg(e *dom.Element, box *layout.Box, in place) place {
	if !in.mute {
		box.Kind, box.Width, box.Height, box.Paints = layout.Replaced, embeddedWidth, embeddedHeight, hasShapes(e)
		if view := numbers(e.Attr("viewBox")); len(view) == 4 && view[2] > 0 && view[3] > 0 {
			box.Width = float32(min(view[2], embeddedWidth))
			box.Height = box.Width * float32(view[3]/view[2])
		}
		for inner := range e.Descendants() { // a use element can draw text from anywhere in it
			b.needsBrowser = b.needsBrowser || in.sight == page.Seen && inner.Tag == "text"
		}
		spills := box.Paints && (in.style.OverflowX == style.Spills || in.style.OverflowY == style.Spills)
		box.Spills, b.needsBrowser = spills && spillsFar(e), b.needsBrowser || spills && in.sight == page.Seen
	}
	if in.mute = true; e.Tag == "text" || e.Tag == "foreignobject" {
		in = in.hidden(page.Undecided)
	}
	return in
}

// hasShapes reports whether anything but text is drawn inside e.
func hasShapes(e *dom.Element) bool {
	for inner := e.First; inner != nil; inner = inner.Next {
		switch inner.Tag {
		case "title", "desc", "metadata", "defs", "symbol", "style":
		case "text", "tspan", "g", "a":
			if hasShapes(inner) {
				return true
			}
		default:
			return true
		}
	}
	return false
}

// spillsFar reports whether a drawing that is not clipped has a coordinate of several times its own size.
func spillsFar(drawing *dom.Element) bool {
	size := number(drawing, "width", embeddedWidth)
	if view := numbers(drawing.Attr("viewBox")); len(view) == 4 {
		size = max(view[2], view[3])
	}
	largest := 0.0
	for shape := range drawing.Descendants() {
		for _, name := range []string{"x", "y", "width", "height", "r", "rx", "ry", "x1", "x2", "y1", "y2", "d", "points", "stroke-width"} {
			// Path data runs numbers together, so only what stands before a point is read.
			for whole := range strings.FieldsFuncSeq(shape.Attr(name), func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
				whole, _, _ = strings.Cut(whole, ".")
				if value, err := strconv.ParseFloat(whole, 64); err == nil && whole[0] != '0' {
					largest = max(largest, value)
				}
			}
		}
	}
	return largest > 3*size
}

// numbers reads a list of plain numbers, and returns nil if it holds anything else.
func numbers(list string) []float64 {
	var values []float64
	for field := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || dom.IsSpace(r) }) {
		value, err := strconv.ParseFloat(field, 32)
		if err != nil || strings.Trim(field, "0123456789.-") != "" {
			return nil
		}
		values = append(values, value)
	}
	return values
}

// math draws text only inside token elements.
func (b *builder) math(e *dom.Element, box *layout.Box, in place) place {
	b.needsBrowser = b.needsBrowser || in.sight == page.Seen
	in.mute = !css.Among("mi mn mo ms mtext", e.Tag)
	moved := e.Tag == "mpadded" && len(e.Node.Attr) > 0 || e.Tag == "mspace" && e.First != nil || e.Tag == "annotation-xml"
	box.Doubtful = box.Doubtful || moved
	return in
}
