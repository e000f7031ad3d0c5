package style

import (
	"slices"

	"picket/internal/static/css"
)

// vocabulary is what a property's value may be made of. It stands in for the
// grammar of properties whose parsers only look for what matters to them.
// Without it, junk that a browser drops could undo a value that hides text.
type vocabulary struct {
	keywords string
	kinds    string // of other values: length, number, time, fraction, function, name
	most     int    // values in one item of a list
	list     bool   // items may be separated by commas
}

const (
	edges      = "left right top bottom center"
	blendModes = "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light" +
		" difference exclusion hue saturation color luminosity"
	writingModes = "horizontal-tb vertical-rl vertical-lr sideways-rl sideways-lr lr lr-tb rl rl-tb tb tb-rl"
	trackSizes   = "none auto min-content max-content subgrid auto-flow dense"
	alignments   = "normal stretch center start end flex-start flex-end self-start self-end left right baseline" +
		" first last safe unsafe space-between space-around space-evenly anchor-center"
)

var vocabularies = map[string]vocabulary{
	"background-size":           {"auto cover contain", "length", 2, true},
	"background-repeat":         {"repeat no-repeat repeat-x repeat-y space round", "", 2, true},
	"background-position":       {edges, "length", 4, true},
	"background-blend-mode":     {blendModes, "", 1, true},
	"animation-duration":        {"auto", "time function", 1, true},
	"animation-delay":           {"", "time function", 1, true},
	"animation-iteration-count": {"infinite", "number function", 1, true},
	"animation-fill-mode":       {"none forwards backwards both", "", 1, true},
	"animation-direction":       {"normal reverse alternate alternate-reverse", "", 1, true},
	"animation-play-state":      {"running paused", "", 1, true},
	"transform-origin":          {edges, "length", 3, false},
	"writing-mode":              {writingModes, "", 1, false},
	"backdrop-filter":           {"none", "function", 16, false},
	"border-radius":             {"/", "length", 9, false},
	"text-decoration-thickness": {"auto from-font", "length", 1, false},
	"font-size-adjust":          {"none from-font ex-height cap-height ch-width ic-width ic-height", "number function", 2, false},
	"tab-size":                  {"", "number length", 1, false},
	"grid-template-columns":     {trackSizes, "length fraction function name", 1000, false},
	"grid-template-rows":        {trackSizes, "length fraction function name", 1000, false},
	"justify-content":           {alignments, "", 2, false},
	"align-items":               {alignments, "", 4, false},
}

func defineVocabularies(t *table) {
	for name, words := range vocabularies {
		h := t.byName[name].longhands[0]
		set := h.set
		h.set = func(e *environment, to *Computed, values []css.Value) css.Reading {
			if !words.spells(e, values) {
				return css.Invalid
			}
			return set(e, to, values)
		}
	}
}

func (w vocabulary) spells(e *environment, values []css.Value) bool {
	items := css.Split(values, ",")
	return (w.list || len(items) == 1) && !slices.ContainsFunc(items, func(item []css.Value) bool {
		return len(item) == 0 || len(item) > w.most || slices.ContainsFunc(item, func(v css.Value) bool { return !w.has(e, v) })
	})
}

func (w vocabulary) has(e *environment, v css.Value) bool {
	if _, asLength := e.length(v); asLength != css.Invalid && css.Among(w.kinds, "length") {
		return true
	}
	switch v.Kind {
	case css.Ident, css.Delim:
		return css.Among(w.keywords, css.Lower(v.Text))
	case css.Number:
		return css.Among(w.kinds, "number") && v.Number >= 0
	case css.Dimension:
		return css.Among(w.kinds, "time") && css.Among("s ms", v.Text) || css.Among(w.kinds, "fraction") && v.Text == "fr"
	case css.Brackets, css.String:
		return css.Among(w.kinds, "name")
	case css.Function, css.URL, css.TooDeep:
		return css.Among(w.kinds, "function")
	}
	return false
}
