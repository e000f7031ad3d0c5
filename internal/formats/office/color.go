package office

import (
	"cmp"
	"strings"

	"github.com/mazznoer/csscolorparser"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

var black = page.Color{A: 1}

// parseColor reads six hexadecimal digits or a colour's name.
func parseColor(text string) (color page.Color, valid bool) {
	if text == "" || text == "auto" || text == "none" {
		return page.Color{}, false
	}
	parsed, err := csscolorparser.Parse(text)
	return page.Color{R: parsed.R, G: parsed.G, B: parsed.B, A: 1}, err == nil
}

// palette is a theme's colours, and the names that a master gives them.
type palette struct {
	theme   *xmltree.Element
	mapping *xmltree.Element
}

var themeAliases = map[string]string{
	"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2", "background1": "lt1", "text1": "dk1", "background2": "lt2", "text2": "dk2",
	"light1": "lt1", "dark1": "dk1", "light2": "lt2", "dark2": "dk2", "hyperlink": "hlink", "followedHyperlink": "folHlink",
}

func (p palette) named(name string) (page.Color, bool) {
	name = cmp.Or(p.mapping.Attr(name), themeAliases[name], name)
	if color, found := (palette{}).colorIn(p.theme.At("a:themeElements", "a:clrScheme", "a:"+name)); found {
		return color, true
	}
	if strings.HasPrefix(name, "lt") { // every viewer's own theme has white paper
		return page.White, true
	}
	return black, strings.HasPrefix(name, "dk")
}

var shortShades = strings.NewReplacer("dk", "dark", "lt", "light", "medium", "medium", "med", "medium")

// colorIn reads the DrawingML colour that is a child of holder.
func (p palette) colorIn(holder *xmltree.Element) (color page.Color, found bool) {
	const whole, turn = 100_000, 60_000
	e := holder.Child("a:srgbClr", "a:schemeClr", "a:sysClr", "a:prstClr", "a:scrgbClr", "a:hslClr")
	if e == nil {
		return color, false
	}
	switch e.Name {
	case "a:schemeClr":
		color, found = p.named(e.Attr("val"))
	case "a:sysClr":
		color, found = parseColor(cmp.Or(e.Attr("lastClr"), map[string]string{"window": "white"}[e.Attr("val")], "black"))
	case "a:scrgbClr":
		color, found = page.Color{R: unit(e.Number("r", 0) / whole), G: unit(e.Number("g", 0) / whole), B: unit(e.Number("b", 0) / whole), A: 1}, true
	case "a:hslClr":
		c := csscolorparser.FromHsl(e.Number("hue", 0)/turn, e.Number("sat", 0)/whole, e.Number("lum", 0)/whole, 1)
		color, found = page.Color{R: c.R, G: c.G, B: c.B, A: 1}, true
	default:
		color, found = parseColor(shortShades.Replace(e.Attr("val")))
	}
	for _, change := range e.Children {
		switch amount := change.Share("val", whole); change.Name {
		case "a:alpha", "a:alphaMod":
			color.A = unit(color.A * amount)
		case "a:lumMod", "a:shade":
			color = withLightness(color, lightness(color)*amount)
		case "a:lumOff":
			color = withLightness(color, lightness(color)+amount)
		case "a:lum":
			color = withLightness(color, amount)
		case "a:inv":
			color = page.Color{R: 1 - color.R, G: 1 - color.G, B: 1 - color.B, A: color.A}
		case "a:tint":
			color = tinted(color, 1-amount)
		}
	}
	return color, found
}

func unit(value float64) float64 { return max(0, min(value, 1)) }

func lightness(c page.Color) float64 { return (max(c.R, c.G, c.B) + min(c.R, c.G, c.B)) / 2 }

// withLightness keeps a colour's hue and saturation.
func withLightness(c page.Color, wanted float64) page.Color {
	wanted = unit(wanted)
	old := lightness(c)
	scale := min(wanted, 1-wanted) / max(min(old, 1-old), 1e-6)
	return page.Color{R: unit(wanted + (c.R-old)*scale), G: unit(wanted + (c.G-old)*scale), B: unit(wanted + (c.B-old)*scale), A: c.A}
}

// tinted moves a colour a share of the way to white, or to black for a negative share.
func tinted(c page.Color, share float64) page.Color {
	switch l := lightness(c); {
	case share < 0:
		return withLightness(c, l*(1+share))
	case share > 0:
		return withLightness(c, l+(1-l)*share)
	}
	return c
}

// fillIn reads the fill that is a child of holder. A gradient or a pattern counts as its mean colour.
func (p palette) fillIn(holder *xmltree.Element) (color page.Color, found bool) {
	fill := holder.Child("a:noFill", "a:solidFill", "a:gradFill", "a:pattFill")
	if fill == nil {
		return color, false
	}
	var colors []page.Color
	for _, part := range append([]*xmltree.Element{fill, fill.Child("a:fgClr"), fill.Child("a:bgClr")}, fill.Child("a:gsLst").Nodes()...) {
		if color, found := p.colorIn(part); found {
			colors = append(colors, color)
		}
	}
	return meanOf(colors), true
}

// shapeFill reads a shape's own fill, or else that of its style.
func (p palette) shapeFill(properties, style *xmltree.Element) page.Color {
	color, found := p.fillIn(properties)
	if reference := style.Child("a:fillRef"); !found && reference.Attr("idx") != "0" {
		color, _ = p.colorIn(reference)
	}
	return color
}

func meanOf(colors []page.Color) (mean page.Color) {
	for _, c := range colors {
		mean = page.Color{R: mean.R + c.R*c.A, G: mean.G + c.G*c.A, B: mean.B + c.B*c.A, A: mean.A + c.A}
	}
	if mean.A == 0 {
		return page.Color{}
	}
	return page.Color{R: mean.R / mean.A, G: mean.G / mean.A, B: mean.B / mean.A, A: mean.A / float64(len(colors))}
}
