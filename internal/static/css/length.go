package css

import (
	"math"
	"strings"
)

// DefaultFontSize is the size of "medium" text, in pixels.
const DefaultFontSize = 16

// huge is about where a browser's layout arithmetic saturates.
const huge = 3e7

func clampHuge(number float64) float64 {
	if math.IsNaN(number) {
		return 0
	}
	return max(-huge, min(number, huge))
}

// Length is a number of pixels plus a percentage of something that layout supplies.
type Length struct {
	Pixels, Percent float64
}

// Of resolves l against the size that its percentage refers to.
func (l Length) Of(basis float64) float64 { return l.Pixels + l.Percent*basis/100 }

// Units holds what relative units refer to.
type Units struct {
	Em, Rem float64
	Window  Window
	// Loose admits units that depend on a line or a container, at a guess. It
	// is for values that hide nothing by being smaller than guessed.
	Loose bool
}

var absoluteUnits = map[string]float64{
	"px": 1, "pt": 96.0 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6,
}

// fontUnits are fractions of an em that depend on the font.
var fontUnits = map[string]float64{"ex": 0.45, "ch": 0.5, "cap": 0.7, "ic": 1}

var degreesPer = map[string]float64{"deg": 1, "grad": 0.9, "rad": 180 / math.Pi, "turn": 360}

// IsAbsolute reports whether v is a length that no font or window changes.
func IsAbsolute(v Value) bool { return v.Kind == Dimension && absoluteUnits[v.Text] != 0 }

// Degrees reads an angle.
func Degrees(v Value) (float64, bool) {
	unit, known := degreesPer[v.Text]
	return v.Number * unit, v.Kind == Dimension && known || v.Kind == Number && v.Number == 0
}

func (u Units) pixelsPer(unit string) (float64, Reading) {
	if pixels, known := absoluteUnits[unit]; known {
		return pixels, Exact
	}
	if share, known := fontUnits[unit]; known {
		return share * u.Em, Rough
	}
	switch {
	case u.Loose && strings.HasSuffix(unit, "lh"):
		return 1.5 * u.Em, Rough
	case u.Loose && strings.HasPrefix(unit, "cq"):
		return u.Window.Width / 100, Rough
	}
	if len(unit) > 2 && unit[1] == 'v' && strings.ContainsAny(unit[:1], "sld") {
		unit = unit[1:]
	}
	switch unit {
	case "em":
		return u.Em, Exact
	case "rem":
		return u.Rem, Exact
	case "vw", "vi":
		return u.Window.Width / 100, Exact
	case "vh", "vb":
		return u.Window.Height / 100, Exact
	case "vmin":
		return min(u.Window.Width, u.Window.Height) / 100, Exact
	case "vmax":
		return max(u.Window.Width, u.Window.Height) / 100, Exact
	case "lh", "rlh", "rex", "rch", "rcap", "ric", "cqw", "cqh", "cqi", "cqb", "cqmin", "cqmax":
		return 0, Unknown
	}
	return 0, Invalid
}

// quantity is a term of a calculation: a length, or a bare number in Pixels.
type quantity struct {
	Length
	bare bool
}

func (q quantity) times(factor float64) quantity {
	return quantity{Length{clampHuge(q.Pixels * factor), clampHuge(q.Percent * factor)}, q.bare}
}

// Length reads a length, a percentage, or a calculation of them.
func (u Units) Length(v Value) (Length, Reading) {
	if v.Kind == Number && v.Number == 0 {
		return Length{}, Exact
	}
	q, reading := u.quantity(v)
	if q.bare && reading < Unknown || v.Kind == Brackets {
		return Length{}, Invalid
	}
	return q.Length, reading
}

// Fraction reads a number or a percentage, so that 50% is 0.5.
func (u Units) Fraction(v Value) (float64, Reading) {
	q, reading := u.quantity(v)
	if reading < Unknown && !q.bare && q.Pixels != 0 || v.Kind == Dimension || v.Kind == Brackets {
		return 0, Invalid
	}
	return q.Of(1), reading
}

// Number reads a number, or a calculation of one.
func (u Units) Number(v Value) (float64, bool) {
	q, reading := u.quantity(v)
	return q.Pixels, q.bare && reading < Unknown && v.Kind != Brackets
}

