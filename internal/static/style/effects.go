package style

import (
	"math"
	"slices"

	"picket/internal/page"
	"picket/internal/static/css"
)

// Shadow is one box or text shadow.
type Shadow struct {
	X, Y, Blur, Spread float64
	Color              page.Color
	Inset              bool
}

// Outline is a line round a box that takes no room and is painted on top.
type Outline struct {
	Width, Offset float64
	Drawn         bool
}

// Filter is the effect of a list of filters that leaves strong contrast legible.
type Filter struct {
	Set      bool
	Fade     float64 // one minus the opacity
	Cast     float64 // how far a dense shadow reaches, if far enough to cover letters
	Recolors bool
	Inverts  bool
}

// Cut is a clip or clip-path that keeps just the box, or hides everything.
type Cut struct {
	Set   bool
	Empty bool
}

func defineEffects(t *table) {
	define(t, "opacity -webkit-opacity", func(c *Computed) *float64 { return &c.Opacity }, single(parseOpacity)).tolerate()
	define(t, "filter -webkit-filter", func(c *Computed) *Filter { return &c.Filter }, parseFilter)
	define(t, "backdrop-filter", func(c *Computed) *bool { return &c.Frosted }, func(_ *environment, values []css.Value) (bool, css.Reading) {
		frosted := css.Keyword(values) != "none"
		onlyBlurs := !css.Contains(values, func(v css.Value) bool {
			return v.Kind == css.URL || v.Kind == css.Function && !css.Among("blur saturate", v.Text)
		})
		return frosted, knownIf(onlyBlurs)
	})
	define(t, "box-shadow -webkit-box-shadow", func(c *Computed) *[]Shadow { return &c.Shadows }, parseShadows)
	define(t, "outline-width", func(c *Computed) *float64 { return &c.Outline.Width }, single(parseLineWidth))
	define(t, "outline-style", func(c *Computed) *bool { return &c.Outline.Drawn }, single(parseLineStyle))
	t.shorthand("outline", "outline-width outline-style", expandLines(1))
	define(t, "outline-offset", func(c *Computed) *float64 { return &c.Outline.Offset }, single(parseSpacing))
	define(t, "clip", func(c *Computed) *Cut { return &c.Clip }, single(parseClip))
	define(t, "clip-path -webkit-clip-path", func(c *Computed) *Cut { return &c.ClipPath }, parseClipPath)
	define(t, "border-image-outset", func(c *Computed) *bool { return &c.BorderImageSpills },
		func(_ *environment, values []css.Value) (bool, css.Reading) {
			return slices.ContainsFunc(values, func(v css.Value) bool { return v.Kind == css.Function || v.Number > 0 }), css.Rough
		})
	t.watch("border-image-source", func(_ *environment, values []css.Value) css.Reading {
		return knownIf(!css.Contains(values, func(v css.Value) bool { return v.Keyword() == "fill" || v.IsDelim("/") }))
	})
	t.shorthand("border-image -webkit-border-image", "border-image-source border-image-outset",
		func(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
			return [][]css.Value{values, append(css.Split(values, "/"), nil, nil)[2]}, css.Rough
		})
	t.watch("border-image-slice", func(_ *environment, values []css.Value) css.Reading {
		return knownIf(!css.Contains(values, func(v css.Value) bool { return v.Keyword() == "fill" }))
	})
}

func parseShadows(e *environment, values []css.Value) ([]Shadow, css.Reading) {
	if css.Keyword(values) == "none" {
		return nil, css.Exact
	}
	var shadows []Shadow
	plain := true
	for _, part := range css.Split(values, ",") {
		shadow, reading := parseShadow(e, part)
		if reading >= css.Unknown {
			return nil, reading
		}
		plain = plain && shadow.Reach() <= HarmlessReach
		shadows = append(shadows, shadow)
	}
	return shadows, exactIf(plain)
}

// HarmlessReach is how far, in pixels, paint may stray from its box without covering a letter.
const HarmlessReach = 6

// Reach returns how far from the box's edge the shadow is still dense.
func (s Shadow) Reach() float64 { return max(math.Abs(s.X), math.Abs(s.Y)) + s.Spread + s.Blur/8 }

