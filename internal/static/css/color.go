package css

import (
	"strconv"
	"strings"

	"github.com/mazznoer/csscolorparser"

	"picket/internal/page"
)

// Palette holds what colour keywords refer to.
type Palette struct {
	Current page.Color
	Dark    bool // the dark colour scheme is in use
}

// systemColors gives Chromium's colours in the light and the dark scheme.
var systemColors = map[string][2]string{
	"canvas":       {"#fff", "#121212"},
	"canvastext":   {"#000", "#fff"},
	"window":       {"#fff", "#121212"},
	"windowtext":   {"#000", "#fff"},
	"linktext":     {"#00e", "#9e9eff"},
	"-webkit-link": {"#00e", "#9e9eff"},
	"field":        {"#fff", "#3b3b3b"},
	"fieldtext":    {"#000", "#fff"},
	"buttonface":   {"#efefef", "#6b6b6b"},
	"buttontext":   {"#000", "#fff"},
	"graytext":     {"#808080", "#808080"},
	"mark":         {"#ff0", "#ff0"},
	"marktext":     {"#000", "#000"},
}

// platformColors are valid, but differ between systems.
const platformColors = "accentcolor accentcolortext activetext buttonborder highlight highlighttext selecteditem" +
	" selecteditemtext visitedtext activeborder activecaption appworkspace background buttonhighlight buttonshadow" +
	" captiontext inactiveborder inactivecaption inactivecaptiontext infobackground infotext menu menutext scrollbar" +
	" threeddarkshadow threedface threedhighlight threedlightshadow threedshadow windowframe -webkit-activelink" +
	" -webkit-focus-ring-color"

// Color reads a colour.
func (p Palette) Color(v Value) (page.Color, Reading) {
	switch v.Kind {
	case Hash:
		return libraryColor("#"+v.Text, Invalid)
	case Ident:
		return p.keyword(v.Keyword())
	case Function:
		return p.function(v)
	case TooDeep:
		return page.Color{}, Unknown
	}
	return page.Color{}, Invalid
}

func (p Palette) keyword(name string) (page.Color, Reading) {
	schemes, system := systemColors[name]
	switch {
	case name == "currentcolor":
		return p.Current, Exact
	case system && p.Dark:
		return libraryColor(schemes[1], Invalid)
	case system:
		return libraryColor(schemes[0], Invalid)
	case Among(platformColors, name):
		return page.Color{}, Unknown
	}
	if color, named := NamedColor(name); named {
		return color, Exact
	}
	return page.Color{}, Invalid
}

// NamedColor returns a colour such as "teal".
func NamedColor(name string) (page.Color, bool) {
	// The library also takes functions and bare hexadecimal.
	if strings.Trim(name, hexDigits) == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz") != "" {
		return page.Color{}, false
	}
	color, reading := libraryColor(name, Invalid)
	return color, reading == Exact
}

func libraryColor(text string, failure Reading) (page.Color, Reading) {
	c, err := csscolorparser.Parse(text)
	if err != nil || strings.TrimSpace(text) != text {
		return page.Color{}, failure
	}
	return page.Color{R: unit(c.R), G: unit(c.G), B: unit(c.B), A: unit(c.A)}, Exact
}

func unit(part float64) float64 { return max(0, min(clampHuge(part), 1)) }

func (p Palette) function(v Value) (page.Color, Reading) {
	switch v.Text {
	case "rgb", "rgba", "hsl", "hsla":
		return channelColor(v.Text[:3], v.Args, Exact)
	case "hwb", "lab", "lch", "oklab", "oklch":
		return channelColor(v.Text, v.Args, Rough)
	case "color":
		if len(v.Args) > 0 && (v.Args[0].Keyword() == "srgb" || v.Args[0].Keyword() == "display-p3") {
			return fractionColor(v.Args[1:])
		}
	case "color-mix":
		return p.mix(Split(v.Args, ","))
	case "light-dark":
		return p.byScheme(v.Args)
	}
	return page.Color{}, Unknown
}

func (p Palette) byScheme(args []Value) (page.Color, Reading) {
	if len(args) != 3 || !args[1].IsDelim(",") {
		return page.Color{}, Unknown
	}
	light, lightReading := p.Color(args[0])
	dark, darkReading := p.Color(args[2])
	if p.Dark {
		light = dark
	}
	return light, max(lightReading, darkReading)
}