func (u Units) quantity(v Value) (quantity, Reading) {
	switch v.Kind {
	case Number:
		return quantity{Length{Pixels: v.Number}, true}, Exact
	case Percentage:
		return quantity{Length: Length{Percent: v.Number}}, Exact
	case Dimension:
		pixels, reading := u.pixelsPer(v.Text)
		return quantity{Length: Length{Pixels: clampHuge(v.Number * pixels)}}, reading
	case Brackets:
		if v.Text == "(" {
			return u.sum(v.Args)
		}
	case Function:
		return u.function(v)
	}
	return quantity{}, Unread(v)
}

func (u Units) function(v Value) (quantity, Reading) {
	switch v.Text {
	case "calc", "-webkit-calc":
		return u.sum(v.Args)
	case "min", "max", "clamp":
		return u.choice(v.Text, Split(v.Args, ","))
	case "env":
		if len(v.Args) > 0 && strings.HasPrefix(v.Args[0].Text, "safe-area-inset-") {
			return quantity{}, Rough
		}
	}
	return quantity{}, Unread(v)
}

// choice evaluates min, max and clamp. Percentages are compared as if of the window.
func (u Units) choice(name string, args [][]Value) (quantity, Reading) {
	if name == "clamp" && len(args) != 3 {
		return quantity{}, Invalid
	}
	best, reading := u.sum(args[0])
	for i, arg := range args[1:] {
		next, nextReading := u.sum(arg)
		if reading = max(reading, nextReading); next.bare != best.bare {
			reading = max(reading, Unknown)
		}
		if next.Percent != 0 || best.Percent != 0 {
			reading = max(reading, Rough)
		}
		wantsGreater := name == "max" || name == "clamp" && i == 0
		if greater := next.Of(u.Window.Width) > best.Of(u.Window.Width); greater == wantsGreater {
			best = next
		}
	}
	if name == "clamp" {
		if floor, _ := u.sum(args[0]); floor.Of(u.Window.Width) > best.Of(u.Window.Width) {
			best = floor
		}
	}
	return best, reading
}

func (u Units) sum(values []Value) (quantity, Reading) {
	var total quantity
	reading, sign, start := Exact, 1.0, 0
	for i := 0; i <= len(values); i++ {
		if i < len(values) && !isAddition(values, i) {
			continue
		}
		term, termReading := u.product(values[start:i])
		if reading = max(reading, termReading); start > 0 && term.bare != total.bare && reading < Unknown {
			return quantity{}, Invalid
		}
		total = quantity{Length{total.Pixels + sign*term.Pixels, total.Percent + sign*term.Percent}, term.bare}
		if sign, start = 1, i+1; i < len(values) && values[i].Text == "-" {
			sign = -1
		}
	}
	return total, reading
}

func isAddition(values []Value, i int) bool {
	return (values[i].IsDelim("+") || values[i].IsDelim("-")) && values[i].Spaced && i+1 < len(values) && values[i+1].Spaced
}

func (u Units) product(values []Value) (quantity, Reading) {
	if len(values)%2 == 0 {
		return quantity{}, Invalid
	}
	result, reading := u.factor(values[0])
	for i := 1; i < len(values); i += 2 {
		next, nextReading := u.factor(values[i+1])
		reading = max(reading, nextReading)
		switch multiplies := values[i].IsDelim("*"); {
		case !multiplies && !values[i].IsDelim("/"):
			return quantity{}, Invalid
		case multiplies && next.bare:
			result = result.times(next.Pixels)
		case multiplies && result.bare:
			result = next.times(result.Pixels)
		case next.bare:
			result = result.times(1 / next.Pixels)
		default:
			reading = max(reading, Unknown)
		}
	}
	return result, reading
}

// factor reads an operand, which may also be a constant such as "infinity".
func (u Units) factor(v Value) (quantity, Reading) {
	switch v.Keyword() {
	case "infinity", "-infinity", "nan", "pi", "e":
		return quantity{}, Unknown
	}
	q, reading := u.quantity(v)
	if v.Kind == Dimension {
		reading = min(reading, Unknown) // an angle or a time can be divided away
	}
	return q, reading
}
