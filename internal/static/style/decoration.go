package style

import (
	"math"

	"picket/internal/page"
	"picket/internal/static/css"
)

func defineDecoration(t *table) {
	define(t, "text-decoration-line", func(c *Computed) *bool { return &c.Struck }, parseDecorationLine).tolerate()
	t.watch("text-decoration-thickness", thinnerThan(0.25)).tolerate()
	t.shorthand("text-decoration", "text-decoration-line text-decoration-thickness", expandDecoration)
	define(t, "-webkit-text-stroke-width", func(c *Computed) *float64 { return &c.TextStroke.Width }, single(parseTextStroke)).inherit()
	define(t, "-webkit-text-stroke-color", func(c *Computed) *Paint { return &c.TextStroke.Paint }, single(parsePaint)).inherit()
	t.shorthand("-webkit-text-stroke", "-webkit-text-stroke-width -webkit-text-stroke-color", expandTextStroke)
	define(t, "text-shadow", func(c *Computed) *TextShadow { return &c.TextShadow }, parseTextShadow).inherit()
	define(t, "content", func(c *Computed) *[]css.Value { return &c.Content }, parseContent)
}

const decorationLines = "none underline overline line-through blink"

func parseDecorationLine(_ *environment, values []css.Value) (bool, css.Reading) {
	struck := false
	for _, v := range values {
		if !css.Among(decorationLines, v.Keyword()) {
			return false, css.Invalid
		}
		struck = struck || v.Keyword() == "line-through"
	}
	return struck, css.Exact
}

func expandDecoration(e *environment, values []css.Value) ([][]css.Value, css.Reading) {
	var lines, thickness []css.Value
	for _, v := range values {
		_, asColor := e.palette.Color(v)
		switch {
		case css.Among(decorationLines, v.Keyword()):
			lines = append(lines, v)
		case asColor < css.Unknown || css.Among("solid double dotted dashed wavy auto from-font", v.Keyword()):
		case v.Kind == css.Ident:
			return nil, css.Invalid
		default:
			thickness = append(thickness, v)
		}
	}
	return [][]css.Value{lines, thickness}, css.Exact
}

// thinnerThan reads a line's width among other values. A thick line can blot out letters.
func thinnerThan(ems float64) func(*environment, []css.Value) css.Reading {
	return func(e *environment, values []css.Value) css.Reading {
		for _, v := range values {
			if _, asColor := e.palette.Color(v); asColor < css.Unknown || v.Kind == css.Ident && !css.Among("medium thick", v.Keyword()) {
				continue
			}
			if width, reading := e.units.Length(v); reading >= css.Unknown || width.Of(e.units.Em) > ems*e.units.Em {
				return css.Unknown
			}
		}
		return css.Exact
	}
}

func parseTextStroke(e *environment, v css.Value) (float64, css.Reading) {
	width, reading := parseLineWidth(e, v)
	return width, max(reading, knownIf(width <= e.units.Em/14))
}

func expandTextStroke(e *environment, values []css.Value) ([][]css.Value, css.Reading) {
	parts := make([][]css.Value, 2)
	for _, v := range values {
		if _, asColor := e.palette.Color(v); asColor < css.Unknown {
			parts[1] = append(parts[1], v)
		} else {
			parts[0] = append(parts[0], v)
		}
	}
	return parts, css.Exact
}

// parseTextShadow accepts a few shadows near their text. Many can blot it out.
func parseTextShadow(e *environment, values []css.Value) (TextShadow, css.Reading) {
	shadows, reading := parseShadows(e, values)
	if len(shadows) == 0 {
		return TextShadow{}, reading
	}
	var all TextShadow
	inkLike := 0
	for _, shadow := range shadows {
		offset := max(math.Abs(shadow.X), math.Abs(shadow.Y))
		if shadow.Inset || shadow.Spread != 0 {
			return TextShadow{}, css.Invalid
		}
		if shadow.Blur <= 1 && offset <= 1 && len(shadows) == 1 && e.palette.Current.A == 0 || shadow.Blur <= 1 && offset == 1 {
			all.Halo = Paint{shadow.Color, true}
		}
		all.CastShadow = max(all.CastShadow, shadow.Reach())
		distinct := shadow.Blur < e.units.Em/4 && offset > e.units.Em/10
		if distinct && shadow.Color.A > 0.5 && page.Contrast(shadow.Color, e.palette.Current) < page.MinContrast {
			inkLike++
		}
	}
	return all, max(reading, knownIf(len(shadows) <= 8 && inkLike < 2))
}

func parseContent(_ *environment, values []css.Value) ([]css.Value, css.Reading) {
	if css.Among("none normal", css.Keyword(values)) {
		return nil, css.Exact
	}
	drawn := css.Split(values, "/")[0] // what follows is only spoken
	for _, v := range drawn {
		isQuote := css.Among("open-quote close-quote no-open-quote no-close-quote", v.Keyword())
		if v.Kind != css.String && v.Kind != css.URL && v.Kind != css.Function && !isQuote {
			return nil, css.Invalid
		}
	}
	return drawn, exactIf(len(drawn) == 1 && drawn[0].Kind == css.String && drawn[0].Text == "")
}
