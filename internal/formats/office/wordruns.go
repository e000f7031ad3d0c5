package office

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// field is a field code, such as a link or a page number. Only its result is drawn.
type field struct {
	instruction string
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
		inner := l
		switch child.Name {
		case "w:r", "m:r":
			own := child.Child("w:rPr")
			w.run(child, w.runLook(slices.Concat(cascade{own}, w.styles.chain(own.Child("w:rStyle"), "character").within("w:rPr"), inherited), l))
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
		l := outer
		for _, f := range w.fields {
			l = l.hiddenIf(!f.hasResult, page.NotRendered)
			l.link = cmp.Or(l.link, linkIn(f.instruction))
		}
		switch child.Name {
		case "w:t", "m:t":
			w.out.run(strings.ReplaceAll(child.OwnText(), "\n", " "), l)
		case "w:delText":
			w.out.run(child.OwnText(), l.hiddenIf(true, page.NotRendered))
		case "w:tab", "w:ptab":
			w.out.run("\t", l)
		case "w:br", "w:cr":
			w.out.run("\n", l)
		case "w:noBreakHyphen":
			w.out.run("-", l)
		case "w:sym":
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
			inner := look{unseen: l.unseen, background: l.background}
			w.boxes = append(w.boxes, func() { w.drawing(child, inner) })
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
		w.fields[last].hasResult = true
	case kind == "end":
		w.fields = w.fields[:last]
	case len(w.fields[last].instruction) < longest:
		w.fields[last].instruction += part.OwnText()
	}
}

var hidingStyle = regexp.MustCompile(`visibility:\s*hidden|display:\s*none|(?:left|top):\s*-?(?:\d{4,}|[89]\d\d)[.\d]*pt|(?:left|top):\s*-[2-9]\d\d[.\d]*pt|(?:^|;)\s*(?:width|height):\s*[0-3](?:\.\d*)?(?:pt|px|;|$)`)

// drawing writes the text boxes in a drawing, of DrawingML or of the older VML.
func (w *word) drawing(e *xmltree.Element, l look) {
	switch e.Name {
	case "w:txbxContent":
		w.blocks(e, &surroundings{look: l})
		return
	case "wp:anchor", "wp:inline":
		l = l.hiddenIf(isOn(e.Child("wp:docPr").Attr("hidden")) || isOn(e.Attr("hidden")), page.NotRendered).hiddenIf(w.isOutOfSight(e), page.OffScreen)
		if data := e.At("a:graphic", "a:graphicData"); data.Child("c:chart", "dgm:relIds") != nil {
			w.graphic(e, l)
			return
		}
	case "wps:wsp":
		l = l.on(w.shapeFill(e.Child("wps:spPr"), e.Child("wps:style"))).hiddenIf(isOn(e.Child("wps:cNvPr").Attr("hidden")), page.NotRendered)
	case "c:chart", "dgm:relIds", "w:object":
		w.out.leaveOut(noteCharts, 1)
	}
	if strings.HasPrefix(e.Name, "v:") {
		name, _, _ := strings.Cut(e.Attr("fillcolor"), " ")
		if fill, found := parseColor(name); found && e.Attr("filled") != "f" {
			l = l.on(fill)
		}
		l = l.hiddenIf(hidingStyle.MatchString(e.Attr("style")), page.NotRendered)
	}
	for _, child := range contentOf(e) {
		w.drawing(child, l)
	}
}

// graphic writes a chart or a diagram, which Word draws as PowerPoint does.
func (w *word) graphic(anchor *xmltree.Element, l look) {
	s := canvasOf(w.archive, w.out, w.palette, l.paper())
	holder := &xmltree.Element{Name: "p:graphicFrame", Children: anchor.Children}
	s.addShapes(&xmltree.Element{Children: []*xmltree.Element{holder}}, shape{targets: w.targets, isOwn: true, isHidden: l.unseen != page.Undecided}, unchanged)
	s.writeShapes()
}

// isOutOfSight reports whether an anchored shape is off the page, or too small to show a letter.
func (w *word) isOutOfSight(anchor *xmltree.Element) bool {
	const emusPerTwip, widestMargin, smallest = 635, 1800, 80 // twips
	for axis, names := range [][2]string{{"wp:positionH", "cx"}, {"wp:positionV", "cy"}} {
		position := anchor.Child(names[0])
		offset, _ := strconv.ParseFloat(strings.TrimSpace(position.Child("wp:posOffset").OwnText()), 64)
		start, size := offset/emusPerTwip, anchor.Child("wp:extent").Number(names[1], 0)/emusPerTwip
		room := 0.0 // that may lie before what it is measured from
		switch from := position.Attr("relativeFrom"); {
		case from == "margin" || from == "column" && start < 0:
			room = widestMargin
		case from != "page":
			room = w.pageSize[axis]
		}
		if start > w.pageSize[axis] || start+size/2 < -room || size < smallest && anchor.Find("a:spAutoFit") == nil {
			return true
		}
	}
	return false
}
