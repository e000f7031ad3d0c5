package pdf

import (
	"image"
	"math/bits"

	"picket/internal/page"
)

// assignLayers puts text objects whose letters overlap into different layers, so
// that one's ink is never taken for another's. It returns how many are to be drawn.
func assignLayers(letters []letter, v view) int {
	bounds := v.pixels(v.page)
	taken := make([]uint8, bounds.Dx()*bounds.Dy()) // a bit for each layer
	each := func(object []letter, visit func(*uint8)) {
		for _, l := range object {
			// Neighbours' boxes touch, so only their middles count.
			core := v.pixels(l.box)
			core = core.Inset(min(core.Dx(), core.Dy()) / 3).Intersect(bounds)
			for y := core.Min.Y; y < core.Max.Y && l.span != nil; y++ {
				for x := core.Min.X; x < core.Max.X; x++ {
					visit(&taken[y*bounds.Dx()+x])
				}
			}
		}
	}
	layers := 1
	for _, object := range objectsOf(letters) {
		var used uint8
		each(object, func(pixel *uint8) { used |= *pixel })
		layer := min(bits.TrailingZeros8(^used), maxLayers)
		each(object, func(pixel *uint8) { *pixel |= 1 << layer })
		for _, l := range object {
			if l.span != nil {
				l.span.layer = layer
			}
		}
		layers = max(layers, min(layer+1, maxLayers))
	}
	return layers
}

// objectsOf cuts letters where their text object changes.
func objectsOf(letters []letter) [][]letter {
	var objects [][]letter
	var current *span
	start := 0
	for i, l := range letters {
		if l.span == nil {
			continue
		}
		if current != nil && !current.sameObject(l.span) {
			objects, start = append(objects, letters[start:i]), i
		}
		current = l.span
	}
	return append(objects, letters[start:])
}

// drawings are a page with no text, with one layer of it, and with all.
type drawings struct {
	bare, alone, whole *image.RGBA
}

func (d drawings) sight(l *letter, v view) page.Sight {
	area := v.pixels(l.box)
	switch {
	case l.span.relabelled:
		return page.Undecided
	case l.span.undrawn:
		return page.NotRendered
	case l.span.size*v.scale < page.MinFontSize || l.span.squeezed:
		return page.TooSmall
	case !area.Inset(1).In(d.bare.Rect) || !area.Min.In(d.bare.Rect.Inset(-1)):
		return page.OffScreen
	}
	const thinStroke = 2 // it may be drawn in the next pixel
	size := area.Size()
	if min(size.X, size.Y) <= thinStroke {
		area = area.Inset(-1)
	}
	ink, inked := d.strongestChange(area.Intersect(d.bare.Rect))
	switch {
	case inked.Empty() || 3*(inked.Dx()+1) < 2*size.X || 3*(inked.Dy()+1) < 2*size.Y:
		return page.Obscured // what ink there is belongs to a neighbour, or is only part of the letter
	case page.Contrast(colorAt(d.alone, ink), colorAt(d.bare, ink)) < page.MinContrast:
		return page.LowContrast
	case d.alone != d.whole && !d.standsOut(ink, area.Inset(-1).Intersect(d.bare.Rect)):
		return page.Obscured
	}
	return page.Seen
}

// strongestChange returns the pixel that the layer alters most, and the bounds of all that it alters.
func (d drawings) strongestChange(area image.Rectangle) (ink image.Point, inked image.Rectangle) {
	strongest := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			change := d.change(x, y)
			if change > 0 {
				inked = inked.Union(image.Rect(x, y, x+1, y+1))
			}
			if change > strongest {
				ink, strongest = image.Pt(x, y), change
			}
		}
	}
	return ink, inked
}

// change returns how much the layer alters a pixel.
func (d drawings) change(x, y int) int {
	at, total := d.bare.PixOffset(x, y), 0
	for i := at; i < at+4; i++ {
		total += int(max(d.bare.Pix[i], d.alone.Pix[i]) - min(d.bare.Pix[i], d.alone.Pix[i]))
	}
	return total
}

// standsOut reports whether, among the other layers, the ink still differs from most of what is round it.
func (d drawings) standsOut(ink image.Point, area image.Rectangle) bool {
	color := colorAt(d.whole, ink)
	balance := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			switch {
			case d.change(x, y) > 0:
			case page.Contrast(color, colorAt(d.whole, image.Pt(x, y))) >= page.MinContrast:
				balance++
			default:
				balance--
			}
		}
	}
	return balance >= 0
}

// colorAt returns a pixel on white paper. PDFium's alpha is straight.
func colorAt(drawing *image.RGBA, at image.Point) page.Color {
	pixel := drawing.RGBAAt(at.X, at.Y)
	return page.Color{R: float64(pixel.R) / 255, G: float64(pixel.G) / 255, B: float64(pixel.B) / 255, A: float64(pixel.A) / 255}.Over(page.White)
}
