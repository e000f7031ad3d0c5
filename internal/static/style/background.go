package style

import (
	"slices"
	"strings"

	"picket/internal/page"
	"picket/internal/static/css"
)

// Background is what a box paints behind its content.
type Background struct {
	Color   page.Color
	Images  []Image // from the top down
	Extent  Extent
	Repeat  Repeat
	Shifted bool // an image is positioned by a length, and may lie outside the box
	Blended bool
	InText  bool // it is painted only inside the letters
}

// Image is a picture's address or the colours of a gradient. With neither, it could be anything.
type Image struct {
	URL    string
	Colors []page.Color
}

// Repeat is how a background image is tiled.
type Repeat uint8

// The repeats.
const (
	Tiled  Repeat = iota
	Patchy        // in one direction, or with gaps
	Once
)

// Extent is how much of its box a background image covers when it does not repeat.
type Extent uint8

// The extents.
const (
	Natural Extent = iota
	Whole
	Partial
	Speck // an icon or a rule, too small to hide a word
)

func defineBackground(t *table) {
	define(t, "background-color", func(c *Computed) *page.Color { return &c.Background.Color },
		single(func(e *environment, v css.Value) (page.Color, css.Reading) { return e.quirkyColor(v) }))
	define(t, "background-image", func(c *Computed) *[]Image { return &c.Background.Images }, parseImages)
	define(t, "background-size -webkit-background-size", func(c *Computed) *Extent { return &c.Background.Extent }, parseExtent)
	define(t, "background-repeat", func(c *Computed) *Repeat { return &c.Background.Repeat }, parseRepeat)
	define(t, "background-position background-position-x background-position-y", func(c *Computed) *bool { return &c.Background.Shifted },
		anyValue(func(v css.Value) bool {
			return v.Kind == css.Function || v.Kind == css.Dimension && v.Number != 0 || v.Number < 0 || v.Number > 100
		}))
	define(t, "background-clip -webkit-background-clip", func(c *Computed) *bool { return &c.Background.InText }, parseBackgroundClip)
	define(t, "background-blend-mode", func(c *Computed) *bool { return &c.Background.Blended },
		anyValue(func(v css.Value) bool { return v.Kind != css.Delim && v.Keyword() != "normal" }))
	t.shorthand("background",
		"background-color background-image background-size background-repeat background-position background-clip", expandBackground)
}

func anyValue(test func(css.Value) bool) parser[bool] {
	return func(_ *environment, values []css.Value) (bool, css.Reading) {
		return slices.ContainsFunc(values, test), css.Exact
	}
}

func parseRepeat(_ *environment, values []css.Value) (Repeat, css.Reading) {
	switch css.Keyword(values) {
	case "repeat":
		return Tiled, css.Exact
	case "no-repeat":
		return Once, css.Exact
	}
	return Patchy, css.Exact
}

const boxKeywords = "border-box padding-box content-box"

func parseBackgroundClip(_ *environment, values []css.Value) (bool, css.Reading) {
	layers := css.Split(values, ",")
	inText := 0
	for _, layer := range layers {
		if keyword := css.Keyword(layer); keyword == "text" {
			inText++
		} else if !css.Among(boxKeywords, keyword) {
			return false, css.Unknown
		}
	}
	if inText == 0 {
		return false, css.Exact
	}
	return true, knownIf(inText == len(layers))
}

func parseImages(e *environment, values []css.Value) ([]Image, css.Reading) {
	var images []Image
	for _, layer := range css.Split(values, ",") {
		switch {
		case css.Keyword(layer) == "none" || len(layer) == 1 && layer[0].Kind == css.URL && layer[0].Text == "":
		case len(layer) != 1 || layer[0].Kind != css.URL && layer[0].Kind != css.Function || css.IsForeign(layer[0].Text):
			return nil, css.Invalid
		case layer[0].Kind == css.URL:
			images = append(images, Image{URL: e.resolve(layer[0].Text)})
		default:
			images = append(images, Image{Colors: gradientColors(e, layer[0])})
		}
	}
	return images, exactIf(images == nil)
}

