package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// word writes a Word document.
type word struct {
	*archive
	palette
	out       *markup
	styles    wordStyles
	numbering numbering
	pageSize  page.Point // in twips
	targets   map[string]string
	notes     []*xmltree.Element // the references to footnotes and endnotes, in order
	fields    []field            // those that are open
	boxes     []func()           // write the text boxes that are anchored in the open paragraph
}

// surroundings are what a block inherits.
type surroundings struct {
	look  look
	table cascade // the styles of its table
	lead  string  // goes before its first paragraph
}

func writeWord(a *archive, name string, root *xmltree.Element, out *markup) {
	const letterWidth, letterHeight = 12240, 15840
	related, body := a.relationsOf(name), root.Child("w:body")
	size := body.At("w:sectPr", "w:pgSz")
	w := &word{
		archive: a, out: out, targets: related.byID, palette: palette{theme: a.xml(related.ofType("theme"))},
		styles: wordStylesOf(a.xml(related.ofType("styles"))), numbering: numberingOf(a.xml(related.ofType("numbering"))),
		pageSize: page.Point{size.Number("w:w", letterWidth), size.Number("w:h", letterHeight)},
	}
	var paper surroundings
	if a.xml(related.ofType("settings")).Child("w:displayBackgroundShape") != nil {
		paper.look.background, _ = w.wordColor(root.Child("w:background"), "w:color", "w:themeColor", "w:themeTint", "w:themeShade")
	}
	w.runningHeads(body.Child("w:sectPr"), "header", related, paper)
	w.blocks(body, &paper)
	w.writeNotes(related, paper)
	w.runningHeads(body.Child("w:sectPr"), "footer", related, paper)
	for comment := range a.xml(related.ofType("comments")).Each("w:comment") {
		out.leaveOut(noteComments, 1)
		out.hidden(comment.AllText())
	}
}

func (w *word) runningHeads(section *xmltree.Element, kind string, related relations, paper surroundings) {
	for reference := range section.Each("w:" + kind + "Reference") {
		if use := reference.Attr("w:type"); use == "default" || use == "first" && (cascade{section}).isSet("w:titlePg") {
			name := related.byID[reference.Attr("r:id")]
			w.targets = w.relationsOf(name).byID
			w.out.block(kind, runningHead, func() { w.blocks(w.xml(name), &paper) })
		}
	}
	w.targets = related.byID
}

// writeNotes writes the notes that seen text refers to.
func (w *word) writeNotes(related relations, paper surroundings) {
	byID, targets := map[string]*xmltree.Element{}, map[string]map[string]string{}
	for _, kind := range []string{"footnote", "endnote"} {
		name := related.ofType(kind + "s")
		targets["w:"+kind+"Reference"] = w.relationsOf(name).byID
		for note := range w.xml(name).Each("w:" + kind) {
			byID["w:"+kind+"Reference"+note.Attr("w:id")] = note
		}
	}
	for i, reference := range slices.Clone(w.notes) {
		w.targets, paper.lead = targets[reference.Name], "["+strconv.Itoa(i+1)+"] "
		w.blocks(byID[reference.Name+reference.Attr("w:id")], &paper)
		delete(byID, reference.Name+reference.Attr("w:id"))
	}
}

// contentOf returns the children of an element, with those of the wrappers that draw nothing in their places.
func contentOf(parent *xmltree.Element) (children []*xmltree.Element) {
	for _, child := range parent.Nodes() {
		switch child.Name {
		case "w:sdt":
			children = append(children, contentOf(child.Child("w:sdtContent"))...)
		case "mc:AlternateContent":
			children = append(children, contentOf(chosen(child))...)
		case "w:customXml", "w:smartTag", "w:ins", "w:moveTo", "w:dir", "w:bdo":
			children = append(children, contentOf(child)...)
		default:
			children = append(children, child)
		}
	}
	return children
}

