package office

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

func (s *slide) writeShapes() {
	for _, sh := range s.readingOrder() {
		s.writeShape(sh)
	}
}

func (s *slide) writeShape(sh *shape) {
	data, body := sh.element.At("a:graphic", "a:graphicData"), sh.element.Child("p:txBody")
	switch {
	case data.Child("a:tbl") != nil:
		s.writeTable(sh, data.Child("a:tbl"))
	case data.Child("c:chart") != nil:
		s.writeChart(sh, s.xml(sh.targets[data.Child("c:chart").Attr("r:id")]))
	case data != nil && data.Child("dgm:relIds") == nil:
		s.out.leaveOut(noteCharts, 1)
	case strings.TrimSpace(body.AllText()) == "":
	case !sh.isOwn || sh.kind == "dt" || sh.kind == "ftr" || sh.kind == "sldNum":
		s.out.block("footer", runningHead, func() { s.writeText(s.frameOf(sh), body) })
	default:
		s.writeText(s.frameOf(sh), body)
	}
}

// frame is a box that holds paragraphs: a shape or a cell.
type frame struct {
	shape  *shape
	box    page.Rect
	body   cascade // of a:bodyPr
	levels cascade // of lists of styles, by level
	own    int     // how many of those win over ink
	ink    *xmltree.Element
	fill   page.Color
}

func (s *slide) frameOf(sh *shape) frame {
	bodies := sh.inherited.within("p:txBody")
	f := frame{shape: sh, box: sh.box, body: bodies.within("a:bodyPr"), levels: bodies.within("a:lstStyle"), ink: sh.element.At("p:style", "a:fontRef")}
	f.own = len(f.levels)
	if sh.kind == "title" || sh.kind == "body" {
		f.levels = append(f.levels, s.master.At("p:txStyles", "p:"+sh.kind+"Style"))
	}
	f.levels = append(f.levels, s.defaults)
	return f
}

// slideParagraph is a paragraph with its properties, and the least room that it takes.
type slideParagraph struct {
	element    *xmltree.Element
	level      int
	properties cascade
	runs       cascade // the defaults for its runs
	size       page.Point
	lines      int     // those that it breaks itself
	height     float64 // with those that wrap
	before     float64
	after      float64
}

// narrowLetter is in ems.
const narrowLetter = 0.4

func (f frame) paragraphOf(p *xmltree.Element) slideParagraph {
	const usualSize = 1800 // hundredths of a point
	result := slideParagraph{element: p, level: max(0, min(int(p.Child("a:pPr").Number("lvl", 0)), listLevels-1))}
	levels := f.levels.within("a:lvl" + strconv.Itoa(result.level+1) + "pPr")
	result.properties = append(cascade{p.Child("a:pPr")}, levels...)
	result.runs = result.properties.within("a:defRPr")
	em := f.scale() * append(cascade{p.At("a:r", "a:rPr"), p.Child("a:endParaRPr")}, result.runs...).number("sz", usualSize) / 100
	points := func(name string, fallback float64) float64 {
		spacing := result.properties.get(name)
		if share := spacing.Child("a:spcPct"); share != nil {
			return em * share.Share("val", 100_000)
		}
		return spacing.Child("a:spcPts").Number("val", 100*fallback) / 100
	}
	result.lines, result.before, result.after = 1+len(slices.Collect(p.Each("a:br"))), points("a:spcBef", 0), points("a:spcAft", 0)
	width, room, pitch := narrowLetter*em*float64(utf8.RuneCountInString(p.AllText())), max(f.box.Width(), em, 1), points("a:lnSpc", em)
	if f.body.attr("wrap") == "none" && result.lines == 1 {
		room = max(room, width)
	}
	result.size = page.Point{min(width, room), pitch * float64(result.lines)}
	if result.height = result.size[page.Y]; f.body.get("a:normAutofit") == nil && !f.box.Empty() { // otherwise a viewer may shrink it
		result.height = max(result.height, pitch*math.Floor(width/room))
	}
	return result
}

func (f frame) scale() float64 {
	return f.body[:min(1, len(f.body))].get("a:normAutofit").Share("fontScale", 100_000)
}

var anchorShares = map[string]float64{"ctr": 0.5, "b": 1, "r": 1, "center": 0.5, "right": 1, "end": 1, "bottom": 1}

