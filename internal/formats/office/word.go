package office

import (
	"cmp"
	"math"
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
	drawings  []func()           // write those that are anchored in the open paragraph
	deceptive map[string]bool    // fonts, by their names in lower case
	margins   *xmltree.Element
	flow      flow
	tabsLeft  int      // before the open paragraph runs off the page
	shapes    []*shape // those met so far
	canvas    *slide   // those that an earlier reading met
}

// surroundings are what a block inherits.
type surroundings struct {
	look  look
	table cascade // the styles of its table
	lead  string  // goes before its first paragraph
}

// writeWord reads a document with shapes twice, since a shape can lie over text that comes before it.
func writeWord(a *archive, name string, root *xmltree.Element, out *markup) {
	if shapes := writeWordAmong(nil, a, name, root, out); len(shapes) > 0 {
		slices.SortStableFunc(shapes, func(a, b *shape) int { return cmp.Compare(a.layer, b.layer) })
		*out = markup{}
		writeWordAmong(shapes, a, name, root, out)
	}
}

// writeWordAmong returns the shapes that it meets.
func writeWordAmong(shapes []*shape, a *archive, name string, root *xmltree.Element, out *markup) []*shape {
	const letterWidth, letterHeight = 12240, 15840
	related, body := a.relationsOf(name), root.Child("w:body")
	size := body.At("w:sectPr", "w:pgSz")
	w := &word{
		archive: a, out: out, targets: related.byID, palette: palette{theme: a.xml(related.ofType("theme"))},
		styles: wordStylesOf(a.xml(related.ofType("styles"))), numbering: numberingOf(a.xml(related.ofType("numbering"))),
		pageSize: page.Point{size.Number("w:w", letterWidth), max(1, size.Number("w:h", letterHeight))}, margins: body.At("w:sectPr", "w:pgMar"),
	}
	w.deceptive = a.deceptiveFonts(related.ofType("fontTable"))
	var paper surroundings
	if a.xml(related.ofType("settings")).Child("w:displayBackgroundShape") != nil {
		paper.look.background, _ = w.wordColor(root.Child("w:background"), "w:color", "w:themeColor", "w:themeTint", "w:themeShade")
	}
	w.canvas = canvasOf(a, out, w.palette, paper.look.paper())
	w.canvas.shapes[0].layer, w.canvas.shapes = math.MinInt, append(w.canvas.shapes, shapes...)
	w.flow = flow{cutOff: math.Inf(1)}.within(w.textBox(), false)
	w.flow.isPaged = true
	w.runningHeads(body, "header", related, paper)
	w.blocks(body, &paper)
	w.newPage()
	w.writeNotes(related, paper)
	w.runningHeads(body, "footer", related, paper)
	for comment := range a.xml(related.ofType("comments")).Each("w:comment") {
		out.leaveOut(noteComments, 1)
		out.hidden(comment.AllText())
	}
	return w.shapes
}

// runningHeads writes the headers or the footers of all sections, each once.
func (w *word) runningHeads(body *xmltree.Element, kind string, related relations, paper surroundings) {
	written := map[string]bool{}
	for _, block := range contentOf(body) {
		section := cmp.Or(block.At("w:pPr", "w:sectPr"), block)
		for reference := range section.Each("w:" + kind + "Reference") {
			name, use := related.byID[reference.Attr("r:id")], reference.Attr("w:type")
			if !written[name] && (use == "default" || use == "first" && (cascade{section}).isSet("w:titlePg")) {
				written[name] = true
				w.runningHead(kind, name, paper)
			}
		}
	}
	w.targets = related.byID
}

