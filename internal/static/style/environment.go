package style

import (
	"net/url"

	"picket/internal/page"
	"picket/internal/static/css"
)

// environment is what the values of one element refer to.
type environment struct {
	units   css.Units
	palette css.Palette
	parent  *Computed
	fonts   map[string]bool
	base    *url.URL
	quirks  bool

	mathDepth int
}

// length also takes a bare number as pixels in quirks mode.
func (e *environment) length(v css.Value) (css.Length, css.Reading) {
	if e.quirks && v.Kind == css.Number {
		return css.Length{Pixels: v.Number}, exactIf(v.Number == 0)
	}
	return e.units.Length(v)
}

// quirkyColor also takes hexadecimal without its "#" in quirks mode.
func (e *environment) quirkyColor(v css.Value) (page.Color, css.Reading) {
	color, reading := e.palette.Color(v)
	if reading != css.Invalid || !e.quirks || v.Kind != css.Ident && v.Kind != css.Number && v.Kind != css.Dimension {
		return color, reading
	}
	if v.Kind != css.Ident && len(v.Raw) != 6 {
		return color, css.Unknown // numbers are padded with zeros
	}
	if len(v.Raw) != 3 && len(v.Raw) != 6 {
		return color, css.Invalid
	}
	return e.palette.Color(css.Value{Kind: css.Hash, Text: v.Raw})
}

func (e *environment) resolve(address string) string {
	if target, err := e.base.Parse(address); err == nil {
		return target.String()
	}
	return address
}
