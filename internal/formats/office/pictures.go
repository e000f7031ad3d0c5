package office

import (
	"bytes"
	"image"
	"image/color"
	_ "image/gif" // the formats that pictures on slides come in
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp" // as pasted from older programs

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

const (
	// pictureSide is the side of the grid of colours that is kept of a picture.
	pictureSide = 32
	// maxPicturePixels bounds one picture that is decoded, and maxPictures how many are.
	maxPicturePixels, maxPictures = 25_000_000, 100
)

// picture is nil for one that cannot be decoded.
type picture [pictureSide][pictureSide]page.Color

func (d *deck) pictureAt(name string) *picture {
	if known, found := d.pictures[name]; found || len(d.pictures) >= maxPictures || d.hasFailed() {
		return known
	}
	d.pictures[name] = nil
	data, err := d.unpack(name)
	if err != nil {
		return nil
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err != nil || size.Width*size.Height > maxPicturePixels {
		return nil
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	grid, bounds := new(picture), decoded.Bounds()
	for y := range grid {
		for x := range grid[y] {
			pixel := color.NRGBAModel.Convert(decoded.At(bounds.Min.X+(2*x+1)*bounds.Dx()/(2*pictureSide), bounds.Min.Y+(2*y+1)*bounds.Dy()/(2*pictureSide))).(color.NRGBA)
			grid[y][x] = page.Color{R: float64(pixel.R) / 255, G: float64(pixel.G) / 255, B: float64(pixel.B) / 255, A: float64(pixel.A) / 255}
		}
	}
	d.pictures[name] = grid
	return grid
}

// pictureColor returns the mean colour of a shape's picture in an area of the slide.
func (d *deck) pictureColor(sh *shape, area page.Rect) page.Color {
	if sh.picture == "" || d.pictureAt(sh.picture) == nil {
		return page.Color{}
	}
	area = onto(sh.box, page.RectAt(0, 0, pictureSide, pictureSide)).apply(area)
	cell := func(at float64) int { return max(0, min(int(at), pictureSide-1)) }
	var colors []page.Color
	for y := cell(area.Top()); y <= cell(area.Bottom()); y++ {
		colors = append(colors, d.pictureAt(sh.picture)[y][cell(area.Left()):max(cell(area.Left()), cell(area.Right()))+1]...)
	}
	return meanOf(colors).Faded(1 - sh.fading)
}

// setPicture fills a shape with the picture of a blipFill, if there is one.
func (sh *shape) setPicture(fill *xmltree.Element, targets map[string]string) {
	blip := fill.Child("a:blip")
	sh.picture, sh.fading = targets[blip.Attr("r:embed")], 1-unit(blip.Child("a:alphaModFix").Share("amt", 100_000))
}
