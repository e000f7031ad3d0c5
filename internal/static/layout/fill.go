package layout

import (
	"math"

	"picket/internal/page"
	"picket/internal/static/style"
)

var (
	black      = page.Color{A: 1}
	grey       = page.Color{R: 0.5, G: 0.5, B: 0.5, A: 1}
	darkCanvas = page.Color{R: 0x12 / 255.0, G: 0x12 / 255.0, B: 0x12 / 255.0, A: 1}
)

// Fill is paint whose colour lies somewhere from its darkest to its lightest.
// The zero Fill paints nothing.
type Fill [2]page.Color

// Anything is paint of unknown colour.
var Anything = Fill{black, page.White}

// Picture is what is known of an image.
type Picture struct {
	Fill          Fill
	Width, Height int
}

func solid(c page.Color) Fill { return Fill{c, c} }

// brightness orders colours, translucent ones too, as they would look on grey.
func brightness(c page.Color) float64 { return page.Contrast(c.Over(grey), black) }

// spanning returns the fill that ranges over the given colours.
func spanning(colors ...page.Color) Fill {
	f := solid(colors[0])
	darkest, lightest := brightness(colors[0]), brightness(colors[0])
	for _, c := range colors[1:] {
		if level := brightness(c); level < darkest {
			f[0], darkest = c, level
		} else if level > lightest {
			f[1], lightest = c, level
		}
	}
	return f
}

// nearInGrey reports whether a filter that drains colour may leave the two alike. It weighs the channels as they are encoded.
func (f Fill) nearInGrey(other Fill) bool {
	const distinct = 0.25
	return f.distanceInGrey(other) < distinct
}

func greyLevel(c page.Color) float64 { return 0.2126*c.R + 0.7152*c.G + 0.0722*c.B }

func (f Fill) distanceInGrey(other Fill) float64 {
	return min(math.Abs(greyLevel(f[0])-greyLevel(other[0])), math.Abs(greyLevel(f[1])-greyLevel(other[1])))
}

// mayCamouflage reports whether a background varies more within itself than the ink differs from it.
func (f Fill) mayCamouflage(ink Fill) bool {
	return math.Abs(greyLevel(f[1])-greyLevel(f[0])) > f.distanceInGrey(ink)
}

func (f Fill) isClear() bool { return f[0].A == 0 && f[1].A == 0 }

// orNothing returns paint that may or may not be there.
func (f Fill) orNothing() Fill { return spanning(f[0], f[1], page.Color{}) }

func (f Fill) over(under Fill) Fill { return Fill{f[0].Over(under[0]), f[1].Over(under[1])} }

func (f Fill) faded(opacity float64) Fill { return Fill{f[0].Faded(opacity), f[1].Faded(opacity)} }

func (f Fill) inverted() Fill {
	invert := func(c page.Color) page.Color { return page.Color{R: 1 - c.R, G: 1 - c.G, B: 1 - c.B, A: c.A} }
	return Fill{invert(f[1]), invert(f[0])}
}

func hasBackground(s *style.Computed) bool {
	return s.Background.Color.A > 0 || s.Background.Images != nil
}

// background returns what a box paints under its content.
func (j *judge) background(s *style.Computed) Fill {
	if s.Hidden && s != j.window.background.Style || !hasBackground(s) && s.Shadows == nil {
		return Fill{}
	}
	if fill, known := j.backgrounds[s]; known {
		return fill
	}
	fill := solid(s.Background.Color)
	for i := range s.Background.Images {
		fill = j.image(&s.Background, s.Background.Images[len(s.Background.Images)-1-i]).over(fill)
	}
	for _, shadow := range s.Shadows {
		if shadow.Inset && shadow.Reach() > style.HarmlessReach {
			fill = solid(shadow.Color).orNothing().over(fill)
		}
	}
	j.backgrounds[s] = fill
	return fill
}

func (j *judge) image(background *style.Background, image style.Image) Fill {
	const icon = 32
	extent, fill := background.Extent, Anything
	if background.Repeat == style.Once && extent == style.Speck {
		return Fill{}
	}
	switch {
	case image.URL != "":
		picture := j.images(image.URL)
		fill = picture.Fill
		if background.Repeat == style.Once && extent == style.Natural && picture.Width > 0 && max(picture.Width, picture.Height) <= icon {
			return Fill{}
		}
	case image.Colors != nil:
		fill = spanning(image.Colors...)
		if extent == style.Natural {
			extent = style.Whole
		}
	}
	if background.Blended && !fill.isClear() {
		return Anything
	}
	if extent == style.Speck || background.Repeat != style.Tiled && (extent != style.Whole || background.Shifted) {
		return fill.orNothing()
	}
	return fill
}
