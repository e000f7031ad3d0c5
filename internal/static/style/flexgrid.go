package style

import (
	"strings"

	"picket/internal/static/css"
)

// FlexStyle holds the properties of a flex container and of its items.
type FlexStyle struct {
	Direction
	Wraps          bool
	Justify, Align float64 // from 0 for the start to 1 for the end
	Grow           float64
	Rigid          bool // it does not shrink
	Basis          Size
	Order          int
}

// Direction is the main axis of a flex container.
type Direction struct {
	Column, Reversed bool
}

// The alignments of which only the presence is noted.
const (
	alignSelf = iota
	justifySelf
	justifyItems
	alignLines
	alignKinds
)

// GridStyle holds the properties of a grid container and of its items.
type GridStyle struct {
	Columns, Rows Tracks
	Column, Row   string // where an item starts; "" when placed automatically
	Across        bool   // items fill columns, not rows
}

// Tracks is what matters about the rows or the columns of a grid.
type Tracks struct {
	Count    int
	Fixed    css.Length // the sum of those that have a size
	Squeezed bool       // one may be too small for a line of text
}

func defineFlex(t *table) {
	define(t, "flex-direction -webkit-flex-direction", func(c *Computed) *Direction { return &c.Flex.Direction }, keywords(map[string]Direction{
		"row": {}, "row-reverse": {Reversed: true}, "column": {Column: true}, "column-reverse": {true, true},
	}, "row-reverse column-reverse")).tolerate()
	define(t, "flex-wrap -webkit-flex-wrap", func(c *Computed) *bool { return &c.Flex.Wraps },
		keywords(map[string]bool{"nowrap": false, "wrap": true, "wrap-reverse": true}, "wrap-reverse")).tolerate()
	t.shorthand("flex-flow -webkit-flex-flow", "flex-direction flex-wrap", expandFlexFlow)
	define(t, "justify-content -webkit-justify-content", func(c *Computed) *float64 { return &c.Flex.Justify }, parseAlignment).tolerate()
	define(t, "align-items align-content place-items place-content -webkit-align-items",
		func(c *Computed) *float64 { return &c.Flex.Align }, parseAlignment).tolerate()
	for kind, names := range [alignKinds]string{
		alignSelf: "align-self -webkit-align-self", justifySelf: "justify-self place-self",
		justifyItems: "justify-items", alignLines: "text-align-last -webkit-box-pack",
	} {
		define(t, names, func(c *Computed) *bool { return &c.Aligned[kind] }, func(e *environment, values []css.Value) (bool, css.Reading) {
			share, _ := parseAlignment(e, values)
			return share > 0, exactIf(values[0].Keyword() == "legacy")
		}).tolerate()
	}
	define(t, "flex-grow -webkit-flex-grow", func(c *Computed) *float64 { return &c.Flex.Grow }, single(parseFactor)).tolerate()
	define(t, "flex-shrink -webkit-flex-shrink", func(c *Computed) *bool { return &c.Flex.Rigid },
		single(func(e *environment, v css.Value) (bool, css.Reading) {
			factor, reading := parseFactor(e, v)
			return factor == 0, reading
		})).tolerate()
	define(t, "flex-basis -webkit-flex-basis", func(c *Computed) *Size { return &c.Flex.Basis },
		single(func(e *environment, v css.Value) (Size, css.Reading) {
			if v.Keyword() == "content" {
				return Size{}, css.Rough
			}
			size, reading := parseSize(e, v)
			return size, max(reading, css.Rough)
		})).tolerate()
	define(t, "order -webkit-order", func(c *Computed) *int { return &c.Flex.Order }, single(func(e *environment, v css.Value) (int, css.Reading) {
		level, reading := parseLevel(e, v)
		return level.Z, max(reading, css.Rough)
	})).tolerate()
	t.shorthand("flex -webkit-flex", "flex-grow flex-shrink flex-basis", expandFlex)
	define(t, "row-gap grid-row-gap", func(c *Computed) *float64 { return &c.RowGap }, single(parseGap)).tolerate()
	define(t, "column-gap grid-column-gap", func(c *Computed) *float64 { return &c.ColumnGap }, single(parseGap)).tolerate()
	t.shorthand("gap grid-gap", "row-gap column-gap", expandPair)
	t.watch("border-spacing", thinnerThan(2)).tolerate()
}

func parseAlignment(_ *environment, values []css.Value) (float64, css.Reading) {
	switch strings.TrimPrefix(values[len(values)-1].Keyword(), "flex-") {
	case "center", "space-around", "space-evenly":
		return 0.5, css.Rough
	case "end", "right", "self-end":
		return 1, css.Rough
	}
	return 0, css.Rough
}