// channels returns the three channels and the alpha, if any, of a colour
// function. The library accepts mixtures of syntax that a browser drops.
func channels(name string, args []Value) ([]Value, bool) {
	parts := Split(args, ",")
	if len(parts) == 1 {
		if len(args) == 5 && args[3].IsDelim("/") {
			return []Value{args[0], args[1], args[2], args[4]}, true
		}
		return args, len(args) == 3
	}
	var values []Value
	for _, part := range parts {
		if len(part) != 1 || part[0].Kind == Ident {
			return nil, false
		}
		values = append(values, part[0])
	}
	if len(values) != 3 && len(values) != 4 {
		return nil, false
	}
	percent := func(i int) bool { return values[i].Kind == Percentage }
	if name == "rgb" {
		return values, percent(0) == percent(1) && percent(1) == percent(2)
	}
	return values, name == "hsl" && values[1].Kind != Number && values[2].Kind != Number
}

var hueChannel = map[string]int{"hsl": 1, "hwb": 1, "lch": 3, "oklch": 3}

func channelColor(name string, args []Value, reading Reading) (page.Color, Reading) {
	values, ok := channels(name, args)
	if !ok {
		if len(args) > 0 && args[0].Keyword() == "from" {
			return page.Color{}, Unknown
		}
		return page.Color{}, Invalid
	}
	text := name + "("
	for i, v := range values {
		isHue := hueChannel[name] == i+1
		channel, ok := channelText(v, isHue)
		if !ok {
			return page.Color{}, Unread(v)
		}
		if hueChannel[name] == 1 && (i == 1 || i == 2) && !strings.HasSuffix(channel, "%") {
			channel += "%"
		}
		if i == 3 {
			text += "/ "
		}
		text += channel + " "
	}
	color, parsed := libraryColor(strings.TrimSpace(text)+")", Unknown)
	return color, max(reading, parsed)
}

func channelText(v Value, isHue bool) (string, bool) {
	format := func(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
	if v.Keyword() == "none" {
		return "0", true
	}
	if number, ok := (Units{}).Number(v); ok {
		return format(number), true
	}
	if isHue {
		degrees, ok := Degrees(v)
		return format(degrees), ok
	}
	fraction, reading := Units{}.Fraction(v)
	return format(fraction*100) + "%", reading == Exact
}

// fractionColor reads the channels of color() as sRGB, which is near enough for display-p3.
func fractionColor(args []Value) (page.Color, Reading) {
	values, ok := channels("color", args)
	if !ok {
		return page.Color{}, Invalid
	}
	parts := [4]float64{3: 1}
	for i, v := range values {
		fraction, reading := Units{}.Fraction(v)
		if reading != Exact {
			return page.Color{}, Unknown
		}
		parts[i] = unit(fraction)
	}
	return page.Color{R: parts[0], G: parts[1], B: parts[2], A: parts[3]}, Rough
}

// mix evaluates color-mix in sRGB, whatever space it names.
func (p Palette) mix(args [][]Value) (page.Color, Reading) {
	const spaces = "srgb srgb-linear oklab oklch lab lch hsl hwb xyz"
	if len(args) != 3 || len(args[0]) != 2 || args[0][0].Keyword() != "in" || !Among(spaces, args[0][1].Keyword()) {
		return page.Color{}, Unknown
	}
	first, firstShare, firstOK := p.ingredient(args[1])
	second, secondShare, secondOK := p.ingredient(args[2])
	switch {
	case firstShare < 0 && secondShare < 0:
		firstShare, secondShare = 0.5, 0.5
	case firstShare < 0:
		firstShare = 1 - secondShare
	case secondShare < 0:
		secondShare = 1 - firstShare
	}
	if !firstOK || !secondOK {
		return page.Color{}, Unknown
	}
	a, b := first.A*firstShare, second.A*secondShare
	blend := func(x, y float64) float64 { return unit((x*a + y*b) / (a + b)) }
	alpha := (a + b) / max(1, firstShare+secondShare)
	return page.Color{R: blend(first.R, second.R), G: blend(first.G, second.G), B: blend(first.B, second.B), A: alpha}, Rough
}

// ingredient reads a colour and its share, which is negative when left out.
func (p Palette) ingredient(values []Value) (color page.Color, share float64, ok bool) {
	share = -1
	if len(values) == 2 && values[1].Kind == Percentage && values[1].Number >= 0 && values[1].Number <= 100 {
		share, values = values[1].Number/100, values[:1]
	}
	if len(values) != 1 {
		return color, share, false
	}
	color, reading := p.Color(values[0])
	return color, share, reading < Unknown
}