func (w *word) blocks(parent *xmltree.Element, in *surroundings) {
	for _, child := range contentOf(parent) {
		if w.err = cmp.Or(w.err, w.ctx.Err()); w.err != nil || w.out.isFull() {
			return
		}
		switch child.Name {
		case "w:p":
			w.paragraph(child, in)
		case "w:tbl":
			w.table(child, *in)
		case "w:altChunk":
			w.out.leaveOut(noteCharts, 1)
		}
	}
	w.out.endListsFrom(0)
}

func (w *word) paragraph(p *xmltree.Element, in *surroundings) {
	own := p.Child("w:pPr")
	styles := slices.Concat(w.styles.chain(own.Child("w:pStyle"), "paragraph"), in.table)
	properties := slices.Concat(cascade{own}, styles.within("w:pPr"), cascade{w.styles.defaults.At("w:pPrDefault", "w:pPr")})
	inherited := append(styles.within("w:rPr"), w.styles.defaults.At("w:rPrDefault", "w:rPr"))
	l := w.placed(properties, in.look.on(w.shading(properties.get("w:shd"))))

	level := max(0, min(int(properties.number("w:val", 0, "w:numPr", "w:ilvl")), listLevels-1))
	var definition *xmltree.Element
	var label string
	if own.At("w:rPr", "w:del") == nil {
		definition, label = w.numbering.next(properties.attr("w:val", "w:numPr", "w:numId"), level)
	}
	labelLook := w.runLook(slices.Concat(cascade{definition.Child("w:rPr"), own.Child("w:rPr")}, inherited), l)
	content := func() {
		w.out.run(in.lead, l)
		if in.lead = ""; label != "" {
			w.out.run(label+" ", labelLook)
		}
		w.inline(p, inherited, l)
	}
	name := strings.ToLower(styles.attr("w:val", "w:name"))
	switch heading := headingLevel(name, properties); {
	case heading > 0:
		w.out.block("h"+strconv.Itoa(heading), "", content)
	case definition != nil:
		number, err := strconv.Atoi(strings.TrimSuffix(label, "."))
		if err == nil && strings.HasSuffix(label, ".") {
			label = ""
		} else {
			number = -1
		}
		if deeper, err := strconv.Atoi(name[strings.LastIndexByte(name, ' ')+1:]); err == nil && strings.HasPrefix(name, "list ") {
			level = max(level, deeper-1) // "List Bullet 2" is a list of its own, set further in
		}
		w.out.item(level, number)
		content()
	case strings.HasSuffix(name, "quote") || name == "quotations":
		w.out.block("blockquote", "", content)
	case name == "source code" || name == "preformatted text" || name == "html preformatted":
		w.out.lineOfCode(content)
	default:
		w.out.block("p", "", content)
	}
	boxes := w.boxes
	w.boxes = nil
	for _, write := range boxes {
		write()
	}
}

func headingLevel(styleName string, properties cascade) int {
	const bodyText, lowest = 9, 6
	if level, err := strconv.Atoi(strings.TrimPrefix(styleName, "heading ")); err == nil && strings.HasPrefix(styleName, "heading ") {
		return max(1, min(level, lowest))
	}
	if styleName == "title" {
		return 1
	}
	if level := int(properties.number("w:val", bodyText, "w:outlineLvl")); level >= 0 && level < bodyText {
		return min(level+1, lowest)
	}
	return 0
}

// placed hides a paragraph that is set off the page, or whose lines are squashed flat.
func (w *word) placed(properties cascade, l look) look {
	const widestMargin, flattest = 2900, 60 // twips
	indent := properties.length("w:left", properties.length("w:start", 0, twipsPerPoint, "w:ind"), twipsPerPoint, "w:ind")
	frame := properties.get("w:framePr")
	at := page.Point{frame.Number("w:x", 0), frame.Number("w:y", 0)}
	longest := max(w.pageSize[page.X], w.pageSize[page.Y]) // other sections may be turned
	off := indent < -widestMargin || indent > longest || min(at[0], at[1]) < -widestMargin || max(at[0], at[1]) > longest
	flat := properties.attr("w:lineRule", "w:spacing") == "exact" && properties.length("w:line", flattest, twipsPerPoint, "w:spacing") < flattest ||
		frame.Attr("w:hRule") == "exact" && frame.Number("w:h", flattest) < flattest
	return l.hiddenIf(off, page.OffScreen).hiddenIf(flat, page.Clipped)
}

