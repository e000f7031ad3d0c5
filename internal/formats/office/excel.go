package office

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// maxCells bounds the cells that are read from a workbook, empty ones among filled ones included.
const maxCells = 120_000

// workbook writes an Excel workbook.
type workbook struct {
	*archive
	sheetStyles
	out       *markup
	strings   []*xmltree.Element
	from1904  bool
	cellsLeft int
	textLeft  int // bytes, since any number of cells can show one shared string
	pictures  map[string]*picture
}

func writeWorkbook(a *archive, name string, root *xmltree.Element, out *markup) {
	related := a.relationsOf(name)
	w := &workbook{
		archive: a, out: out, cellsLeft: maxCells, textLeft: page.MaxTextBytes, pictures: map[string]*picture{}, from1904: isOn(root.Child("x:workbookPr").Attr("date1904")),
		sheetStyles: sheetStylesOf(a.xml(related.ofType("styles")), a.xml(related.ofType("theme"))),
		strings:     slices.Collect(a.xml(related.ofType("sharedStrings")).Each("x:si")),
	}
	// Hidden sheets come last, so that they cannot use up the cells.
	for _, wantsHidden := range []bool{false, true} {
		for entry := range root.Child("x:sheets").Each("x:sheet") {
			if state := entry.Attr("state"); wantsHidden == (state != "" && state != "visible") {
				w.sheet(entry.Attr("name"), related.byID[entry.Attr("r:id")], wantsHidden)
			}
		}
	}
}

// place is a cell's column and row, from zero.
type place [2]int

// placeOf reads a name such as B7. A part that it lacks is taken from the fallback.
func placeOf(name string, fallback place) place {
	letters := strings.IndexFunc(name+"0", func(r rune) bool { return r < 'A' || r > 'Z' })
	if letters > 0 && letters <= 3 {
		fallback[0] = -1
		for _, letter := range name[:letters] {
			fallback[0] = (fallback[0]+1)*26 + int(letter-'A')
		}
	}
	if row, err := strconv.Atoi(name[letters:]); err == nil {
		fallback[1] = row - 1
	}
	return fallback
}

// area is a range of cells, with both corners in it.
type area struct{ first, last place }

func areaOf(name string) area {
	const beyond = 1 << 21
	first, last, found := strings.Cut(strings.ReplaceAll(name, "$", ""), ":")
	if !found {
		last = first
	}
	return area{placeOf(first, place{}), placeOf(last, place{beyond, beyond})}
}

func (a area) holds(p place) bool {
	return p[0] >= a.first[0] && p[0] <= a.last[0] && p[1] >= a.first[1] && p[1] <= a.last[1]
}

// sheetCell is a cell with something in it.
type sheetCell struct {
	runs          []styledText
	columns, rows int
	last          place // of those that it spans
	alignment     *xmltree.Element
	isNumber      bool
}

type styledText struct {
	text string
	look look
}

// sheet is the seen cells of a worksheet.
type sheet struct {
	cells         map[place]*sheetCell
	columns, rows []int // those that have a cell, in order
	unseen        []string
}

func (w *workbook) sheet(title, name string, isHidden bool) {
	kept, cut := 0, 0
	root := w.require(w.filteredXML(name, func(e *xmltree.Element) bool {
		switch {
		case e.Name == "x:c":
			return len(e.Children) > 0 || e.Attr("r") == ""
		case e.Name != "x:row":
			return true
		case kept > w.cellsLeft:
			cut += min(1, len(e.Children))
			return false
		}
		kept += len(e.Children)
		return len(e.Children) > 0 || e.Attr("r") == "" || isOn(e.Attr("hidden")) || isOn(e.Attr("customHeight"))
	}))
	if root == nil {
		return
	}
	related := w.relationsOf(name)
	s := w.cellsOf(root, related, isHidden)
	if w.cellsLeft -= kept; isHidden {
		w.out.hidden(title + " " + strings.Join(s.unseen, " "))
		return
	}
	s.merge(root.Child("x:mergeCells"))
	g := gridOfSheet(root)
	drawings := w.drawingsOf(g, related.ofType("drawing"))
	s.fit(g, drawings)
	w.out.block("h2", "", func() { w.out.run(title, look{}) })
	if fits := max(1, (w.cellsLeft+kept)/max(1, len(s.columns))); fits < len(s.rows) {
		s.rows, cut = s.rows[:fits], cut+len(s.rows)-fits
	}
	w.cellsLeft -= max(0, len(s.rows)*len(s.columns)-kept)
	w.out.leaveOut(noteRows, cut)
	s.write(w.out)
	for _, text := range s.unseen {
		w.out.hidden(text)
	}
	for comment := range w.xml(related.ofType("comments")).Child("x:commentList").Each("x:comment") {
		w.out.leaveOut(noteComments, 1)
		w.out.hidden(comment.AllText())
	}
	drawings.writeShapes()
}

