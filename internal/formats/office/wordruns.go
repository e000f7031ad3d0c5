package office

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// field is a field code, such as a link or a page number. Only its result is drawn.
type field struct {
	instruction string
	link        string
	hasResult   bool
}

var linkInstruction = regexp.MustCompile(`^\s*HYPERLINK\s+"([^"]+)"`)

func linkIn(instruction string) string {
	if found := linkInstruction.FindStringSubmatch(instruction); found != nil {
		return found[1]
	}
	return ""
}

func (w *word) inline(parent *xmltree.Element, inherited cascade, l look) {
	for _, child := range contentOf(parent) {
		if w.hasFailed() {
			return
		}
		inner := l
		switch child.Name {
		case "w:r", "m:r":
			own := child.Child("w:rPr")
			properties := slices.Concat(cascade{own}, w.styles.chain(own.Child("w:rStyle"), "character").within("w:rPr"), inherited)
			inner = w.runLook(properties, l).hiddenIf(w.isInDeceptiveFont(child, properties), page.DeceptiveFont)
			w.run(child, inner.hiddenIf(isFittedAway(child, inner.size), page.TooSmall))
		case "w:del", "w:moveFrom":
			w.inline(child, inherited, l.hiddenIf(true, page.NotRendered))
		case "w:hyperlink", "w:fldSimple":
			inner.link = cmp.Or(w.targets[child.Attr("r:id")], linkIn(child.Attr("w:instr")))
			if anchor := child.Attr("w:anchor"); anchor != "" && inner.link != "" {
				inner.link += "#" + anchor
			}
			w.inline(child, inherited, inner)
		default:
			if strings.HasPrefix(child.Name, "m:") && !strings.HasSuffix(child.Name, "Pr") {
				before, after := formulaSigns(child, parent)
				w.out.run(before, l)
				w.inline(child, inherited, l)
				w.out.run(after, l)
			}
		}
	}
}

// isFittedAway reports whether a run is to be squeezed into a width at which it cannot be read.
func isFittedAway(run *xmltree.Element, size float64) bool {
	const narrowest = 0.12 // ems
	fit := run.At("w:rPr", "w:fitText")
	return fit != nil && fit.Number("w:val", 0)/twipsPerPoint < narrowest*size*float64(utf8.RuneCountInString(run.AllText()))
}

// formulaSigns returns what stands round a part of a formula when it is written on one line.
func formulaSigns(part, parent *xmltree.Element) (before, after string) {
	sign := func(fallback string, path ...string) string {
		if found := part.At(path...); found != nil {
			return string([]rune(found.Attr("m:val") + " ")[0])
		}
		return fallback
	}
	if part.AllText() == "" {
		return "", ""
	}
	switch part.Name {
	case "m:num":
		return "(", ")/"
	case "m:den":
		return "(", ")"
	case "m:sup":
		return "^(", ")"
	case "m:sub", "m:lim":
		return "_(", ")"
	case "m:rad":
		return "√(", ")"
	case "m:deg":
		return "", "; "
	case "m:nary":
		return sign("∫", "m:naryPr", "m:chr"), ""
	case "m:d":
		return sign("(", "m:dPr", "m:begChr"), sign(")", "m:dPr", "m:endChr")
	case "m:mr":
		return "", "; "
	}
	if parent.Name == "m:mr" || parent.Name == "m:func" || parent.Name == "m:eqArr" {
		return "", " "
	}
	return "", ""
}

func (w *word) run(run *xmltree.Element, outer look) {
	for _, child := range contentOf(run) {
		l := outer.hiddenIf(w.tabsLeft < 0, page.OffScreen)
		for _, f := range w.fields {
			l = l.hiddenIf(!f.hasResult, page.NotRendered)
			l.link = cmp.Or(l.link, f.link)
		}
		switch child.Name {
		case "w:t", "m:t":
			w.text(strings.ReplaceAll(child.OwnText(), "\n", " "), l)
		case "w:delText":
			w.out.run(child.OwnText(), l.hiddenIf(true, page.NotRendered))
		case "w:tab", "w:ptab":
			w.out.run("\t", l)
			w.tab()
		case "w:br", "w:cr":
			w.out.run("\n", l)
			w.place(page.Point{0, usualLine * l.size})
			if w.newLine(); child.Attr("w:type") == "page" {
				w.newPage()
			}
		case "w:noBreakHyphen":
			w.out.run("-", l)
		case "w:sym":
			l.dingbats = ""
			w.out.run(symbols[strings.TrimPrefix(strings.ToUpper(child.Attr("w:char")), "F0")+child.Attr("w:font")], l)
		case "w:ruby":
			w.inline(child.Child("w:rubyBase"), cascade{run.Child("w:rPr")}, l)
		case "w:fldChar", "w:instrText":
			w.followField(child, l)
		case "w:footnoteReference", "w:endnoteReference":
			if l.isLegible() {
				w.notes, l.raised = append(w.notes, child), false
				w.out.run("["+strconv.Itoa(len(w.notes))+"]", l)
			}
		case "w:drawing", "w:pict", "w:object":
			w.addDrawing(child, l)
		}
	}
}

var symbols = map[string]string{
	"FCWingdings": "✓", "FBWingdings": "✗", "FEWingdings": "☑", "FDWingdings": "☒", "A8Wingdings": "☐", "6FWingdings": "☐", "E0Wingdings": "→",
	"B1Symbol": "±", "A3Symbol": "≤", "B3Symbol": "≥", "B0Symbol": "°", "6DSymbol": "µ", "B4Symbol": "×", "2DSymbol": "−", "AESymbol": "→", "B9Symbol": "≠",
	"61Symbol": "α", "62Symbol": "β", "67Symbol": "γ", "44Symbol": "Δ", "57Symbol": "Ω", "70Symbol": "π",
}

func (w *word) followField(part *xmltree.Element, l look) {
	const deepest, longest = 20, 4000
	last := len(w.fields) - 1
	switch kind := part.Attr("w:fldCharType"); {
	case kind == "begin" && last < deepest:
		w.fields = append(w.fields, field{})
		if box := part.At("w:ffData", "w:checkBox"); box != nil {
			sign := "☐"
			if state := box.Child("w:checked", "w:default"); state != nil && !isOff(state.Attr("w:val")) {
				sign = "☒"
			}
			w.out.run(sign, l)
		}
	case last < 0:
	case kind == "separate":
		w.fields[last] = field{link: linkIn(w.fields[last].instruction), hasResult: true}
	case kind == "end":
		w.fields = w.fields[:last]
	case len(w.fields[last].instruction) < longest:
		w.fields[last].instruction += part.OwnText()
	}
}