// runningHead sets one in the margin of a page of its own.
func (w *word) runningHead(kind, name string, paper surroundings) {
	w.newPage()
	text := w.textBox()
	w.targets, w.flow.isPaged, w.flow.at[page.Y] = w.relationsOf(name).byID, false, text.Bottom()
	if kind == "header" {
		w.flow.at[page.Y] = (w.pageBox().Top() + text.Top()) / 2
	}
	w.out.block(kind, runningHead, func() { w.blocks(w.xml(name), &paper) })
	w.flow.at[page.Y], w.flow.isPaged = text.Top()+w.pageBox().Height(), true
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
		if w.hasFailed() || w.out.isFull() {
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

	level := max(0, min(int(properties.number("w:val", 0, "w:numPr", "w:ilvl")), listLevels-1))
	var definition *xmltree.Element
	var label string
	if own.At("w:rPr", "w:del") == nil {
		definition, label = w.numbering.next(properties.attr("w:val", "w:numPr", "w:numId"), level)
	}
	l := w.placed(slices.Insert(slices.Clone(properties), 1, definition.Child("w:pPr")), in.look.on(w.shading(properties.get("w:shd"))))
	w.tabsLeft = w.tabsOnPage(properties)
	labelLook := w.runLook(slices.Concat(cascade{definition.Child("w:rPr"), own.Child("w:rPr")}, inherited), l)
	content := func() {
		w.out.run(in.lead, l)
		if in.lead = ""; label != "" {
			w.out.run(label+" ", labelLook)
		}
		w.inline(p, inherited, l)
	}
	name := strings.ToLower(styles.attr("w:val", "w:name"))
	w.setParagraph(p, properties, cmp.Or(p.At("w:r", "w:rPr", "w:sz").Number("w:val", 0)/2, labelLook.size), func() {
		w.enclose(name, headingLevel(name, properties), definition != nil, level, &label, content)
	})
}

// enclose writes a paragraph as the kind of block that its style makes it. It clears a label that the list itself shows.
func (w *word) enclose(name string, heading int, isItem bool, level int, label *string, content func()) {
	switch {
	case heading > 0:
		w.out.block("h"+strconv.Itoa(heading), "", content)
	case isItem:
		number, err := strconv.Atoi(strings.TrimSuffix(*label, "."))
		if err == nil && strings.HasSuffix(*label, ".") {
			*label = ""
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

// isOffPage takes a distance in twips from a margin.
func (w *word) isOffPage(distances ...float64) bool {
	const widestMargin = 2900
	longest := max(w.pageSize[page.X], w.pageSize[page.Y]) // other sections may be turned
	return slices.Min(distances) < -widestMargin || slices.Max(distances) > longest
}

// placed hides a paragraph that is set off the page, or whose lines are squashed flat.
func (w *word) placed(properties cascade, l look) look {
	const flattest = 60 // twips
	indent := func(name string) float64 { return properties.length(name, 0, twipsPerPoint, "w:ind") }
	left, frame := cmp.Or(indent("w:left"), indent("w:start")), properties.get("w:framePr")
	off := w.isOffPage(left, left+cmp.Or(-indent("w:hanging"), indent("w:firstLine")), frame.Number("w:x", 0), frame.Number("w:y", 0)) ||
		w.isOffPage(cmp.Or(indent("w:right"), indent("w:end"))) && anchorShares[properties.attr("w:val", "w:jc")] > 0
	flat := properties.attr("w:lineRule", "w:spacing") == "exact" && properties.length("w:line", flattest, twipsPerPoint, "w:spacing") < flattest ||
		frame.Attr("w:hRule") == "exact" && frame.Number("w:h", flattest) < flattest
	return l.hiddenIf(off, page.OffScreen).hiddenIf(flat, page.Clipped)
}

func (w *word) table(table *xmltree.Element, in surroundings) {
	const flattest = 60 // twips
	own := table.Child("w:tblPr")
	styles := w.styles.chain(own.Child("w:tblStyle"), "table")
	in.look = in.look.on(w.shading(append(cascade{own}, styles.within("w:tblPr")...).get("w:shd")))
	floating := own.Child("w:tblpPr")
	in.look = in.look.hiddenIf(w.isOffPage(own.Child("w:tblInd").Number("w:w", 0), floating.Number("w:tblpX", 0), floating.Number("w:tblpY", 0)), page.OffScreen)
	edges := []float64{w.flow.left}
	for column := range table.Child("w:tblGrid").Each("w:gridCol") {
		edges = append(edges, edges[len(edges)-1]+column.Number("w:w", 0)/twipsPerPoint)
	}
	grid := gridOf(table)
	w.out.block("table", "", func() {
		for y, row := range grid {
			height := row.element.At("w:trPr", "w:trHeight")
			rowLook := in.look.hiddenIf(row.element.At("w:trPr", "w:del") != nil, page.NotRendered).
				hiddenIf(height.Attr("w:hRule") == "exact" && height.Number("w:val", flattest) < flattest, page.Clipped)
			w.out.tag("<tr>", strings.Repeat("<td></td>", row.skipped))
			outer, bottom := w.flow, w.flow.at[page.Y]+height.Number("w:val", 0)/twipsPerPoint
			isExact, lowest := height.Attr("w:hRule") == "exact", bottom
			for x, c := range row.cells {
				box := page.Rect{Min: page.Point{nth(edges, float64(c.first)), outer.at[page.Y]}, Max: page.Point{nth(edges, float64(c.first+c.columns)), bottom}}
				if box.Width() <= 0 {
					box.Min[page.X], box.Max[page.X] = outer.left, outer.right
				}
				w.flow = outer.within(box, isExact && c.rows == 1 && c.element.At("w:tcPr", "w:textDirection") == nil)
				regions := regionStyles(styles, own.Child("w:tblLook"), y == 0, y == len(grid)-1, x == 0)
				fill := w.shading(append(cascade{c.element.Child("w:tcPr")}, regions.within("w:tcPr")...).get("w:shd"))
				inner := surroundings{look: rowLook.on(fill).hiddenIf(c.element.At("w:tcPr", "w:cellDel") != nil, page.NotRendered), table: regions}
				w.out.block(row.tagOf(c, y == 0 && len(grid) > 1), spans(c.columns, c.rows), func() { w.blocks(c.element, &inner) })
				if !isExact && c.rows == 1 {
					lowest = max(lowest, w.flow.at[page.Y])
				}
			}
			w.flow = outer
			w.flow.at[page.Y], w.flow.exactHeight = lowest, 0
			w.newLine()
		}
	})
}

func (r wordRow) tagOf(c *wordCell, isOverOthers bool) string {
	if isOverOthers && (len(r.cells) > 2 || (cascade{r.element.Child("w:trPr")}).isSet("w:tblHeader")) && c.element.Child("w:tbl") == nil {
		return "th"
	}
	return "td"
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
	element              *xmltree.Element
	first, columns, rows int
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
			c := &wordCell{cell, x, max(1, min(int(cell.At("w:tcPr", "w:gridSpan").Number("w:val", 1)), widest)), 1}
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