func (w *workbook) cellsOf(root *xmltree.Element, related relations, isHidden bool) *sheet {
	const lowestRow = 3 // points
	s := &sheet{cells: map[place]*sheetCell{}}
	hiddenColumns, rules := hiddenColumnsOf(root), w.hidingRules(root)
	links := map[place]string{}
	for link := range root.Child("x:hyperlinks").Each("x:hyperlink") {
		links[areaOf(link.Attr("ref")).first] = related.byID[link.Attr("r:id")]
	}
	at, usualHeight := place{0, -1}, root.Child("x:sheetFormatPr").Number("defaultRowHeight", lowestRow)
	for row := range root.Child("x:sheetData").Each("x:row") {
		at = place{-1, int(row.Number("r", float64(at[1]+2))) - 1}
		rowIsHidden := isHidden || isOn(row.Attr("hidden")) || row.Number("ht", usualHeight) < lowestRow
		var unseen []string
		for c := range row.Each("x:c") {
			at[0] = placeOf(c.Attr("r"), place{at[0] + 1})[0]
			style := w.styleAt(int(c.Number("s", 0)))
			style.look.link = links[at]
			runs := w.textOf(c, style)
			if !w.hasRoomFor(runs) {
				return s
			}
			if rowIsHidden || hiddenColumns[min(at[0], len(hiddenColumns)-1)] || rules.hide(at, runs) {
				for _, run := range runs {
					unseen = append(unseen, run.text)
				}
			} else if len(runs) > 0 {
				s.cells[at] = &sheetCell{runs, 1, 1, at, style.alignment, cmp.Or(c.Attr("t"), "n") == "n"}
			}
		}
		if len(unseen) > 0 {
			s.unseen = append(s.unseen, strings.Join(unseen, " "))
		}
	}
	s.findLines()
	return s
}

func (w *workbook) hasRoomFor(runs []styledText) bool {
	const leastRun = 16 // bytes of markup
	for _, run := range runs {
		w.textLeft -= leastRun + len(run.text)
	}
	if w.textLeft < 0 {
		w.err = cmp.Or(w.err, error(page.ErrTextTooLarge))
	}
	return !w.hasFailed()
}

func (s *sheet) findLines() {
	columns, rows := map[int]bool{}, map[int]bool{}
	for at := range s.cells {
		columns[at[0]], rows[at[1]] = true, true
	}
	s.columns, s.rows = slices.Sorted(maps.Keys(columns)), slices.Sorted(maps.Keys(rows))
}

// hiddenColumnsOf ends with an entry for all that lie past the last column.
func hiddenColumnsOf(root *xmltree.Element) []bool {
	const columns, narrowest = 1 << 14, 0.7 // characters
	hidden := slices.Repeat([]bool{root.Child("x:sheetFormatPr").Number("defaultColWidth", narrowest) < narrowest}, columns+1)
	for i, column := range slices.Collect(root.Child("x:cols").Each("x:col")) {
		isHidden := isOn(column.Attr("hidden")) || column.Number("width", narrowest) < narrowest
		for at := max(1, int(column.Number("min", 1))); at <= min(int(column.Number("max", 0)), columns) && i < columns; at++ {
			hidden[at-1] = isHidden
		}
	}
	hidden[columns] = true
	return hidden
}

