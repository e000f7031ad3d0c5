package style

import (
	"math"
	"slices"

	"picket/internal/page"
	"picket/internal/static/css"
)

func defineText(t *table) {
	define(t, "color-scheme", func(c *Computed) *bool { return &c.DarkScheme }, parseScheme).inherit().during(schemePhase)
	color := define(t, "color", func(c *Computed) *page.Color { return &c.Color }, single(parseTextColor)).inherit().during(fontPhase)
	color.copy = func(to, from *Computed) { to.Color, to.OtherColor = from.Color, from.OtherColor }
	define(t, "-webkit-text-fill-color", func(c *Computed) *Paint { return &c.TextFill }, single(parsePaint)).inherit()
	define(t, "visibility", func(c *Computed) *Visibility { return &c.Visibility },
		keywords(map[string]Visibility{"visible": {}, "hidden": {Hidden: true}, "collapse": {true, true}}, "collapse")).inherit().tolerate()
	define(t, "direction", func(c *Computed) *bool { return &c.RightToLeft },
		keywords(map[string]bool{"ltr": false, "rtl": true}, "rtl")).inherit().tolerate()
	define(t, "writing-mode -webkit-writing-mode", func(c *Computed) *bool { return &c.Vertical },
		func(_ *environment, values []css.Value) (bool, css.Reading) {
			return !css.Among("horizontal-tb lr lr-tb rl rl-tb", css.Keyword(values)), css.Rough
		}).inherit()
	define(t, "unicode-bidi", func(c *Computed) *bool { return &c.BidiForced }, keywords(map[string]bool{
		"normal": false, "embed": false, "isolate": false, "plaintext": false, "bidi-override": true, "isolate-override": true,
	}, "plaintext"))
	define(t, "list-style list-style-type", func(c *Computed) *page.Numbering { return &c.Numbering }, parseListStyle).inherit().tolerate()
	defineSpacing(t)
	defineDecoration(t)
}

func defineSpacing(t *table) {
	define(t, "white-space-collapse", func(c *Computed) *Spaces { return &c.Spaces }, keywords(map[string]Spaces{
		"collapse": Collapses, "preserve-breaks": KeepsLines, "preserve": KeepsSpaces, "break-spaces": KeepsSpaces,
	}, "")).inherit().tolerate()
	define(t, "text-wrap-mode text-wrap", func(c *Computed) *bool { return &c.NoWrap }, keywords(map[string]bool{
		"nowrap": true, "wrap": false, "balance": false, "pretty": false, "stable": false,
	}, "")).inherit().tolerate()
	t.shorthand("white-space", "white-space-collapse text-wrap-mode", expandWhiteSpace)
	define(t, "overflow-wrap word-wrap word-break", func(c *Computed) *bool { return &c.BreaksWords }, keywords(map[string]bool{
		"normal": false, "keep-all": false, "break-word": true, "anywhere": true, "break-all": true,
	}, "")).inherit().tolerate()
	define(t, "letter-spacing", func(c *Computed) *float64 { return &c.LetterSpacing }, single(parseSpacing)).inherit().tolerate()
	define(t, "word-spacing", func(c *Computed) *float64 { return &c.WordSpacing }, single(parseSpacing)).inherit()
	define(t, "text-indent", func(c *Computed) *css.Length { return &c.Indent }, parseIndent).inherit()
	define(t, "vertical-align", func(c *Computed) *int { return &c.Baseline }, single(parseBaseline)).tolerate()
}

func parseScheme(_ *environment, values []css.Value) (bool, css.Reading) {
	has := func(scheme string) bool {
		return slices.ContainsFunc(values, func(v css.Value) bool { return v.Keyword() == scheme })
	}
	if slices.ContainsFunc(values, func(v css.Value) bool { return v.Kind != css.Ident }) || css.Keyword(values) == "only" || has("normal") && len(values) > 1 {
		return false, css.Invalid
	}
	dark := has("dark") && !has("light")
	return dark, exactIf(!dark)
}

func parseListStyle(_ *environment, values []css.Value) (numbering page.Numbering, _ css.Reading) {
	for _, v := range values {
		numbering = max(numbering, page.NumberingOf(v.Keyword()))
	}
	return numbering, exactIf(!css.Contains(values, func(v css.Value) bool { return v.Kind != css.Ident }))
}

func parseTextColor(e *environment, v css.Value) (page.Color, css.Reading) {
	inParent := *e
	inParent.palette.Current = e.parent.Color
	return inParent.quirkyColor(v)
}

func parsePaint(e *environment, v css.Value) (Paint, css.Reading) {
	color, reading := e.palette.Color(v)
	return Paint{color, v.Keyword() != "currentcolor"}, max(reading, css.Rough)
}

func parseOpacity(e *environment, v css.Value) (float64, css.Reading) {
	opacity, reading := e.units.Fraction(v)
	return max(0, min(opacity, 1)), reading
}

var whiteSpaces = map[string][2]string{
	"normal": {"collapse", "wrap"}, "nowrap": {"collapse", "nowrap"}, "pre": {"preserve", "nowrap"},
	"pre-wrap": {"preserve", "wrap"}, "pre-line": {"preserve-breaks", "wrap"},
}

func expandWhiteSpace(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
	if pair, known := whiteSpaces[css.Keyword(values)]; known {
		return [][]css.Value{identifier(pair[0]), identifier(pair[1])}, css.Exact
	}
	if css.Among("wrap nowrap", values[0].Keyword()) {
		return [][]css.Value{values[1:], values[:1]}, css.Exact
	}
	return [][]css.Value{values[:1], values[1:]}, css.Exact
}

func parseSpacing(e *environment, v css.Value) (float64, css.Reading) {
	if v.Keyword() == "normal" {
		return 0, css.Exact
	}
	length, reading := e.length(v)
	return length.Of(e.units.Em), reading
}

func parseIndent(e *environment, values []css.Value) (css.Length, css.Reading) {
	if len(values) > 1 {
		return css.Length{}, css.Unknown
	}
	indent, reading := e.length(values[0])
	return indent, max(reading, exactIf(isModest(indent)))
}

var baselines = map[string]int{
	"super": 1, "sub": -1, "baseline": 0, "top": 0, "middle": 0, "bottom": 0, "text-top": 0, "text-bottom": 0,
}

func parseBaseline(e *environment, v css.Value) (int, css.Reading) {
	if direction, known := baselines[v.Keyword()]; known {
		return direction, css.Exact
	}
	length, reading := e.length(v)
	ems := length.Of(e.units.Em) / max(e.units.Em, css.DefaultFontSize)
	return int(math.Round(max(-1, min(2.5*ems, 1)))), max(reading, knownIf(math.Abs(ems) <= 2))
}
