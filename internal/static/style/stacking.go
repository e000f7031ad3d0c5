package style

import (
	"slices"

	"picket/internal/static/css"
)

// Promise is what will-change announces. A box acts as if it had those properties already.
type Promise struct {
	Transform bool // or containment
	Filter    bool
	Opacity   bool
	Level     bool // z-index
	Other     bool // any other that makes a stack
}

func defineStacking(t *table) {
	define(t, "isolation", func(c *Computed) *bool { return &c.Isolated }, keywords(map[string]bool{"auto": false, "isolate": true}, ""))
	define(t, "will-change", func(c *Computed) *Promise { return &c.WillChange }, parsePromise)
	define(t, "perspective -webkit-perspective", func(c *Computed) *bool { return &c.Perspective }, otherThan("none"))
	define(t, "transform-style -webkit-transform-style", func(c *Computed) *bool { return &c.Preserves3D },
		keywords(map[string]bool{"flat": false, "preserve-3d": true}, "preserve-3d")).tolerate()
	define(t, "offset-position", func(c *Computed) *bool { return &c.Offset }, otherThan("auto normal")).tolerate()
	define(t, "view-transition-name", func(c *Computed) *bool { return &c.Named }, otherThan("none")).tolerate()
}

// otherThan parses a property of which it only matters whether it has one of some keywords.
func otherThan(plain string) parser[bool] {
	return func(_ *environment, values []css.Value) (bool, css.Reading) {
		keyword := css.Keyword(values)
		return keyword == "" || !css.Among(plain, keyword), css.Rough
	}
}

func parsePromise(_ *environment, values []css.Value) (Promise, css.Reading) {
	names := func(properties string) bool {
		return slices.ContainsFunc(values, func(v css.Value) bool { return v.Kind == css.Ident && css.Among(properties, v.Keyword()) })
	}
	return Promise{
		Transform: names("transform translate rotate scale perspective transform-style offset offset-path offset-position contain" +
			" -webkit-transform -webkit-perspective -webkit-transform-style"),
		Filter:  names("filter backdrop-filter -webkit-filter"),
		Opacity: names("opacity -webkit-opacity"),
		Level:   names("z-index"),
		Other: names("position isolation clip-path mask mask-image mix-blend-mode view-transition-name" +
			" -webkit-clip-path -webkit-mask -webkit-mask-image -webkit-mask-box-image -webkit-mask-box-image-source -webkit-box-reflect"),
	}, css.Rough
}

func (c *Computed) transforms() bool {
	return c.Transformation().Set || c.Perspective || c.Preserves3D || c.Offset || c.WillChange.Transform
}

// HoldsFixed reports whether the box is the containing block of its fixed descendants.
func (c *Computed) HoldsFixed() bool {
	return c.Filter.Set || c.Frosted || c.WillChange.Filter || !c.IsInline() && (c.transforms() || c.Contain.Paint || c.Contain.Layout)
}

// Stacks reports whether the box is painted as a whole, whatever its z-index.
func (c *Computed) Stacks() bool {
	positioned := c.Position != Static
	// A transform does not move an inline box, yet it makes a stack of a positioned one.
	if (positioned || !c.IsInline()) && (c.transforms() || c.WillChange.Other || c.unsureOf("transform", "translate", "rotate", "scale", "offset-path")) {
		return true
	}
	return c.HoldsFixed() || c.Opacity < 1 || c.WillChange.Opacity || c.WillChange.Level && (positioned || c.IsItem) ||
		c.ClipPath.Set || c.Isolated || c.Named || c.Position == Fixed || c.Position == Sticky ||
		c.animation.names != nil && c.animation.holds != css.No ||
		c.unsureOf("filter", "backdrop-filter", "clip-path", "mask", "-webkit-mask-box-image", "mix-blend-mode", "-webkit-box-reflect")
}