func parseFactor(e *environment, v css.Value) (float64, css.Reading) {
	if factor, ok := e.units.Number(v); ok && factor >= 0 {
		return factor, css.Rough
	}
	return 0, css.Unread(v)
}

func expandFlexFlow(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
	parts := make([][]css.Value, 2)
	for _, v := range values {
		if strings.Contains(v.Keyword(), "wrap") {
			parts[1] = append(parts[1], v)
		} else {
			parts[0] = append(parts[0], v)
		}
	}
	return parts, css.Exact
}

func expandFlex(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
	number := func(n float64) []css.Value { return []css.Value{{Kind: css.Number, Number: n}} }
	if css.Keyword(values) == "none" {
		return [][]css.Value{number(0), number(0), nil}, css.Exact
	}
	parts := [][]css.Value{number(1), nil, {{Kind: css.Percentage}}}
	factors := 0
	for i, v := range values {
		if v.Kind == css.Number && factors < 2 {
			parts[factors] = values[i : i+1]
			factors++
		} else {
			parts[2] = values[i : i+1]
		}
	}
	return parts, css.Exact
}

func parseGap(e *environment, v css.Value) (float64, css.Reading) {
	if v.Keyword() == "normal" {
		return 0, css.Exact
	}
	gap, reading := parsePadding(e, v)
	return max(0, gap.Of(e.units.Window.Width/2)), reading
}

func defineGrid(t *table) {
	define(t, "grid-template-columns grid-auto-columns", func(c *Computed) *Tracks { return &c.Grid.Columns }, parseTracks).tolerate()
	define(t, "grid-template-rows grid-auto-rows", func(c *Computed) *Tracks { return &c.Grid.Rows }, parseTracks).tolerate()
	t.shorthand("grid grid-template", "grid-template-rows grid-template-columns", expandSlashes)
	define(t, "grid-auto-flow", func(c *Computed) *bool { return &c.Grid.Across }, func(_ *environment, values []css.Value) (bool, css.Reading) {
		return css.Contains(values, func(v css.Value) bool { return v.Keyword() == "column" }), css.Rough
	}).tolerate()
	define(t, "grid-row-start grid-row", func(c *Computed) *string { return &c.Grid.Row }, parseGridLine).tolerate()
	define(t, "grid-column-start grid-column", func(c *Computed) *string { return &c.Grid.Column }, parseGridLine).tolerate()
	t.shorthand("grid-area", "grid-row-start grid-column-start", func(e *environment, values []css.Value) ([][]css.Value, css.Reading) {
		if css.Keyword(values) != "" {
			return [][]css.Value{values, values}, css.Rough
		}
		return expandSlashes(e, values)
	})
}

func expandSlashes(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
	return append(css.Split(values, "/"), nil), css.Rough
}

func parseTracks(e *environment, values []css.Value) (Tracks, css.Reading) {
	const smallestTrack, manyTracks = 8, 3
	var tracks Tracks
	for _, v := range values {
		switch size, reading := e.units.Length(v); {
		case v.Kind == css.Brackets || v.Kind == css.String || v.Keyword() == "none":
		case v.Kind == css.Function && v.Text == "repeat" && len(v.Args) > 2:
			repeated, _ := parseTracks(e, v.Args[2:])
			times := v.Args[0].Number
			if v.Args[0].Kind != css.Number { // as many as fit
				times, repeated.Fixed = manyTracks, css.Length{}
			}
			tracks.add(repeated, times)
		case v.Kind == css.Function && v.Text == "minmax" && len(v.Args) == 3:
			least, _ := parseTracks(e, v.Args[:1])
			most, _ := parseTracks(e, v.Args[2:])
			tracks.add(Tracks{Count: 1, Fixed: least.Fixed, Squeezed: most.Squeezed}, 1)
		case reading < css.Unknown:
			tracks.add(Tracks{Count: 1, Fixed: size, Squeezed: size.Of(e.units.Window.Height) < smallestTrack}, 1)
		default:
			tracks.add(Tracks{Count: 1, Squeezed: v.Text == "fr" && v.Number < 0.1}, 1)
		}
	}
	return tracks, css.Rough
}

func (t *Tracks) add(more Tracks, times float64) {
	const mostTracks = 1000
	times = max(0, min(times, mostTracks))
	t.Count = min(t.Count+int(times)*more.Count, mostTracks)
	t.Fixed.Pixels += times * more.Fixed.Pixels
	t.Fixed.Percent += times * more.Fixed.Percent
	t.Squeezed = t.Squeezed || more.Squeezed
}

func parseGridLine(_ *environment, values []css.Value) (string, css.Reading) {
	if first := values[0]; !css.Among("auto span", first.Keyword()) {
		return first.Raw, css.Rough
	}
	return "", css.Rough
}
