package style

import (
	"math"
	"strings"

	"picket/internal/static/css"
)

// Transform is a scaling and a turn about a box's centre, and then a move.
type Transform struct {
	ScaleX, ScaleY float64
	X, Y           css.Length
	Degrees        float64
	Set            bool
}

// Origin is what matters about the point that a box is transformed about.
type Origin struct {
	OffCentre bool
	FarOrigin bool // it may lie outside the box
}

var identity = Transform{ScaleX: 1, ScaleY: 1}

// The angles, in degrees, that leave a line of text about where it was.
const (
	slightTurn  = 3
	slightSlant = 30
)

func defineTransforms(t *table) {
	define(t, "transform -webkit-transform", func(c *Computed) *Transform { return &c.Transform }, parseTransform)
	define(t, "translate", func(c *Computed) *Transform { return &c.Translate }, asTransform("translate"))
	define(t, "scale", func(c *Computed) *Transform { return &c.Scale }, asTransform("scale"))
	define(t, "rotate", func(c *Computed) *Transform { return &c.Rotate }, asTransform("rotate"))
	define(t, "transform-origin -webkit-transform-origin", func(c *Computed) *Origin { return &c.Origin }, parseOrigin)
	define(t, "zoom", func(c *Computed) *float64 { return &c.Zoom }, single(func(e *environment, v css.Value) (float64, css.Reading) {
		zoom, reading := e.units.Fraction(v)
		if v.Keyword() == "normal" || reading == css.Exact && (zoom == 0 || zoom == 1) {
			return 1, css.Exact
		}
		return zoom, max(reading, knownIf(zoom > 0 && zoom <= 5))
	}))
}

func parseOrigin(_ *environment, values []css.Value) (Origin, css.Reading) {
	var origin Origin
	for _, v := range values {
		origin.OffCentre = origin.OffCentre || v.Keyword() != "center" && v.Raw != "50%"
		origin.FarOrigin = origin.FarOrigin || v.Kind == css.Function || v.Number < 0 || v.Number > 100 ||
			v.Kind == css.Dimension && v.Text != "px" && v.Number != 0
	}
	return origin, css.Exact
}

// Then returns t followed, inside it, by next.
func (t Transform) Then(next Transform) Transform {
	move := func(by, further css.Length, scale float64) css.Length {
		return css.Length{Pixels: by.Pixels + scale*further.Pixels, Percent: by.Percent + scale*further.Percent}
	}
	return Transform{
		ScaleX: t.ScaleX * next.ScaleX, ScaleY: t.ScaleY * next.ScaleY,
		X: move(t.X, next.X, t.ScaleX), Y: move(t.Y, next.Y, t.ScaleY),
		Degrees: t.Degrees + next.Degrees, Set: t.Set || next.Set,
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
		if !known || total.Degrees != 0 && (step.X != css.Length{} || step.Y != css.Length{}) {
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
	case css.Among("rotate rotatez", name) && len(args) == 1:
		degrees, isAngle := css.Degrees(args[0])
		if degrees = math.Remainder(degrees, 360); math.Abs(degrees) > slightTurn {
			step.Degrees = degrees
		}
		return step, isAngle
	case css.Among("rotatex rotatey skewx", name) && len(args) == 1, name == "skew" && len(args) == 1:
		degrees, isAngle := css.Degrees(args[0])
		return step, isAngle && math.Abs(degrees) <= slightSlant
	case name == "skewy" && len(args) == 1, name == "skew" && len(args) == 2:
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
	case len(args) == 1 && css.Among("x y z", suffix):
		first = int(suffix[0] - 'x')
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
