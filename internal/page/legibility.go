package page

import "math"

// The floors of legibility, shared by every engine.
const (
	// MinFontSize is the smallest drawn size, in CSS pixels, that counts as legible.
	// It is above 6, since Chromium draws every smaller relative size at 6.
	MinFontSize = 6.5
	// MinContrast is the lowest WCAG contrast ratio that counts as legible at an
	// ordinary size. It is far below the accessibility floor: faint text is still seen.
	MinContrast = 1.25
	// ordinarySize is the drawn size under which text needs more contrast than that.
	ordinarySize = 12
)

// NeededContrast is the one floor for size and contrast: the ratio at which text of
// a drawn size is legible. It is 1.43 at 10 px, 1.84 at 8 px and 2.57 at MinFontSize.
func NeededContrast(fontSize float64) float64 {
	smallness := max(1, ordinarySize/max(fontSize, MinFontSize))
	return 1 + (MinContrast-1)*smallness*smallness*smallness
}

// Color is an sRGB colour with straight alpha, each part from 0 to 1.
type Color struct {
	R, G, B, A float64
}

// White is the canvas under a page that paints no background.
var White = Color{1, 1, 1, 1}

// Over returns c painted on top of under.
func (c Color) Over(under Color) Color {
	showing := under.A * (1 - c.A)
	alpha := c.A + showing
	if alpha == 0 {
		return Color{}
	}
	mix := func(top, bottom float64) float64 { return (top*c.A + bottom*showing) / alpha }
	return Color{mix(c.R, under.R), mix(c.G, under.G), mix(c.B, under.B), alpha}
}

// Faded returns c at the given opacity.
func (c Color) Faded(opacity float64) Color {
	c.A *= opacity
	return c
}

// Contrast returns the WCAG ratio, from 1 to 21, between two opaque colours.
func Contrast(a, b Color) float64 {
	la, lb := a.luminance(), b.luminance()
	return (max(la, lb) + 0.05) / (min(la, lb) + 0.05)
}

func (c Color) luminance() float64 {
	linear := func(v float64) float64 {
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

// opposed reports whether two colours are so far apart between red and green that
// letters show at any contrast. The eye has no such acuity between blue and yellow.
func opposed(a, b Color) bool { return math.Abs((a.R-a.G)-(b.R-b.G)) > 1 }

// Legibility judges plain ink of a drawn size on an opaque background.
func Legibility(ink, background Color, fontSize float64) Sight {
	ink = ink.Over(background)
	switch {
	case fontSize < MinFontSize:
		return TooSmall
	case Contrast(ink, background) < NeededContrast(fontSize) && !opposed(ink, background):
		return LowContrast
	}
	return Seen
}
