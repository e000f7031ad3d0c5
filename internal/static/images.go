package static

import (
	"bytes"
	"context"
	"image"
	"image/color"
	_ "image/gif" // the formats that backgrounds come in
	_ "image/jpeg"
	_ "image/png"
	"strings"

	"golang.org/x/net/html"

	"picket/internal/page"
	"picket/internal/static/layout"
	"picket/internal/static/style"
)

// Bounds on the images that one page may have examined.
const (
	maxImages      = 32
	maxImagePixels = 2_000_000 // in all
)

// images finds the range of colours in the background images that text lies on.
type images struct {
	ctx        context.Context
	options    Options
	known      map[string]layout.Picture
	pixelsLeft int
}

func newImages(ctx context.Context, options Options) *images {
	return &images{ctx: ctx, options: options, known: map[string]layout.Picture{}, pixelsLeft: maxImagePixels}
}

// loads reports whether a browser would draw the image at an address.
func (o Options) loads(url string) bool { return o.FetchSheet != nil || style.IsData(url) }

func (m *images) look(url string) layout.Picture {
	if !m.options.loads(url) {
		return layout.Picture{}
	}
	picture, known := m.known[url]
	if !known {
		picture = layout.Picture{Fill: layout.Anything}
		if len(m.known) < maxImages {
			picture = m.load(url)
		}
		m.known[url] = picture
	}
	return picture
}

func (m *images) load(url string) layout.Picture {
	if style.IsData(url) {
		_, content, _ := style.DecodeData(url)
		return m.examine(content)
	}
	if m.options.FetchImage == nil {
		return layout.Picture{Fill: layout.Anything}
	}
	content, err := m.options.FetchImage(m.ctx, url)
	if err != nil {
		return layout.Picture{Fill: layout.Anything}
	}
	return m.examine(content)
}

// embeddedSize returns the natural size of an image that its address holds, or else a guess.
func embeddedSize(url string, guess float64) (width, height float64) {
	if !style.IsData(url) {
		return guess, guess
	}
	_, content, _ := style.DecodeData(url)
	if size, _, err := image.DecodeConfig(bytes.NewReader(content)); err == nil {
		return float64(size.Width), float64(size.Height)
	}
	width, height = guess, guess
	tokens := html.NewTokenizer(bytes.NewReader(content[max(0, bytes.Index(content, []byte("<svg"))):]))
	tokens.Next()
	for _, attr := range tokens.Token().Attr {
		switch size := numbers(strings.TrimSuffix(attr.Val, "px")); {
		case len(size) != 1:
		case attr.Key == "width":
			width = size[0]
		case attr.Key == "height":
			height = size[0]
		}
	}
	return width, height
}

func (m *images) examine(content []byte) layout.Picture {
	size, format, err := image.DecodeConfig(bytes.NewReader(content))
	picture := layout.Picture{Fill: layout.Anything, Width: size.Width, Height: size.Height}
	animated := format == "gif" && bytes.Contains(content, []byte("NETSCAPE")) || format == "png" && bytes.Contains(content, []byte("acTL"))
	if err != nil || animated || size.Width*size.Height > m.pixelsLeft || size.Width*size.Height == 0 {
		return picture
	}
	m.pixelsLeft -= size.Width * size.Height
	if decoded, _, err := image.Decode(bytes.NewReader(content)); err == nil && !decoded.Bounds().Empty() {
		picture.Fill = extremes(decoded)
	}
	return picture
}

// extremes returns the fill from the darkest pixel to the lightest, as they would look on grey.
func extremes(picture image.Image) layout.Fill {
	var darkest, lightest color.Color
	lowest, highest := uint32(1<<31), uint32(0)
	bounds := picture.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			pixel := picture.At(x, y)
			r, g, b, a := pixel.RGBA()
			level := 2*r + 7*g + b + 5*(0xffff-a)
			if level < lowest {
				darkest, lowest = pixel, level
			}
			if level >= highest {
				lightest, highest = pixel, level
			}
		}
	}
	return layout.Fill{straight(darkest), straight(lightest)}
}

func straight(pixel color.Color) page.Color {
	r, g, b, a := pixel.RGBA()
	if a == 0 {
		return page.Color{}
	}
	return page.Color{R: float64(r) / float64(a), G: float64(g) / float64(a), B: float64(b) / float64(a), A: float64(a) / 0xffff}
}