// textOf returns what a cell shows.
func (w *workbook) textOf(c *xmltree.Element, style cellStyle) []styledText {
	value, rich := c.Child("x:v").OwnText(), c.Child("x:is")
	switch c.Attr("t") {
	case "s":
		if index, err := strconv.Atoi(value); err == nil && index >= 0 && index < len(w.strings) {
			rich = w.strings[index]
		}
		value = ""
	case "b":
		value = map[string]string{"0": "FALSE", "1": "TRUE"}[value]
	case "", "n":
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			shown, l := style.format.number(number, w.from1904, style.look)
			return []styledText{{shown, l}}
		}
		if value == "" && c.Child("x:f") != nil {
			w.out.leaveOut(noteFormulas, 1)
		}
	}
	l := style.format.textLook(style.look)
	var runs []styledText
	if value += rich.Child("x:t").OwnText(); value != "" {
		runs = append(runs, styledText{unescaped(value), l})
	}
	for run := range rich.Each("x:r") {
		runs = append(runs, styledText{unescaped(run.Child("x:t").OwnText()), w.fontLook(run.Child("x:rPr"), l)})
	}
	return style.format.aroundText(runs, style.look)
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescaped(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return strings.Trim(string(rune(code)), "\r")
	})
}

// merge makes cells span, and hides those that a merged cell covers. A covered place holds a cell with no columns.
func (s *sheet) merge(merges *xmltree.Element) {
	within := func(lines []int, first, last int) []int {
		start, _ := slices.BinarySearch(lines, first)
		end, _ := slices.BinarySearch(lines, last+1)
		return lines[start:max(start, end)]
	}
	placesLeft := 8 * maxCells
	for merge := range merges.Each("x:mergeCell") {
		a := areaOf(merge.Attr("ref"))
		columns, rows := within(s.columns, a.first[0], a.last[0]), within(s.rows, a.first[1], a.last[1])
		if placesLeft -= len(columns) * len(rows); placesLeft < 0 {
			s.rows = nil // what they cover is not known
			return
		}
		owner := s.cells[a.first]
		if owner != nil {
			owner.last = a.last
		}
		for i := range len(columns) * len(rows) {
			at := place{columns[i%len(columns)], rows[i/len(columns)]}
			covered := s.cells[at]
			if at == a.first {
				continue
			}
			for j := 0; covered != nil && j < len(covered.runs); j++ {
				s.unseen = append(s.unseen, covered.runs[j].text)
			}
			if delete(s.cells, at); owner != nil {
				s.cells[at], owner.columns, owner.rows = &sheetCell{}, len(columns), len(rows)
			}
		}
	}
}

// write puts the titles that stand alone above a table before it.
func (s *sheet) write(out *markup) {
	rows := s.rows
	for ; len(rows) > 0; rows = rows[1:] {
		filled := s.filledIn(rows[0])
		if len(filled) > 1 || len(filled) == 1 && filled[0].rows > 1 {
			break
		}
		for _, c := range filled {
			out.block("p", "", func() { c.write(out) })
		}
	}
	out.block("table", "", func() {
		for i, row := range rows {
			tag := "<td"
			if out.tag("<tr>"); i == 0 {
				tag = "<th"
			}
			for _, column := range s.columns {
				if c := cmp.Or(s.cells[place{column, row}], emptyCell); c.columns > 0 {
					out.tag(tag, spans(c.columns, c.rows), ">")
					c.write(out)
				}
			}
		}
	})
}

func (s *sheet) filledIn(row int) (filled []*sheetCell) {
	for _, column := range s.columns {
		if c := s.cells[place{column, row}]; c != nil && len(c.runs) > 0 {
			filled = append(filled, c)
		}
	}
	return filled
}

func (c *sheetCell) write(out *markup) {
	for _, run := range c.runs {
		out.run(run.text, run.look)
	}
}

var emptyCell = &sheetCell{columns: 1, rows: 1}
