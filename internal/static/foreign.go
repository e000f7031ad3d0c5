package static

import (
	"cmp"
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

// svg judges only plain text in a drawing that holds nothing else, at a point
// inside its viewport. Shapes could cover it or match its colour.
func (b *builder) svg(e *dom.Element, box *layout.Box, in place) place {
	if !in.inSVG {
		in.inSVG, in.mute = true, true
		b.drawing(e, box, in)
		return in
	}
	b.needsBrowser = b.needsBrowser || in.sight == page.Seen
	s := in.style
	box.Doubtful = box.Doubtful || s.Stroked && s.StrokeWidth > s.FontSize/16 || !isPlainInDrawing(s)
	switch e.Tag {
	case "text":
		box.Doubtful = box.Doubtful || !in.mute || !b.viewport.holds(e, s)
		if in.mute = false; in.sight == page.Seen {
			b.viewport.line = box
		}
	case "g":
		box.Doubtful = box.Doubtful || !in.mute
	case "a", "tspan":
		if line := b.viewport.line; !in.mute && line != nil && in.sight == page.Seen && stretchesLine(s, line.Style) {
			line.Doubtful = true
		}
	default:
		box.Doubtful, in.mute = true, e.Tag != "foreignobject" && in.mute
	}
	for _, attr := range e.Node.Attr {
		moves := css.Among("transform dx dy rotate textLength systemLanguage requiredExtensions", attr.Key)
		box.Doubtful = box.Doubtful || moves || e.Tag == "tspan" && (attr.Key == "x" || attr.Key == "y")
	}
	return in
}

// isPlainInDrawing is false for the styles that the estimate would apply as it does in HTML, and SVG does not.
func isPlainInDrawing(s *style.Computed) bool {
	return !s.Transformation().Set && s.Display.Flow != style.Contents && s.Background.Color.A == 0 && s.Background.Images == nil
}

// stretchesLine reports whether a part of a line of text may put it, or the rest, elsewhere.
func stretchesLine(part, line *style.Computed) bool {
	return part.Anchor != line.Anchor || part.Drop != line.Drop || part.FontSize > 1.25*line.FontSize ||
		part.LetterSpacing > line.LetterSpacing || part.WordSpacing > line.WordSpacing
}

func (b *builder) drawing(e *dom.Element, box *layout.Box, in place) {
	box.Kind, box.Width, box.Height = layout.Replaced, embeddedWidth, embeddedHeight
	box.Paints = hasShapes(e)
	box.Doubtful = box.Doubtful || e.Has("transform") || e.Has("systemLanguage") || e.Has("requiredExtensions") || b.dom.AnimatesAfar
	if in.sight != page.Seen {
		return
	}
	for inner := range e.Descendants() {
		b.needsBrowser = b.needsBrowser || inner.Tag == "text"
	}
	if box.Paints && (in.style.OverflowX == style.Spills || in.style.OverflowY == style.Spills) {
		box.Spill, b.needsBrowser = spillOf(e), true
	}
	b.viewport = viewport{width: embeddedWidth, height: embeddedHeight, shapes: box.Paints}
	sized := in.style.Width.Set && in.style.Width.Percent == 0 || in.style.Height.Set && in.style.Height.Percent == 0
	if in.style.Width.Set {
		b.viewport.width = in.style.Width.Of(page.WindowWidth / 2)
	}
	if in.style.Height.Set {
		b.viewport.height = in.style.Height.Of(embeddedHeight)
	}
	if !box.Paints {
		box.Drawing = &layout.Drawing{Width: b.viewport.width, Height: b.viewport.height}
	}
	view := numbers(e.Attr("viewBox"))
	if len(view) != 4 || view[2] <= 0 || view[3] <= 0 {
		box.Doubtful = box.Doubtful || e.Has("viewBox") && !box.Paints
		return
	}
	zoom := b.viewport.width / view[2]
	if in.style.Height.Set {
		zoom = min(zoom, b.viewport.height/view[3])
	}
	if box.Drawing != nil {
		*box.Drawing = layout.Drawing{Width: zoom * view[2], Height: zoom * view[3], Zoom: max(zoom, 1e-6)}
	}
	if !sized {
		box.Width, box.Height = min(view[2], embeddedWidth), min(view[2], embeddedWidth)*view[3]/view[2]
	}
	b.viewport = viewport{x: view[0], y: view[1], width: view[2], height: view[3], shapes: box.Paints || e.Has("preserveAspectRatio")}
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

// spillOf estimates how many times its own size a drawing reaches, from the largest number in its shapes.
func spillOf(drawing *dom.Element) float64 {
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
	return largest / max(size, 1)
}

// viewport is the part of a drawing that is shown, in its own units.
type viewport struct {
	x, y, width, height float64
	shapes              bool

	line *layout.Box // the text element being built
}

// holds reports whether a line of text lies inside.
func (v viewport) holds(text *dom.Element, s *style.Computed) bool {
	x, y := numbers(cmp.Or(text.Attr("x"), "0")), numbers(cmp.Or(text.Attr("y"), "0"))
	if v.shapes || len(x) != 1 || len(y) != 1 || s.RightToLeft || s.Vertical {
		return false
	}
	letters := len([]rune(text.Text()))
	for inner := range text.Descendants() {
		letters += len([]rune(inner.Text()))
	}
	width := float64(letters) * (s.FontSize/2 + max(0, s.LetterSpacing) + max(0, s.WordSpacing))
	left, base := x[0]-s.Anchor*width, y[0]+s.Drop*s.FontSize
	return left >= v.x && left+width <= v.x+v.width && base-s.FontSize*0.6 >= v.y && base <= v.y+v.height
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