func (w *word) table(table *xmltree.Element, in surroundings) {
	const flattest = 60 // twips
	own := table.Child("w:tblPr")
	styles := w.styles.chain(own.Child("w:tblStyle"), "table")
	in.look = in.look.on(w.shading(append(cascade{own}, styles.within("w:tblPr")...).get("w:shd")))
	in.look = w.placed(cascade{{Children: []*xmltree.Element{{Name: "w:ind", Attrs: []page.Attr{{Name: "w:left", Value: own.Child("w:tblInd").Attr("w:w")}}}}}}, in.look)
	grid := gridOf(table)
	w.out.block("table", "", func() {
		for y, row := range grid {
			height := row.element.At("w:trPr", "w:trHeight")
			rowLook := in.look.hiddenIf(row.element.At("w:trPr", "w:del") != nil, page.NotRendered).
				hiddenIf(height.Attr("w:hRule") == "exact" && height.Number("w:val", flattest) < flattest, page.Clipped)
			w.out.tag("<tr>", strings.Repeat("<td></td>", row.skipped))
			for x, c := range row.cells {
				regions := regionStyles(styles, own.Child("w:tblLook"), y == 0, y == len(grid)-1, x == 0)
				fill := w.shading(append(cascade{c.element.Child("w:tcPr")}, regions.within("w:tcPr")...).get("w:shd"))
				inner := surroundings{look: rowLook.on(fill), table: regions}
				tag := "td"
				if y == 0 && len(grid) > 1 && (len(row.cells) > 2 || (cascade{row.element.Child("w:trPr")}).isSet("w:tblHeader")) && c.element.Child("w:tbl") == nil {
					tag = "th"
				}
				w.out.block(tag, spans(c.columns, c.rows), func() { w.blocks(c.element, &inner) })
			}
		}
	})
}

// regionStyles puts before a table's styles those for the regions that a cell lies in.
func regionStyles(styles cascade, enabled *xmltree.Element, isFirstRow, isLastRow, isFirstColumn bool) (regions cascade) {
	bits, _ := strconv.ParseUint(cmp.Or(enabled.Attr("w:val"), "A0"), 16, 16)
	for i, name := range []string{"firstRow", "lastRow", "firstCol"} {
		if ![]bool{isFirstRow, isLastRow, isFirstColumn}[i] || bits&(0x20<<i) == 0 {
			continue
		}
		for _, style := range styles {
			for region := range style.Each("w:tblStylePr") {
				if region.Attr("w:type") == name {
					regions = append(regions, region)
				}
			}
		}
	}
	return append(regions, styles...)
}

type wordRow struct {
	element *xmltree.Element
	skipped int // places before its first cell
	cells   []*wordCell
}

type wordCell struct {
	element       *xmltree.Element
	columns, rows int
}

// gridOf leaves out the cells that are merged into the one above, whose own text is not drawn.
func gridOf(table *xmltree.Element) (rows []wordRow) {
	const widest = 63 // as in Word
	above := map[int]*wordCell{}
	for _, element := range contentOf(table) {
		if element.Name != "w:tr" {
			continue
		}
		row := wordRow{element: element, skipped: max(0, min(int(element.At("w:trPr", "w:gridBefore").Number("w:val", 0)), widest))}
		x := row.skipped
		for _, cell := range contentOf(element) {
			if cell.Name != "w:tc" {
				continue
			}
			c := &wordCell{cell, max(1, min(int(cell.At("w:tcPr", "w:gridSpan").Number("w:val", 1)), widest)), 1}
			if merge := cell.At("w:tcPr", "w:vMerge"); merge != nil && merge.Attr("w:val") != "restart" && above[x] != nil {
				above[x].rows++
			} else {
				row.cells, above[x] = append(row.cells, c), c
			}
			x += c.columns
		}
		rows = append(rows, row)
	}
	return rows
}
