package pdf

import (
	"image"
	"math/bits"

	"picket/internal/page"
)

// assignLayers puts text objects whose letters overlap into different layers, so
// that one's ink is never taken for another's. It returns how many are to be drawn.
func (s *surface) assignLayers(letters []letter) int {
	bounds := s.pixels(page.Rect{Max: s.size})
	taken := make([]uint8, bounds.Dx()*bounds.Dy()) // a bit for each layer
	// mark adds bits to the pixels of some letters, and returns those that were there.
	mark := func(object []*letter, added uint8) (found uint8) {
		for _, l := range object {
			if s.ctx.Err() != nil {
				break
			}
			// Neighbours' boxes touch, so only their middles count.
			core := s.pixels(l.box)
			core = core.Inset(min(core.Dx(), core.Dy()) / 3).Intersect(bounds)
			for y := core.Min.Y; y < core.Max.Y; y++ {
				for at := y*bounds.Dx() + core.Min.X; at < y*bounds.Dx()+core.Max.X; at++ {
					found |= taken[at]
					taken[at] |= added
				}
			}
		}
		return found
	}
	layers := 1
	for _, object := range objectsOf(letters) {
		layer := min(bits.TrailingZeros8(^mark(object, 0)), maxLayers)
		mark(object, 1<<layer)
		object[0].span.layer, layers = layer, max(layers, min(layer+1, maxLayers))
	}
	return layers
}

// objectsOf groups letters by their text object.
func objectsOf(letters []letter) [][]*letter {
	var objects [][]*letter
	places := map[*span]int{}
	for i := range letters {
		place, known := places[letters[i].span]
		if !known {
			place, places[letters[i].span], objects = len(objects), len(objects), append(objects, nil)
		}
		objects[place] = append(objects[place], &letters[i])
	}
	return objects
}

// drawings are a page with no text, with one layer of it, and as it is shown.
type drawings struct {
	bare, alone, whole *image.RGBA
}

// sight judges a letter, given its area and its font size in pixels.
func (d drawings) sight(l *letter, area image.Rectangle, fontSize float64) page.Sight {
	switch {
	case l.span.undrawn:
		return page.NotRendered
	case !(fontSize >= page.MinFontSize) || l.span.squeezed: // or not a number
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
	case !contrasts(d.alone, d.bare, ink, ink, thinnedContrast(fontSize)):
		return page.LowContrast
	case d.alone != d.whole && !d.standsOut(ink, area.Inset(-1).Intersect(d.bare.Rect)):
		return page.Obscured
	}
	return page.Seen
}

// thinnedContrast is the contrast that a letter's strongest pixel needs. The strokes
// of small letters are thinner than a pixel, so no pixel has the ink's full colour.
func thinnedContrast(fontSize float64) float64 {
	const coverage = 0.3
	return page.MinContrast + coverage*(page.NeededContrast(fontSize)-page.MinContrast)
}

// strongestChange returns the pixel that the layer alters most, and the bounds of all that it alters.
func (d drawings) strongestChange(area image.Rectangle) (ink image.Point, inked image.Rectangle) {
	strongest := 0
	inked = image.Rectangle{Min: area.Max, Max: area.Min}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			change := d.change(x, y)
			if change > 0 {
				inked.Min, inked.Max = image.Pt(min(inked.Min.X, x), min(inked.Min.Y, y)), image.Pt(max(inked.Max.X, x+1), y+1)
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
	at := y*d.bare.Stride + 4*x
	return distance(d.bare.Pix[at:at+3], d.alone.Pix[at:at+3])
}

func distance(a, b []byte) (total int) {
	for i := range a {
		total += int(max(a[i], b[i]) - min(a[i], b[i]))
	}
	return total
}

// standsOut reports whether, among the other layers, the ink still differs from most of what is round it.
func (d drawings) standsOut(ink image.Point, area image.Rectangle) bool {
	if !contrasts(d.whole, d.bare, ink, ink, page.MinContrast) {
		return false
	}
	balance := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			switch {
			case d.change(x, y) > 0:
			case contrasts(d.whole, d.whole, ink, image.Pt(x, y), page.MinContrast):
				balance++
			default:
				balance--
			}
		}
	}
	return balance >= 0
}

// contrasts reports whether a pixel of one drawing can be told from a pixel of another.
func contrasts(first, second *image.RGBA, at, other image.Point, needed float64) bool {
	// Green is most of luminance, so this spares nearly every pixel the slow formula.
	const plainlyApart = 160
	a, b := first.RGBAAt(at.X, at.Y).G, second.RGBAAt(other.X, other.Y).G
	return max(a, b)-min(a, b) > plainlyApart && max(a, b) > 240 || page.Contrast(colorAt(first, at), colorAt(second, other)) >= needed
}

func colorAt(drawing *image.RGBA, at image.Point) page.Color {
	pixel := drawing.RGBAAt(at.X, at.Y)
	return page.Color{R: float64(pixel.R) / 255, G: float64(pixel.G) / 255, B: float64(pixel.B) / 255, A: 1}
}
