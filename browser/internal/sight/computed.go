package sight

import (
	"math"
	"slices"

	"picket/internal/page"
)

// inherited is what an element passes on to its contents.
type inherited struct {
	ink                        page.Color
	otherInks                  []page.Color // what a visited link may be drawn in instead
	family                     string
	fontSize, lineHeight       float64 // a normal line height is zero
	letterSpacing, wordSpacing float64
	indent                     float64
	weight                     float64
	italic, rightToLeft        bool
	spaces                     string // white-space-collapse
	invisible                  bool   // by visibility
	disguised                  bool   // drawn as discs
	textShadow                 string
	listStyle                  string
	decoration

	unrendered page.Sight // why nothing here has a box, or Undecided
	effects
}

// effects build up from the root, and an element in the top layer escapes them.
type effects struct {
	transform    matrix
	faded        float64 // the product of all opacities
	doubtful     bool    // under something that the proof does not model
	warped       bool    // transform does not tell the whole truth
	sideways     bool    // in a vertical writing mode
	scrollDriven bool    // styled by the scroll offset, so facts hold only for now
	fleeting     bool    // an animation never leaves it time to be read
	clamped      bool    // under a limit on the number of lines
	inColumns    bool    // its box may be split among columns
	inClipPath   bool    // clipped by an ancestor that need not be its containing block
	inSVG        bool
	inkSpread    float64 // how far outside their boxes filters and strokes carry what is painted
	lineFamilies string  // the fonts of a restyled first line or letter
}

// computedStyle is an element's style with inheritance applied. Like elements share one.
type computedStyle struct {
	inherited
	display, position       string
	inset                   sides
	margin, padding, border sides
	corners                 corners
	zIndex                  float64 // NaN for auto
	floats, topLayer        bool
	opacity                 float64
	overflow                [2]string
	ellipsis, alignsContent bool
	mostLines               float64   // zero for any number
	clip                    []float64 // top, right, bottom and left of a clip: rect()
	clipsToBox              bool      // by a clip-path
	content                 string
	verticalAlign           string
	findsDirection          bool // from its text
	struck, overridesBidi   bool
	unscrollable            bool     // a frame with scrolling=no
	collapsed               bool     // visibility: collapse
	fleetingParts           []string // the pseudo-elements that are fleeting

	background
	shadows                     string
	outlined                    bool
	outlineWidth, outlineOffset float64
	paintsUnknown               bool // it may paint anything in its box
	paintsAnywhere              bool

	transformed   bool
	containment   string
	willChange    string
	reordered     bool // by the order property, which also changes the order of painting
	isolated      bool
	mayStack      bool // whether it is a stacking context is not known
	holdsFixed    bool
	skipsContents bool

	plainInline bool // an inline that leaves its text in the line and covers nothing
	derived     map[*style]*computedStyle
}

func initialStyle() *computedStyle {
	return &computedStyle{inherited: inherited{
		ink: page.Color{A: 1}, fontSize: 16, weight: 400, spaces: "collapse", effects: effects{transform: identity, faded: 1},
	}}
}

// derive returns the computed style of a child that has the given style.
func (l *computedStyle) derive(s *style) *computedStyle {
	if l.derived[s] == nil {
		if l.derived == nil {
			l.derived = map[*style]*computedStyle{}
		}
		l.derived[s] = newComputedStyle(l, s)
	}
	return l.derived[s]
}

func newComputedStyle(parent *computedStyle, s *style) *computedStyle {
	l := &computedStyle{inherited: parent.inherited, display: "inline", position: "static", zIndex: math.NaN(), opacity: 1}
	if parent.skipsContents && l.unrendered == page.Undecided {
		l.unrendered = page.NotRendered
	}
	if s.value("overlay") == "auto" || s.pseudo == "::backdrop" {
		l.topLayer, l.effects = true, initialStyle().effects
	}
	for _, v := range s.values {
		if v.name == "display" && v.value == "inline" && isWidget(s.tag) {
			v.value = "inline-block"
		}
		l.set(v.name, v.value)
	}
	if slices.Contains(parent.fleetingParts, s.pseudo) {
		l.setUnmodelled("fleeting", "")
	}
	l.addLine(s)
	l.conclude(s, parent)
	return l
}

