package css_test

import (
	"math"
	"testing"

	"picket/internal/page"
	"picket/internal/static/css"
)

var window = css.Window{Width: 1280, Height: 800}

func TestLengths(t *testing.T) {
	units := css.Units{Em: 20, Rem: 10, Window: window}
	for text, want := range map[string]struct {
		css.Length
		css.Reading
	}{
		"1.5em":                            {Length: css.Length{Pixels: 30}},
		"12PT":                             {Length: css.Length{Pixels: 16}},
		"calc(50% - 2 * (1rem + 1vw / 2))": {Length: css.Length{Pixels: -32.8, Percent: 50}},
		"clamp(30px, 1em, 10px)":           {Length: css.Length{Pixels: 30}},
		"min(100%, 600px)":                 {css.Length{Pixels: 600}, css.Rough},
		"calc(1px+ 1px)":                   {Reading: css.Invalid},
		"calc(1px + 1)":                    {Reading: css.Invalid},
		"3":                                {Reading: css.Invalid},
		"3pxpx":                            {Reading: css.Invalid},
		"3cqw":                             {Reading: css.Unknown},
		"round(3px, 2px)":                  {Reading: css.Unknown},
	} {
		got, reading := units.Length(css.Parse(text)[0])
		if reading != want.Reading || reading < css.Unknown && math.Abs(got.Of(1000)-want.Of(1000)) > 1e-9 {
			t.Errorf("%s: %v, reading %d; want %v", text, got, reading, want)
		}
	}
}

func TestColors(t *testing.T) {
	halfRed := page.Color{R: 1, A: 0.5}
	for _, text := range []string{
		"rgba(255,0,0,.5)", "RGB(100% 0 none / 50%)", "rgb(calc(200 + 99) 0 0/.5)", "hsl(1turn 100 50 / .5)", "#ff000080",
		"color(srgb 1 0 0 / .5)", "color-mix(in oklab, red, transparent)", "light-dark(#f008, blue)",
	} {
		got, reading := css.Palette{}.Color(css.Parse(text)[0])
		if reading >= css.Unknown || math.Abs(got.R-1)+got.G+got.B+math.Abs(got.A-halfRed.A) > 0.04 {
			t.Errorf("%s: %v, reading %d", text, got, reading)
		}
	}
}

func TestMediaQueries(t *testing.T) {
	for query, want := range map[string]css.Truth{
		"": css.Yes,
		"print, only screen and (min-width:80em)":     css.Yes,
		"not all and (max-width: 600px)":              css.Yes,
		"(400px <= width < 1280px)":                   css.No,
		"(width > 1px) and (height > 1px) or (color)": css.No,
		"(-webkit-min-device-pixel-ratio: 2)":         css.No,
		"(min-resolution: 96dpi)":                     css.Yes,
		"screen and (hover: hover)":                   css.Yes,
		"(pointer: coarse)":                           css.No,
		"(color-gamut: p3)":                           css.Maybe,
		"print and (hover: hover)":                    css.No,
	} {
		if got := window.Matches(css.Parse(query)); got != want {
			t.Errorf("%q: %d, want %d", query, got, want)
		}
	}
}

// FuzzValues checks that whatever is read as a length or a colour is a usable number.
func FuzzValues(f *testing.F) {
	f.Add("calc(1e999px / 0) hsl(1e99 -5% 3% / none) color-mix(in srgb, red 0%, blue 0%) u\\72l(")
	f.Fuzz(func(t *testing.T, text string) {
		values := css.Parse(text)
		window.Matches(values)
		for _, v := range values {
			length, _ := css.Units{Em: 16, Window: window}.Length(v)
			color, _ := css.Palette{}.Color(v)
			if total := length.Of(1) + page.Contrast(color, page.White) + color.A; math.IsNaN(total) || math.IsInf(total, 0) {
				t.Errorf("%v, %v", length, color)
			}
		}
	})
}
