package selector

import (
	"strconv"
	"strings"

	"picket/internal/static/css"
	"picket/internal/static/dom"
)

// position reads the An+B of an :nth- selector.
func (p *parser) position(name string, args []css.Value) test {
	formula := ""
	for i, arg := range args {
		if arg.Spaced && i > 0 && (i == 1 && args[0].Kind == css.Delim || !strings.ContainsAny(formula[len(formula)-1:]+arg.Raw, "+-")) {
			formula += " " // spaces may only surround the sign of B
		}
		formula += css.Lower(arg.Raw)
	}
	step, offset, ok := parseFormula(formula)
	if !ok {
		p.unfamiliar = true
		return unknown
	}
	return nth(step, offset, strings.HasSuffix(name, "type"), strings.Contains(name, "last"))
}

func parseFormula(formula string) (step, offset int, ok bool) {
	switch formula {
	case "odd":
		return 2, 1, true
	case "even":
		return 2, 0, true
	}
	a, b, hasStep := strings.Cut(formula, "n")
	switch {
	case !hasStep:
		a, b = "0", formula
	case b == "":
		b = "0"
	case b[0] != '+' && b[0] != '-':
		return 0, 0, false
	}
	if a == "" || a == "+" || a == "-" {
		a += "1"
	}
	wideStep, stepErr := strconv.ParseInt(a, 10, 30)
	wideOffset, offsetErr := strconv.ParseInt(b, 10, 30)
	return int(wideStep), int(wideOffset), stepErr == nil && offsetErr == nil
}

func nth(step, offset int, ofType, fromEnd bool) test {
	return func(_ *Matcher, e *dom.Element) bool {
		distance := e.Place(ofType, fromEnd) - offset
		if step == 0 {
			return distance == 0
		}
		return distance%step == 0 && distance/step >= 0
	}
}
