package style

import (
	"math"
	"strings"

	"picket/browser/static/css"
)

// Transform is a scaling about a box's centre, and then a move.
type Transform struct {
	ScaleX, ScaleY float64
	X, Y           css.Length
	Set            bool
}

var identity = Transform{ScaleX: 1, ScaleY: 1}

// slightTurn is the angle, in degrees, below which a rotation or skew is ignored.
const slightTurn = 6

func defineTransforms(t *table) {
	define(t, "transform -webkit-transform", func(c *Computed) *Transform { return &c.Transform }, parseTransform)
	define(t, "translate", func(c *Computed) *Transform { return &c.Translate }, asTransform("translate"))
	define(t, "scale", func(c *Computed) *Transform { return &c.Scale }, asTransform("scale"))
	t.watch("rotate", func(e *environment, values []css.Value) css.Reading {
		_, reading := asTransform("rotate")(e, values)
		return reading
	})
	define(t, "transform-origin -webkit-transform-origin", func(c *Computed) *bool { return &c.FarOrigin }, anyValue(func(v css.Value) bool {
		return v.Kind == css.Function || v.Number < 0 || v.Number > 100 || v.Kind == css.Dimension && v.Text != "px" && v.Number != 0
	}))
	define(t, "zoom", func(c *Computed) *float64 { return &c.Zoom }, single(func(e *environment, v css.Value) (float64, css.Reading) {
		zoom, reading := e.units.Fraction(v)
		if v.Keyword() == "normal" || reading == css.Exact && (zoom == 0 || zoom == 1) {
			return 1, css.Exact
		}
		return zoom, max(reading, knownIf(zoom > 0 && zoom <= 1.25))
	}))
}

// Then returns t followed, inside it, by next.
func (t Transform) Then(next Transform) Transform {
	move := func(by, further css.Length, scale float64) css.Length {
		return css.Length{Pixels: by.Pixels + scale*further.Pixels, Percent: by.Percent + scale*further.Percent}
	}
	return Transform{
		ScaleX: t.ScaleX * next.ScaleX, ScaleY: t.ScaleY * next.ScaleY,
		X: move(t.X, next.X, t.ScaleX), Y: move(t.Y, next.Y, t.ScaleY),
		Set: t.Set || next.Set,
	}
}

// asTransform parses a property such as "scale: 1 2" as the function of the same name.
func asTransform(name string) parser[Transform] {
	return func(e *environment, values []css.Value) (Transform, css.Reading) {
		if css.Keyword(values) == "none" {
			return identity, css.Exact
		}
		step, known := transformStep(e, name, values)
		return step, knownIf(known)
	}
}

func parseTransform(e *environment, values []css.Value) (Transform, css.Reading) {
	total := identity
	if css.Keyword(values) == "none" {
		return total, css.Exact
	}
	for _, v := range values {
		if v.Kind != css.Function {
			return total, css.Invalid
		}
		var args []css.Value
		for _, arg := range css.Split(v.Args, ",") {
			if len(arg) != 1 {
				return total, css.Invalid
			}
			args = append(args, arg[0])
		}
		step, known := transformStep(e, v.Text, args)
		if !known {
			return total, css.Unknown
		}
		total = total.Then(step)
	}
	return total, css.Rough
}

func transformStep(e *environment, name string, args []css.Value) (Transform, bool) {
	step := identity
	step.Set = true
	switch {
	case strings.HasPrefix(name, "translate"):
		axes, known := readAxes(name[len("translate"):], args, css.Length{}, e.units.Length)
		step.X, step.Y = axes[0], axes[1]
		return step, known && axes[2] == css.Length{}
	case strings.HasPrefix(name, "scale"):
		if name == "scale" && len(args) == 1 {
			args = []css.Value{args[0], args[0]}
		}
		axes, known := readAxes(name[len("scale"):], args, 1, e.units.Fraction)
		step.ScaleX, step.ScaleY = axes[0], axes[1]
		return step, known && axes[0] >= 0 && axes[1] >= 0 && axes[2] > 0
	case name == "matrix" && len(args) == 6:
		step.ScaleX, step.ScaleY, step.X.Pixels, step.Y.Pixels = args[0].Number, args[3].Number, args[4].Number, args[5].Number
		numeric := !css.Contains(args, func(v css.Value) bool { return v.Kind != css.Number })
		return step, numeric && args[1].Number == 0 && args[2].Number == 0 && step.ScaleX >= 0 && step.ScaleY >= 0
	case among("rotate rotatex rotatey rotatez skewx skewy", name) && len(args) == 1, name == "skew" && len(args) <= 2:
		return step, !css.Contains(args, func(v css.Value) bool {
			degrees, isAngle := css.Degrees(v)
			return !isAngle || math.Abs(math.Remainder(degrees, 360)) > slightTurn
		})
	}
	return step, false
}

// readAxes reads the arguments of a function whose name ends in "", "x", "y", "z" or "3d".
func readAxes[T any](suffix string, args []css.Value, unchanged T, read func(css.Value) (T, css.Reading)) ([3]T, bool) {
	axes := [3]T{unchanged, unchanged, unchanged}
	first := 0
	switch {
	case len(suffix) == 1 && len(args) == 1 && strings.Contains("xyz", suffix):
		first = strings.Index("xyz", suffix)
	case suffix == "" && len(args) <= 2, suffix == "3d" && len(args) == 3:
	default:
		return axes, false
	}
	for i, arg := range args {
		var reading css.Reading
		if axes[first+i], reading = read(arg); reading >= css.Unknown {
			return axes, false
		}
	}
	return axes, true
}
