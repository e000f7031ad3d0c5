package style

import (
	"math"
	"strings"

	"picket/internal/static/css"
)

// inert lists the properties that cannot hide text at any value. A name that
// ends in a hyphen stands for all that start with it.
const inert = "accent-color border-collapse border-color border-top-color border-right-color border-bottom-color" +
	" border-left-color border-inline-color border-block-color border-inline-start-color border-inline-end-color" +
	" break- caption-side caret- counter- cursor font-display font-feature-settings font-kerning font-optical-sizing" +
	" font-smoothing font-stretch font-synthesis font-variant font-variant- hyphens image-rendering list-style-position" +
	" object-fit orphans osx-font-smoothing outline-color page-break- pointer-events print-color-adjust" +
	" quotes resize scroll-behavior scroll-margin scroll-margin- scroll-padding scroll-padding- tap-highlight-color" +
	" text-decoration-color text-decoration-skip-ink text-decoration-style text-rendering text-size-adjust text-transform" +
	" fill fill- stroke stroke- text-align text-anchor dominant-baseline" +
	" text-underline-position touch-action transition transition- user-select widows"

// isInert reports whether a property that is not modelled provably does nothing
// to text. Any other needs a browser.
func isInert(name string) bool {
	if css.IsForeign(name) {
		return true
	}
	name = strings.TrimPrefix(name, "-webkit-")
	for word := range strings.SplitSeq(inert, " ") {
		if word == name || strings.HasSuffix(word, "-") && strings.HasPrefix(name, word) {
			return true
		}
	}
	return false
}

// defineUnmodelled registers the properties that can hide text in ways that are
// not worked out. Any value but a harmless one makes the text undecided.
func defineUnmodelled(t *table) {
	only := func(harmless string) func(*environment, []css.Value) css.Reading {
		return func(_ *environment, values []css.Value) css.Reading {
			return knownIf(len(values) == 1 && css.Among(harmless, css.Lower(values[0].Raw)))
		}
	}
	for names, harmless := range map[string]string{
		"-webkit-mask-box-image -webkit-mask-box-image-source": "none",
		"mix-blend-mode":      "normal",
		"offset offset-path":  "none",
		"position-area":       "none",
		"position-visibility": "always anchors-visible",
		"corner-shape corner-top-left-shape corner-top-right-shape corner-bottom-left-shape corner-bottom-right-shape": "round squircle square",
		"border-shape":        "none",
		"-webkit-box-reflect": "none",
		"text-combine-upright -webkit-text-combine": "none",
		"baseline-shift": "baseline sub super 0",
		"text-fit":       "none",
	} {
		t.watch(names, only(harmless))
	}
	// Even an opaque mask cuts off whatever leaves its box.
	t.watch("mask mask-image -webkit-mask -webkit-mask-image", only("none"))
	t.watch("-webkit-text-security", only("none")).inherit()
	t.watch("-webkit-rtl-ordering", only("logical")).inherit()
	t.watch("font-size-adjust", func(_ *environment, values []css.Value) css.Reading {
		last := values[len(values)-1]
		return knownIf(last.Kind == css.Ident || last.Kind == css.Number && last.Number >= 0.4 && last.Number <= 1)
	}).inherit()
	t.watch("text-underline-offset", func(e *environment, values []css.Value) css.Reading {
		offset, reading := e.units.Length(values[0])
		if values[0].Kind == css.Ident || reading < css.Unknown && math.Abs(offset.Of(e.units.Em)) <= max(e.units.Em, css.DefaultFontSize) {
			return css.Exact
		}
		return css.Unknown
	}).inherit().tolerate()
	t.watch("tab-size", func(e *environment, values []css.Value) css.Reading {
		size, reading := e.units.Length(values[0])
		if values[0].Kind == css.Number && values[0].Number <= 16 || reading == css.Exact && size.Pixels <= 8*e.units.Em {
			return css.Exact
		}
		return css.Unknown
	}).inherit()
	t.watch("columns column-count column-width -webkit-columns -webkit-column-count -webkit-column-width", readColumns)
	t.watch("column-rule column-rule-width row-rule row-rule-width rule rule-width", thinnerThan(0.5))
}

// readColumns accepts columns that are wide enough for words not to run into each other.
func readColumns(e *environment, values []css.Value) css.Reading {
	const mostColumns, narrowestColumn = 8, 100
	for _, v := range values {
		width, reading := e.units.Length(v)
		if v.Kind == css.Number && v.Number > mostColumns || v.Kind != css.Number && reading < css.Invalid && width.Pixels < narrowestColumn {
			return css.Unknown
		}
	}
	return css.Rough
}