func parseExtent(e *environment, values []css.Value) (Extent, css.Reading) {
	const icon, rule = 32, 4
	switch css.Keyword(values) {
	case "auto":
		return Natural, css.Exact
	case "cover":
		return Whole, css.Exact
	}
	if len(css.Split(values, ",")) > 1 {
		return Partial, css.Exact
	}
	whole, widest, thinnest := true, 0.0, e.units.Window.Width
	for _, v := range values {
		size, reading := e.units.Length(v)
		whole = whole && (v.Keyword() == "auto" || size.Percent >= 100)
		if reading < css.Unknown {
			pixels := size.Of(e.units.Window.Width)
			widest, thinnest = max(widest, pixels), min(thinnest, pixels)
		}
	}
	switch {
	case whole:
		return Whole, css.Exact
	case thinnest <= rule || thinnest <= widest && widest <= icon:
		return Speck, css.Exact
	}
	return Partial, css.Exact
}

// The longhands of "background", in the order of its definition.
const (
	colorPart = iota
	imagePart
	sizePart
	repeatPart
	positionPart
	clipPart
	attachmentPart
)

func expandBackground(e *environment, values []css.Value) ([][]css.Value, css.Reading) {
	parts := make([][]css.Value, attachmentPart+1)
	layers := css.Split(values, ",")
	for i, layer := range layers {
		found, reading := splitBackgroundLayer(e, layer)
		if reading != css.Exact {
			return nil, reading
		}
		if len(layer) == 0 || found[colorPart] != nil && i < len(layers)-1 {
			return nil, css.Invalid
		}
		appendLayer(parts, found[:])
	}
	return parts, css.Exact
}

func splitBackgroundLayer(e *environment, layer []css.Value) (found [attachmentPart + 1][]css.Value, reading css.Reading) {
	mostValues := [...]int{colorPart: 1, imagePart: 1, sizePart: 2, repeatPart: 2, positionPart: 4, clipPart: 2, attachmentPart: 1}
	afterSlash := false
	for _, v := range layer {
		if v.IsDelim("/") && !afterSlash && found[positionPart] != nil {
			afterSlash = true
			continue
		}
		part, reading := backgroundPart(e, v)
		if part == positionPart && afterSlash {
			part = sizePart
		}
		if reading >= css.Unknown {
			return found, reading
		}
		if found[part] = append(found[part], v); len(found[part]) > mostValues[part] || part == sizePart && !afterSlash {
			return found, css.Invalid
		}
	}
	if afterSlash && found[sizePart] == nil || isContradictory(found[positionPart]) {
		return found, css.Unknown
	}
	if boxes := found[clipPart]; len(boxes) == 2 {
		found[clipPart] = boxes[1:]
	}
	return found, css.Exact
}

// isContradictory reports whether a position may be one that browsers reject.
func isContradictory(position []css.Value) bool {
	var across, down, keywords int
	for _, v := range position {
		if css.Among("left right", v.Keyword()) {
			across++
		} else if css.Among("top bottom", v.Keyword()) {
			down++
		}
		if v.Kind == css.Ident {
			keywords++
		}
	}
	return across > 1 || down > 1 || len(position) > 2 && keywords != 2
}

func backgroundPart(e *environment, v css.Value) (int, css.Reading) {
	switch keyword := v.Keyword(); {
	case keyword == "none" || v.Kind == css.URL || v.Kind == css.Function && (strings.Contains(v.Text, "gradient") || strings.Contains(v.Text, "image")):
		return imagePart, css.Exact
	case css.Among("repeat no-repeat repeat-x repeat-y space round", keyword):
		return repeatPart, css.Exact
	case css.Among("left right top bottom center", keyword):
		return positionPart, css.Exact
	case css.Among("auto cover contain", keyword):
		return sizePart, css.Exact
	case css.Among("scroll fixed local", keyword):
		return attachmentPart, css.Exact
	case css.Among(boxKeywords+" text border-area", keyword):
		return clipPart, css.Exact
	}
	if _, reading := e.units.Length(v); reading < css.Unknown || v.Kind == css.Dimension {
		return positionPart, reading
	}
	_, reading := e.palette.Color(v)
	return colorPart, reading
}