// isWidget reports whether the browser draws such an element as one box, whatever its display.
func isWidget(tag string) bool {
	switch tag {
	case "iframe", "frame", "input", "select", "textarea", "button", "fieldset":
		return true
	}
	return false
}

// conclude works out what depends on several properties.
func (l *computedStyle) conclude(s *style, parent *computedStyle) {
	if l.display == "none" && l.unrendered == page.Undecided {
		l.unrendered = page.NotRendered
	}
	if l.display == "contents" {
		*l = computedStyle{inherited: l.inherited, display: l.display, position: "static", zIndex: math.NaN(), opacity: 1, content: l.content}
	}
	l.skipsContents = l.skipsContents && l.canSkipContents()
	if l.skipsContents && s.pseudo == detailsContent && l.unrendered == page.Undecided {
		l.unrendered = page.Collapsed
	}
	_, onlyText := parseContent(l.content)
	replaced := !onlyText && containsAny(l.content, "url(", "gradient(", "image-set(", "cross-fade(", "paint(", "image(")
	largeIcon := s.pseudo != "" && len(l.content) > len(`" "`) && l.fontSize > largestBlockFont
	l.paintsUnknown = l.paintsUnknown || s.tag == "input" || largeIcon
	if replaced || s.tag == "img" {
		l.paintsUnknown, l.doubtful = true, true
	}
	if s.pseudo == detailsContent && (l.paints() || l.overflows() || l.containment != "" || l.position != "static") {
		// Its box cannot be measured.
		l.doubtful, l.overflow, l.containment = true, [2]string{}, ""
	}
	escapes := parent.inClipPath && (l.position == "absolute" || l.position == "fixed")
	if escapes || l.clipsToBox && (l.inColumns || l.inSVG || s.pseudo != "") {
		l.doubtful = true
	}
	l.faded *= l.opacity
	l.doubtful = l.doubtful || l.clipsToText || l.filtersBackdrop && l.mayLeaveBare(s) || l.zIndex < 0 || l.collapsed || !l.transform.upright() || l.sticksFar()
	l.plainInline = l.isPlainInline(parent)
}

// mayLeaveBare reports whether some of the element's box may lack its background. That of
// a body may go to the canvas, and that of a table or a fieldset stops short of its caption.
func (l *computedStyle) mayLeaveBare(s *style) bool {
	return l.partial || s.tag == "html" || s.tag == "body" || s.tag == "fieldset" || containsAny(l.display, "table")
}

// canContain reports whether containment and overflow apply to the element's kind of box.
func (l *computedStyle) canContain() bool {
	switch l.display {
	case "inline", "inline list-item", "contents", "ruby", "ruby-text", "table-row", "table-row-group", "table-header-group", "table-footer-group":
		return false
	}
	return true
}

// canSkipContents reports whether content-visibility hides what is in the element's kind of box.
func (l *computedStyle) canSkipContents() bool {
	return l.canContain() && l.display != "table" && l.display != "inline-table" && l.display != "table-caption"
}

// sticksFar reports whether a sticky element is held so far in that it may never be in the window.
func (l *computedStyle) sticksFar() bool {
	const far = page.WindowHeight / 2
	i := l.inset
	return l.position == "sticky" && (i.Min[x] > far || i.Min[y] > far || i.Max[x] > far || i.Max[y] > far)
}

