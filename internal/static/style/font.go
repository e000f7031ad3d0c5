package style

import (
	"math"
	"slices"
	"strings"

	"picket/internal/static/css"
)

// FontSize is a specified size.
type FontSize struct {
	Pixels   float64
	Absolute bool // it does not derive from the browser's default size
}

// Family is what matters about a list of fonts.
type Family struct {
	Monospace bool
	Doubtful  bool // the page supplies the font, which may draw anything
	generic   bool // just "monospace", whose default size is smaller
}

// LineHeight is a length, or a multiple of each element's own font size.
type LineHeight struct {
	Pixels, Factor float64
}

var normalLineHeight = LineHeight{Factor: 1.15}

const (
	monospaceDefaultSize = 13
	largestPlainFont     = 100
	scriptScale          = 0.71 // for each level of math-depth
	// Chromium raises a size that derives from the default to at least this.
	smallestRelativeFont = 6
)

func defineFont(t *table) {
	define(t, "font-family", func(c *Computed) *Family { return &c.Family }, parseFamily).inherit().tolerate().during(schemePhase)
	define(t, "math-depth", func(c *Computed) *int { return &c.MathDepth }, parseMathDepth).inherit().during(schemePhase)
	define(t, "font-size", func(c *Computed) *FontSize { return &c.Size }, single(parseFontSize)).inherit().tolerate().during(fontPhase)
	define(t, "font-weight", func(c *Computed) *bool { return &c.Bold }, single(parseWeight)).inherit().tolerate()
	define(t, "font-style", func(c *Computed) *bool { return &c.Italic }, parseFontStyle).inherit().tolerate()
	define(t, "line-height", func(c *Computed) *LineHeight { return &c.LineHeight }, single(parseLineHeight)).inherit().tolerate()
	t.shorthand("font", "font-style font-weight font-size line-height font-family", expandFont)
}

// drawnFontSize applies the adjustments that Chromium makes to a specified size.
func (c *Computed) drawnFontSize() float64 {
	if c.Family.generic && !c.Size.Absolute {
		return c.Size.Pixels * monospaceDefaultSize / css.DefaultFontSize
	}
	return c.Size.Pixels
}

var sizeKeywords = map[string]float64{
	"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32,
	"xxx-large": 48, "-webkit-xxx-large": 48,
}

func parseFontSize(e *environment, v css.Value) (FontSize, css.Reading) {
	size, reading := e.parent.Size, css.Exact
	switch keyword := v.Keyword(); {
	case keyword == "smaller":
		size.Pixels /= 1.2
	case keyword == "larger":
		size.Pixels *= 1.2
	case keyword == "math":
		size.Pixels *= math.Pow(scriptScale, float64(e.mathDepth-e.parent.MathDepth))
		reading = css.Rough
	case sizeKeywords[keyword] != 0:
		size = FontSize{Pixels: sizeKeywords[keyword]}
	default:
		inParent := *e
		inParent.units.Em = size.Pixels
		var length css.Length
		if length, reading = inParent.length(v); v.Number < 0 {
			return size, css.Invalid
		}
		size.Pixels = max(0, length.Of(size.Pixels))
		size.Absolute = size.Absolute || v.Kind != css.Percentage && v.Text != "em"
	}
	borderline := size.Pixels > 0 && size.Pixels < smallestRelativeFont+2 && !css.IsAbsolute(v)
	return size, max(reading, exactIf(!borderline && size.Pixels <= largestPlainFont))
}

func parseMathDepth(e *environment, values []css.Value) (int, css.Reading) {
	const deepest = 20
	v, base := values[0], 0
	if v.Keyword() == "auto-add" {
		return e.parent.MathDepth + 1, css.Rough
	}
	if v.Kind == css.Function && v.Text == "add" && len(v.Args) == 1 {
		v, base = v.Args[0], e.parent.MathDepth
	}
	return base + int(v.Number), knownIf(len(values) == 1 && v.Kind == css.Number && v.Number >= 0 && v.Number <= deepest)
}

func parseFamily(e *environment, values []css.Value) (Family, css.Reading) {
	family := Family{generic: css.Keyword(values) == "monospace"}
	reading := css.Exact
	for _, part := range css.Split(values, ",") {
		name, ok := familyName(part)
		if !ok {
			return family, css.Unread(part...)
		}
		doubtful, supplied := e.fonts[name]
		family.Doubtful = family.Doubtful || doubtful || strings.Contains(name, "dings") || name == "symbol"
		typewriter := css.Among("courier consolas menlo monaco", strings.TrimSuffix(name, " new"))
		family.Monospace = family.Monospace || typewriter || strings.Contains(name, "mono")
		reading = max(reading, exactIf(!supplied))
	}
	return family, reading
}

func familyName(values []css.Value) (string, bool) {
	if len(values) == 1 && (values[0].Kind == css.String || values[0].Kind == css.Ident) {
		return css.Lower(values[0].Text), !isWideKeyword(values[0].Keyword())
	}
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = v.Keyword()
	}
	return strings.Join(words, " "), len(words) > 0 && !slices.Contains(words, "")
}

func parseWeight(e *environment, v css.Value) (bool, css.Reading) {
	if keyword := v.Keyword(); css.Among("normal lighter bold bolder", keyword) {
		return strings.HasPrefix(keyword, "bold"), css.Exact
	}
	if weight, ok := e.units.Number(v); ok && weight >= 1 && weight <= 1000 {
		return weight >= 600, css.Exact
	}
	return false, css.Invalid
}

func parseFontStyle(_ *environment, values []css.Value) (bool, css.Reading) {
	if keyword := values[0].Keyword(); css.Among("normal italic oblique", keyword) {
		return keyword != "normal", css.Exact
	}
	return false, css.Invalid
}

func parseLineHeight(e *environment, v css.Value) (LineHeight, css.Reading) {
	if v.Keyword() == "normal" {
		return normalLineHeight, css.Exact
	}
	if v.Number < 0 {
		return LineHeight{}, css.Invalid
	}
	if factor, ok := e.units.Number(v); ok {
		return LineHeight{Factor: max(0, factor)}, css.Exact
	}
	length, reading := e.units.Length(v)
	return LineHeight{Pixels: max(0, length.Of(e.units.Em))}, reading
}

func expandFont(e *environment, values []css.Value) ([][]css.Value, css.Reading) {
	if css.Among("caption icon menu message-box small-caption status-bar -webkit-small-control -webkit-control", css.Keyword(values)) {
		return [][]css.Value{nil, nil, identifier("small"), nil, identifier("system-ui")}, css.Rough
	}
	var slant, weight, variant, lineHeight []css.Value
	for count := 0; len(values) > 1 && count < 4; count++ {
		keyword, part := values[0].Keyword(), &variant
		if _, reading := parseWeight(e, values[0]); reading == css.Exact {
			part = &weight
		} else if keyword == "italic" || keyword == "oblique" {
			part = &slant
		} else if keyword != "small-caps" && !strings.HasSuffix(keyword, "condensed") && !strings.HasSuffix(keyword, "expanded") {
			break
		}
		if keyword != "normal" {
			if *part != nil {
				return nil, css.Unknown
			}
			*part = values[:1]
		}
		values = values[1:]
	}
	size, rest := values[:1], values[1:]
	if len(rest) > 1 && rest[0].IsDelim("/") {
		lineHeight, rest = rest[1:2], rest[2:]
	}
	if len(rest) == 0 || size[0].Kind == css.Number && size[0].Number != 0 {
		return nil, css.Invalid
	}
	return [][]css.Value{slant, weight, size, lineHeight, rest}, css.Exact
}
