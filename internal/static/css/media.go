package css

import (
	"cmp"
	"slices"
	"strings"
)

// Window is the screen that a document is judged on.
type Window struct {
	Width, Height float64
	Estimated     bool // the size is that of a frame, which only layout settles

	negated bool // the query being evaluated has a "not"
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
	w.negated = Contains(values, func(v Value) bool { return v.Keyword() == "not" })
	if isCondition(values) {
		return Condition(values, w.feature)
	}
	modifier := ""
	if len(values) > 1 && (values[0].Keyword() == "not" || values[0].Keyword() == "only") {
		modifier, values = values[0].Keyword(), values[1:]
	}
	if len(values) == 0 || slices.Contains([]string{"", "not", "only", "and", "or", "layer"}, values[0].Keyword()) {
		return No
	}
	truth := TruthOf(values[0].Keyword() == "all" || values[0].Keyword() == "screen")
	if len(values) > 1 {
		if values[1].Keyword() != "and" || !isCondition(values[2:]) || len(values) > 3 && values[3].Keyword() == "or" {
			return No
		}
		truth = min(truth, Condition(values[2:], w.feature))
	}
	if modifier == "not" {
		return truth.Not()
	}
	return truth
}

// meaningless is the answer to a test that browsers do not know. It fails, and so does its negation.
func (w Window) meaningless() Truth {
	if w.negated {
		return Maybe
	}
	return No
}

// preferences holds the features that are the same in every browser Picket starts.
var preferences = map[string]string{
	"prefers-color-scheme":   "light",
	"prefers-reduced-motion": "no-preference",
	"prefers-contrast":       "no-preference",
	"forced-colors":          "none",
	"orientation":            "landscape",
	"display-mode":           "browser",
	"hover":                  "hover",
	"any-hover":              "hover",
	"pointer":                "fine",
	"any-pointer":            "fine",
}

func (w Window) feature(test Value) Truth {
	args := test.Args
	if test.Kind != Brackets || len(args) == 0 {
		return Maybe
	}
	name := args[0].Keyword()
	if IsForeign(name) || strings.HasPrefix(args[len(args)-1].Raw, `0\`) { // hacks for other browsers
		return w.meaningless()
	}
	if len(args) == 1 && Among("hover any-hover pointer any-pointer", name) {
		return Yes
	}
	if len(args) < 3 {
		return Maybe
	}
	if !args[1].IsDelim(":") {
		return w.rangeFeature(args)
	}
	if actual, known := preferences[name]; known && (name != "orientation" || !w.Estimated) {
		if Keyword(args[2:]) == actual {
			return Yes
		}
		if !slices.Contains([]string{"dark", "reduce", "more", "active", "portrait", "none", "coarse"}, Keyword(args[2:])) {
			return w.meaningless()
		}
		return No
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

var mirroredOperators = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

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
			mirrored := mirroredOperators[operator]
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
