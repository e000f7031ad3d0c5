package css

import (
	"cmp"
	"strings"
)

// Window is the screen that a document is judged on.
type Window struct {
	Width, Height float64
	Estimated     bool // the size is that of a frame, which only layout settles
}

// Matches evaluates a media query list.
func (w Window) Matches(queries []Value) Truth {
	if len(queries) == 0 {
		return Yes
	}
	truth := No
	for _, query := range Split(queries, ",") {
		truth = max(truth, w.query(query))
	}
	return truth
}

func (w Window) query(values []Value) Truth {
	modifier := ""
	if len(values) > 1 && values[1].Kind == Ident {
		if first := values[0].Keyword(); first == "not" || first == "only" {
			modifier, values = first, values[1:]
		}
	}
	if len(values) == 0 || values[0].Kind != Ident || values[0].Keyword() == "not" {
		return Condition(values, w.feature)
	}
	medium := values[0].Keyword()
	truth := TruthOf(medium == "all" || medium == "screen")
	if len(values) > 1 {
		if len(values) == 2 || values[1].Keyword() != "and" || len(values) > 3 && values[3].Keyword() == "or" {
			return No
		}
		truth = min(truth, Condition(values[2:], w.feature))
	}
	if modifier == "not" {
		return truth.Not()
	}
	return truth
}

// preferences holds the features that are the same in every browser Picket starts.
var preferences = map[string]string{
	"prefers-color-scheme":   "light",
	"prefers-reduced-motion": "no-preference",
	"prefers-contrast":       "no-preference",
	"forced-colors":          "none",
	"orientation":            "landscape",
	"display-mode":           "browser",
}

func (w Window) feature(test Value) Truth {
	args := test.Args
	if test.Kind != Brackets || len(args) == 0 {
		return Maybe
	}
	name := args[0].Keyword()
	if IsForeign(name) {
		return No
	}
	if len(args) < 3 {
		return Maybe
	}
	if !args[1].IsDelim(":") {
		return w.rangeFeature(args)
	}
	if actual, known := preferences[name]; known && (name != "orientation" || !w.Estimated) {
		return TruthOf(Keyword(args[2:]) == actual)
	}
	name = strings.TrimPrefix(name, "-webkit-")
	operator := "="
	if rest, ok := strings.CutPrefix(name, "min-"); ok {
		name, operator = rest, ">="
	} else if rest, ok := strings.CutPrefix(name, "max-"); ok {
		name, operator = rest, "<="
	}
	return w.compare(name, operator, args[2:])
}

// IsForeign reports whether a name has the prefix of an engine other than Chromium's.
func IsForeign(name string) bool {
	for _, prefix := range [...]string{"-moz-", "-ms-", "-o-", "-khtml-", "mso-", "min--moz-", "max--moz-"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// rangeFeature evaluates the forms "width > 1px" and "1px < width <= 2px".
func (w Window) rangeFeature(args []Value) Truth {
	var operands []Value
	var operators []string
	for i, arg := range args {
		switch {
		case arg.Kind != Delim:
			operands = append(operands, arg)
		case i > 0 && args[i-1].Kind == Delim && !arg.Spaced:
			operators[len(operators)-1] += arg.Text
		default:
			operators = append(operators, arg.Text)
		}
	}
	if len(operands) != len(operators)+1 || len(operators) > 2 || len(operators) == 2 && operators[0][0] != operators[1][0] {
		return Maybe
	}
	truth := Yes
	for i, operator := range operators {
		if name := operands[i].Keyword(); name != "" {
			truth = min(truth, w.compare(name, operator, operands[i+1:i+2]))
		} else {
			mirrored := strings.NewReplacer("<", ">", ">", "<").Replace(operator)
			truth = min(truth, w.compare(operands[i+1].Keyword(), mirrored, operands[i:i+1]))
		}
	}
	return truth
}

func (w Window) compare(name, operator string, limit []Value) Truth {
	actual, wanted, known := w.measure(name, limit)
	if !known {
		return Maybe
	}
	switch order := cmp.Compare(actual, wanted); operator {
	case "=":
		return TruthOf(order == 0)
	case "<":
		return TruthOf(order < 0)
	case "<=":
		return TruthOf(order <= 0)
	case ">":
		return TruthOf(order > 0)
	case ">=":
		return TruthOf(order >= 0)
	}
	return Maybe
}

var dotsPerPixel = map[string]float64{"dppx": 1, "x": 1, "dpi": 1.0 / 96}

// measure returns the window's value for a feature, and the limit in the same unit.
func (w Window) measure(name string, limit []Value) (actual, wanted float64, known bool) {
	if len(limit) != 1 {
		return 0, 0, false
	}
	switch name {
	case "device-pixel-ratio":
		return 1, limit[0].Number, limit[0].Kind == Number
	case "resolution":
		unit, known := dotsPerPixel[limit[0].Text]
		return 1, limit[0].Number * unit, known
	case "width", "device-width":
		actual = w.Width
	case "height", "device-height":
		actual = w.Height
	default:
		return 0, 0, false
	}
	length, reading := Units{Em: DefaultFontSize, Rem: DefaultFontSize, Window: w}.Length(limit[0])
	return actual, length.Pixels, reading == Exact && length.Percent == 0 && !w.Estimated
}