// writeText finds where each paragraph lies at the least. So only what is surely out of sight is hidden.
func (s *slide) writeText(f frame, body *xmltree.Element) {
	var paragraphs []slideParagraph
	height := 0.0
	for p := range body.Each("a:p") {
		paragraphs = append(paragraphs, f.paragraphOf(p))
		last := &paragraphs[len(paragraphs)-1]
		height += last.before + last.height + last.after
	}
	inset := func(name string) float64 { return f.body.number(name, 0) / emusPerPoint }
	box := f.box.Inset(page.Point{inset("lIns"), inset("tIns")}, page.Point{inset("rIns"), inset("bIns")})
	y := box.Top() + anchorShares[f.body.attr("anchor")]*(box.Height()-height)
	var counts [listLevels]int
	for _, p := range paragraphs {
		left := box.Left() + (p.properties.number("marL", 0)+p.properties.number("indent", 0))/emusPerPoint
		left += anchorShares[p.properties.attr("algn")] * (box.Right() - left - p.size[page.X])
		area := page.RectAt(left, y+p.before, p.size[page.X], p.size[page.Y])
		if y += p.before + p.height + p.after; f.shape.isTurned || cmp.Or(f.body.attr("vert"), "horz") != "horz" || f.body.number("numCol", 1) > 1 {
			area = f.box
		}
		if f.body.attr("vertOverflow") == "clip" && area.Top() > f.box.Bottom() {
			s.out.hidden(p.element.AllText())
		} else if !s.hasFailed() && strings.TrimSpace(p.element.AllText()) != "" {
			s.writeParagraph(f, p, area, &counts)
		}
	}
	s.out.endListsFrom(0)
}

func (s *slide) writeParagraph(f frame, p slideParagraph, area page.Rect, counts *[listLevels]int) {
	content := func() { s.writeRuns(f, p, area) }
	var bullet *xmltree.Element
	for _, properties := range p.properties {
		bullet = cmp.Or(bullet, properties.Child("a:buNone", "a:buAutoNum", "a:buChar", "a:buBlip"))
	}
	count := counts[p.level]
	clear(counts[p.level:])
	switch {
	case f.shape.kind == "title":
		s.out.block("h2", "", content)
	case bullet == nil || bullet.Name == "a:buNone":
		s.out.block("p", "", content)
	case bullet.Name == "a:buAutoNum":
		counts[p.level] = count + 1
		number, kind := count+int(bullet.Number("startAt", 1)), bullet.Attr("type")
		if numbering := numberings[kind[:min(len(kind), len("alphaLc"))]]; numbering != 0 {
			s.out.item(p.level, -1)
			s.out.run(numbering.Spell(number)+". ", s.runLook(f, p, p.element.At("a:r", "a:rPr"), s.lookAt(f.shape, area).on(f.fill)))
		} else {
			s.out.item(p.level, number)
		}
		content()
	default:
		s.out.item(p.level, -1)
		content()
	}
}

// writeRuns judges each line, and also each long run of a paragraph that is one line.
func (s *slide) writeRuns(f frame, p slideParagraph, area page.Rect) {
	const longRun = 12 // letters
	line := page.RectAt(area.Left(), area.Top(), area.Width(), area.Height()/float64(p.lines))
	isOneLine := p.lines == 1 && area != f.box && (area.Width() < f.box.Width() || f.body.attr("wrap") == "none")
	behind, left := s.lookAt(f.shape, line).on(f.fill), line.Left()
	letter := area.Width() / float64(max(1, utf8.RuneCountInString(p.element.AllText())))
	for _, run := range contentOf(p.element) {
		switch run.Name {
		case "a:r", "a:fld":
			text, l := run.Child("a:t").OwnText(), behind
			letters := utf8.RuneCountInString(strings.TrimLeft(text, " \u00A0"))
			if left += letter * float64(utf8.RuneCountInString(text)); isOneLine && letters >= longRun {
				l = s.lookAt(f.shape, page.RectAt(left-letter*float64(letters), line.Top(), letter*float64(letters), line.Height())).on(f.fill)
			}
			if !s.hasFailed() {
				s.out.run(text, s.runLook(f, p, run.Child("a:rPr"), l))
			}
		case "a:br":
			line = line.Moved(page.Point{0, line.Height()})
			behind = s.lookAt(f.shape, line).on(f.fill)
			s.out.run("\n", look{})
		}
	}
}