// isPlainInline reports whether an element keeps its text in the line and covers nothing.
func (l *computedStyle) isPlainInline(parent *computedStyle) bool {
	if l.display != "inline" && l.display != "contents" {
		return false
	}
	if l.position != "static" || l.doubtful || l.transformed || l.outlined || l.shadows != "" || l.opacity < 1 || l.mayStack {
		return false
	}
	if !(min(l.margin.Min[x], l.margin.Max[x]) >= 0) || !l.flowsPlainly() || l.fontSize > 1.5*parent.fontSize {
		return false
	}
	overhang := max(l.padding.Min[y]+l.border.Min[y], l.padding.Max[y]+l.border.Max[y])
	return !l.paints() || overhang <= 0.3*parent.fontSize
}

func (l *computedStyle) paints() bool { return l.fills() || l.border.most() > 0 || l.paintsUnknown }

// em is the size of the text as drawn.
func (l *computedStyle) em() float64 { return l.fontSize * l.transform.thickness() }

// tight reports whether lines may run into each other.
func (l *computedStyle) tight() bool { return l.lineHeight != 0 && !(l.lineHeight >= 0.95*l.fontSize) }

// plainText reports whether the text is just its letters, side by side, in one colour.
func (l *computedStyle) plainText() bool { return l.textShadow == "" && l.plainLetters() }

// closeShadow returns the colour of the text's shadow, if it has just one and that stays by its own letters.
func (l *computedStyle) closeShadow() *page.Color {
	if l.textShadow == "" || !(spread(l.textShadow) <= l.fontSize/2) {
		return nil
	}
	if colors := colorsIn(l.textShadow); len(colors) == 1 && len(splitList(l.textShadow)) == 1 {
		return &colors[0]
	}
	return nil
}

// amongCopies reports whether sharp shadows in the letters' own colour lie all round them, apart from their strokes.
func (l *computedStyle) amongCopies() bool {
	const fewestCopies = 3
	if l.textShadow == "" {
		return false
	}
	copies := 0
	for _, shadow := range splitList(l.textShadow) {
		colors, lengths := colorsIn(shadow), lengthsIn(shadow)
		if len(colors) != 1 || len(lengths) != 3 {
			continue
		}
		away := math.Hypot(lengths[0], lengths[1])
		if away >= 0.2*l.fontSize && away < l.fontSize && lengths[2] < away && colors[0].A > 0.5 && page.Contrast(colors[0], l.ink) < page.MinContrast {
			copies++
		}
	}
	return copies >= fewestCopies
}

// plainLetters is plainText, apart from shadows.
func (l *computedStyle) plainLetters() bool {
	return l.letterSpacing >= -0.12*l.fontSize && l.wordSpacing >= -0.25*l.fontSize && l.plainLines()
}

// flowsPlainly reports whether each letter follows the last, and each line the one above.
func (l *computedStyle) flowsPlainly() bool {
	// Even a hair space is wider than this.
	return l.plainText() && !l.tight() && l.letterSpacing >= -0.04*l.fontSize && l.wordSpacing >= -0.1*l.fontSize
}

func (l *computedStyle) keepsLines() bool {
	return l.spaces != "collapse" && l.spaces != "preserve-spaces"
}

// level reports whether the lines of text run from side to side.
func (l *computedStyle) level() bool { return l.transform.level() && !l.sideways }

// sightByStyle settles what needs no geometry. Undecided leaves it to that.
func (l *computedStyle) sightByStyle() page.Sight {
	switch {
	case l.unrendered != page.Undecided:
		return l.unrendered
	case l.scrollDriven:
		return page.Undecided
	case l.invisible:
		return page.NotRendered
	case l.faded < faintest, l.ink.A*l.faded < faintest && !l.doubtful && l.textShadow == "":
		return page.LowContrast
	case !l.warped && (l.em() < page.MinFontSize || l.fontSize*l.transform.scale()[x] < page.MinFontSize/2):
		return page.TooSmall
	case l.disguised, l.fleeting, l.amongCopies(), l.letterSpacing <= -0.3*l.fontSize:
		return page.Obscured
	}
	return page.Undecided
}

// faintest is an opacity at which no ink is legible on any background.
const faintest = 0.04