func parseShadow(e *environment, values []css.Value) (Shadow, css.Reading) {
	shadow := Shadow{Color: e.palette.Current}
	lengths := []*float64{&shadow.X, &shadow.Y, &shadow.Blur, &shadow.Spread}
	for _, v := range values {
		length, asLength := e.units.Length(v)
		color, asColor := e.palette.Color(v)
		switch {
		case v.Keyword() == "inset":
			shadow.Inset = true
		case asLength < css.Unknown && len(lengths) > 0:
			*lengths[0], lengths = length.Pixels, lengths[1:]
		case asColor < css.Unknown:
			shadow.Color = color
		default:
			return shadow, min(asColor, css.Unread(v))
		}
	}
	if len(lengths) > 2 || shadow.Blur < 0 {
		return shadow, css.Invalid
	}
	return shadow, css.Exact
}

func parseFilter(e *environment, values []css.Value) (Filter, css.Reading) {
	if css.Keyword(values) == "none" {
		return Filter{}, css.Exact
	}
	filter := Filter{Set: true}
	for _, v := range values {
		if v.Kind != css.Function && v.Kind != css.URL || v.Text == "alpha" {
			return filter, css.Invalid
		}
		if v.Kind == css.URL || !filter.add(e, v) {
			return filter, css.Unknown
		}
	}
	return filter, css.Rough
}

// add takes in one filter function, and reports whether its effect is known.
func (f *Filter) add(e *environment, v css.Value) bool {
	if v.Text == "drop-shadow" {
		shadow, reading := parseShadow(e, v.Args)
		if shadow.Reach() > HarmlessReach && shadow.Color.A > 0.5 {
			f.Cast += shadow.Reach()
		}
		return reading == css.Exact
	}
	if len(v.Args) != 1 {
		return false
	}
	if v.Text == "blur" {
		radius, reading := e.units.Length(v.Args[0])
		return reading == css.Exact && radius.Pixels <= 0.5
	}
	amount, reading := e.units.Fraction(v.Args[0])
	switch {
	case v.Text == "hue-rotate" && v.Args[0].Number == 0:
	case reading != css.Exact || amount < 0:
		return false
	case v.Text == "opacity":
		f.Fade = 1 - (1-f.Fade)*min(amount, 1)
	case css.Among("brightness contrast saturate", v.Text) && amount == 1, css.Among("grayscale sepia invert", v.Text) && amount == 0:
	case v.Text == "invert" && amount == 1:
		f.Inverts = !f.Inverts
	case f.Recolors:
		return false
	default:
		f.Recolors = true
		return css.Among("grayscale sepia saturate", v.Text) && amount <= 2 || css.Among("brightness contrast", v.Text) && math.Abs(amount-1) <= 0.25
	}
	return true
}

func parseClip(e *environment, v css.Value) (Cut, css.Reading) {
	if v.Keyword() == "auto" {
		return Cut{}, css.Exact
	}
	if v.Kind != css.Function || v.Text != "rect" {
		return Cut{}, css.Invalid
	}
	var edges []float64
	for _, arg := range v.Args {
		if edge, reading := e.length(arg); reading < css.Unknown {
			edges = append(edges, edge.Pixels)
		}
	}
	empty := len(edges) == 4 && (edges[Bottom]-edges[Top] <= 1 || edges[Right]-edges[Left] <= 1)
	return Cut{Set: empty, Empty: empty}, knownIf(empty || len(edges) == 0)
}

func parseClipPath(_ *environment, values []css.Value) (Cut, css.Reading) {
	shape := values[0]
	switch {
	case css.Keyword(values) == "none":
		return Cut{}, css.Exact
	case len(values) > 1 || shape.Kind != css.Function || len(shape.Args) == 0:
		return Cut{}, css.Unknown
	case shape.Text == "circle" && shape.Args[0].Kind != css.Ident && shape.Args[0].Kind != css.Function && shape.Args[0].Number == 0:
		return Cut{Set: true, Empty: true}, css.Rough
	case shape.Text != "inset":
		return Cut{}, css.Unknown
	}
	// Any inset but zero could cut text.
	cuts := false
	for _, v := range shape.Args {
		if v.Keyword() == "round" {
			break
		}
		cuts = cuts || v.Number != 0 || v.Kind == css.Function || v.Kind == css.Ident
	}
	hidesAll := len(shape.Args) == 1 && shape.Args[0].Kind == css.Percentage && shape.Args[0].Number >= 50
	return Cut{Set: true, Empty: hidesAll}, knownIf(!cuts || hidesAll)
}