func (s *slide) runLook(f frame, p slideParagraph, own *xmltree.Element, l look) look {
	const usualSize = 1800
	properties := append(cascade{own}, p.runs...)
	l.size = max(0.1, f.scale()*properties.number("sz", usualSize)/100)
	l.bold, l.italic = isOn(properties.attr("b")), isOn(properties.attr("i"))
	l.struck = cmp.Or(properties.attr("strike"), "noStrike") != "noStrike"
	l.raised, l.lowered = properties.number("baseline", 0) > 0, properties.number("baseline", 0) < 0
	l = l.inFont(properties.attr("typeface", "a:latin"))
	l.link = f.shape.targets[own.Child("a:hlinkClick").Attr("r:id")]
	if highlight, found := s.colorIn(properties.get("a:highlight")); found {
		l = l.on(highlight)
	}
	// The colour of a shape's or a table's style yields to the shape's own, and wins over the master's.
	nearest := append(cascade{own}, f.levels[:f.own].within("a:lvl"+strconv.Itoa(p.level+1)+"pPr").within("a:defRPr")...)
	color, found := s.firstFill(nearest)
	if !found {
		color, found = s.colorIn(f.ink)
	}
	if !found {
		color, found = s.firstFill(properties)
	}
	if !found {
		color, _ = s.named("tx1")
	}
	if outline, found := s.fillIn(own.Child("a:ln")); found && color.A == 0 {
		color = outline
	}
	l.color = color
	return l.hiddenIf(properties.number("spc", 0)/100 < -0.3*l.size, page.TooSmall)
}

func (p palette) firstFill(sets cascade) (page.Color, bool) {
	for _, properties := range sets {
		if color, found := p.fillIn(properties); found {
			return color, true
		}
	}
	return page.Color{}, false
}

func (s *slide) writeTable(sh *shape, table *xmltree.Element) {
	options, columns := table.Child("a:tblPr"), slices.Collect(table.Child("a:tblGrid").Each("a:gridCol"))
	var style *xmltree.Element
	for candidate := range s.tableStyles.Each("a:tblStyle") {
		if candidate.Attr("styleId") == options.Child("a:tableStyleId").OwnText() {
			style = candidate
		}
	}
	s.out.block("table", "", func() {
		top := sh.box.Top()
		for y, row := range slices.Collect(table.Each("a:tr")) {
			s.out.tag("<tr>")
			left, height := sh.box.Left(), row.Number("h", 0)/emusPerPoint
			for x, cell := range slices.Collect(row.Each("a:tc")) {
				box := page.RectAt(left, top, nth(columns, float64(x)).Number("w", 0)/emusPerPoint, height)
				left = box.Right()
				s.writeCell(frame{shape: sh, box: box, levels: cascade{s.defaults}}, cell, options, style, place{x, y}, len(columns) > 2)
			}
			top += height
		}
	})
}

func (s *slide) writeCell(f frame, cell, options, style *xmltree.Element, at place, isWide bool) {
	if isOn(cell.Attr("hMerge")) || isOn(cell.Attr("vMerge")) {
		return
	}
	tag, regions := "td", cascade{style.Child("a:wholeTbl")}
	if at[0] == 0 && isOn(options.Attr("firstCol")) {
		regions = append(cascade{style.Child("a:firstCol")}, regions...)
	}
	if at[1] == 0 && isOn(options.Attr("firstRow")) {
		tag, regions = "th", append(cascade{style.Child("a:firstRow")}, regions...)
	}
	f.ink = regions.get("a:tcTxStyle")
	var found bool
	f.fill, found = s.firstFill(append(cascade{cell.Child("a:tcPr")}, regions.within("a:tcStyle").within("a:fill")...))
	if !found && tag == "th" && style == nil && options.Child("a:tableStyleId") != nil { // a built-in style, which the file need not hold
		f.fill, _ = s.named("accent1")
	}
	if at[1] == 0 && options.Attr("firstRow") == "" && isWide {
		tag = "th"
	}
	s.out.block(tag, spans(int(cell.Number("gridSpan", 1)), int(cell.Number("rowSpan", 1))), func() { s.writeText(f, cell.Child("a:txBody")) })
}
