package style

import (
	"fmt"

	"picket/internal/page"
	"picket/internal/static/css"
)

// The largest values that still count as plain flow, in pixels.
const (
	largestPlainGap    = 400
	largestPlainBorder = 16
	largestPlainSize   = 20_000
)

// sideNames gives each side's physical, logical and prefixed name. Logical
// sides are read as in left-to-right text.
var sideNames = [4][3]string{
	Top:    {"top", "block-start", "before"},
	Right:  {"right", "inline-end", "end"},
	Bottom: {"bottom", "block-end", "after"},
	Left:   {"left", "inline-start", "start"},
}

// sideAliases spells a property such as "margin-%s" in all three ways for one side.
func sideAliases(pattern string, side int) string {
	names := sideNames[side]
	return fmt.Sprintf(pattern+" "+pattern+" -webkit-"+pattern, names[0], names[1], names[2])
}

func defineSides(t *table) {
	for side, names := range sideNames {
		define(t, sideAliases("margin-%s", side), func(c *Computed) *Size { return &c.Margin[side] }, single(parseMargin)).tolerate()
		define(t, sideAliases("padding-%s", side), func(c *Computed) *Size { return &c.Padding[side] }, single(parsePadding)).tolerate()
		define(t, names[0]+" inset-"+names[1], func(c *Computed) *Size { return &c.Inset[side] }, single(parseInset))
		define(t, sideAliases("border-%s-width", side), func(c *Computed) *float64 { return &c.BorderWidth[side] }, single(parseLineWidth)).tolerate()
		define(t, sideAliases("border-%s-style", side), func(c *Computed) *bool { return &c.BorderDrawn[side] }, single(parseLineStyle)).tolerate()
		t.shorthand(sideAliases("border-%s", side), borderParts(names[0]), expandLines(1))
	}
	for _, family := range [][3]string{
		{"margin", "", "margin-%s"}, {"padding", "", "padding-%s"}, {"inset", "", "%s"},
		{"border", "-width", "border-%s-width"}, {"border", "-style", "border-%s-style"},
	} {
		prefix, suffix := family[0], family[1]
		pair := family[2] + " " + family[2]
		t.shorthand(prefix+suffix, fmt.Sprintf(pair+" "+pair, "top", "right", "bottom", "left"), expandFour)
		t.shorthand(prefix+"-block"+suffix, fmt.Sprintf(pair, "top", "bottom"), expandPair)
		t.shorthand(prefix+"-inline"+suffix, fmt.Sprintf(pair, "left", "right"), expandPair)
	}
	define(t, "border-radius -webkit-border-radius", func(c *Computed) *css.Length { return &c.Radius }, parseRadius).tolerate()
	for corner, names := range [4][2]string{{"top-left", "start-start"}, {"top-right", "start-end"}, {"bottom-right", "end-end"}, {"bottom-left", "end-start"}} {
		aliases := fmt.Sprintf("border-%s-radius -webkit-border-%[1]s-radius border-%s-radius", names[0], names[1])
		define(t, aliases, func(c *Computed) *css.Length { return &c.Corners[corner] }, parseRadius).tolerate()
	}
	t.shorthand("border", borderParts("top", "right", "bottom", "left"), expandLines(4))
	t.shorthand("border-block", borderParts("top", "bottom"), expandLines(2))
	t.shorthand("border-inline", borderParts("left", "right"), expandLines(2))
}

func borderParts(sides ...string) string {
	parts := ""
	for _, side := range sides {
		parts += " border-" + side + "-width border-" + side + "-style"
	}
	return parts
}

func isModest(length css.Length) bool {
	return length.Pixels >= 0 && length.Percent >= 0 && length.Of(page.WindowWidth) <= largestPlainGap
}

func parseMargin(e *environment, v css.Value) (Size, css.Reading) {
	if v.Keyword() == "auto" {
		return Size{}, css.Exact
	}
	loose := *e
	loose.units.Loose = true
	length, reading := loose.length(v)
	return Size{length, true}, max(reading, exactIf(isModest(length)))
}

func parsePadding(e *environment, v css.Value) (Size, css.Reading) {
	if v.Number < 0 || v.Kind == css.Ident {
		return Size{}, css.Invalid
	}
	return parseMargin(e, v)
}

func parseInset(e *environment, v css.Value) (Size, css.Reading) {
	inset, reading := parseMargin(e, v)
	return inset, max(reading, exactIf(inset.Length == css.Length{}))
}

func parseRadius(e *environment, values []css.Value) (css.Length, css.Reading) {
	var largest css.Length
	for _, v := range values {
		radius, reading := e.length(v)
		if reading == css.Unknown {
			radius.Percent = 50
		}
		largest = css.Length{Pixels: max(largest.Pixels, radius.Pixels), Percent: max(largest.Percent, radius.Percent)}
	}
	return largest, exactIf(largest.Percent == 0 && largest.Pixels <= largestPlainBorder)
}

var lineWidths = map[string]float64{"thin": 1, "medium": 3, "thick": 5}

func parseLineWidth(e *environment, v css.Value) (float64, css.Reading) {
	if width, known := lineWidths[v.Keyword()]; known {
		return width, css.Exact
	}
	if v.Number < 0 {
		return 0, css.Invalid
	}
	length, reading := e.length(v)
	if length.Percent != 0 {
		return 0, css.Invalid
	}
	return max(0, length.Pixels), max(reading, exactIf(length.Pixels <= largestPlainBorder))
}

func parseLineStyle(_ *environment, v css.Value) (bool, css.Reading) {
	if css.Among("none hidden", v.Keyword()) {
		return false, css.Exact
	}
	if css.Among("solid dotted dashed double groove ridge inset outset", v.Keyword()) {
		return true, css.Exact
	}
	return false, css.Invalid
}

// expandLines splits "1px solid red" into a width and a style for each of several sides.
func expandLines(sides int) expander {
	return func(e *environment, values []css.Value) ([][]css.Value, css.Reading) {
		var width, style, color []css.Value
		for i, v := range values {
			part := &color
			if _, reading := parseLineStyle(e, v); reading == css.Exact {
				part = &style
			} else if _, reading := parseLineWidth(e, v); reading < css.Unknown || v.Kind == css.Dimension {
				part = &width
			} else if _, reading := e.palette.Color(v); reading == css.Invalid {
				return nil, css.Invalid
			}
			if *part != nil {
				return nil, css.Unread(v)
			}
			*part = values[i : i+1]
		}
		parts := make([][]css.Value, 0, 2*sides)
		for range sides {
			parts = append(parts, width, style)
		}
		return parts, css.Exact
	}
}

func expandPair(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
	if len(values) > 2 {
		return nil, css.Invalid
	}
	return [][]css.Value{values[:1], values[len(values)-1:]}, css.Exact
}

// sideSources says which of one to four values each side takes.
var sideSources = [5][4]int{1: {0, 0, 0, 0}, 2: {0, 1, 0, 1}, 3: {0, 1, 2, 1}, 4: {0, 1, 2, 3}}

func expandFour(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
	if len(values) == 0 || len(values) > 4 {
		return nil, css.Invalid
	}
	parts := make([][]css.Value, 4)
	for side, source := range sideSources[len(values)] {
		parts[side] = values[source : source+1]
	}
	return parts, css.Exact
}
