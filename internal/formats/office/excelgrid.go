package office

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// ruler measures the columns or the rows of a sheet, in points.
type ruler struct {
	usual float64
	spans []span // those with a size of their own, in order
}

// span is the lines from first up to end, which share a size.
type span struct {
	first, end  int
	size, start float64
}

func (r *ruler) add(first, end int, size float64) {
	if len(r.spans) > 0 {
		first = max(first, r.spans[len(r.spans)-1].end)
	}
	if first < end {
		r.spans = append(r.spans, span{first, end, max(0, size), r.start(first)})
	}
}

// start returns where a line starts.
func (r *ruler) start(line int) float64 {
	after, _ := slices.BinarySearchFunc(r.spans, line+1, func(s span, line int) int { return cmp.Compare(s.first, line) })
	if after == 0 {
		return float64(line) * r.usual
	}
	s := r.spans[after-1]
	return s.start + float64(min(line, s.end)-s.first)*s.size + float64(max(0, line-s.end))*r.usual
}

// grid is the rulers of a sheet's columns and of its rows.
type grid [2]ruler

const pointsPerCharacter = 5.25

func gridOfSheet(root *xmltree.Element) *grid {
	const usualWidth, usualHeight = 9.14, 15
	format := root.Child("x:sheetFormatPr")
	g := &grid{{usual: format.Number("defaultColWidth", usualWidth) * pointsPerCharacter}, {usual: format.Number("defaultRowHeight", usualHeight)}}
	add := func(r *ruler, e *xmltree.Element, first, last, size float64) {
		if isOn(e.Attr("hidden")) {
			size = 0
		}
		r.add(int(first)-1, int(last), size)
	}
	byStart := func(a, b *xmltree.Element) int { return cmp.Compare(a.Number("min", 1), b.Number("min", 1)) }
	for _, column := range slices.SortedStableFunc(root.Child("x:cols").Each("x:col"), byStart) {
		add(&g[0], column, column.Number("min", 1), column.Number("max", 0), column.Number("width", g[0].usual/pointsPerCharacter)*pointsPerCharacter)
	}
	number := 0.0
	for row := range root.Child("x:sheetData").Each("x:row") {
		number = row.Number("r", number+1)
		add(&g[1], row, number, number, row.Number("ht", g[1].usual))
	}
	return g
}

func (g *grid) corner(at place) page.Point { return page.Point{g[0].start(at[0]), g[1].start(at[1])} }

func (g *grid) boxOf(cells area) page.Rect {
	return page.Rect{Min: g.corner(cells.first), Max: g.corner(place{cells.last[0] + 1, cells.last[1] + 1})}
}

// boxOfAnchor returns where a drawing lies. Excel goes by this, and not by the shape's own place.
func (g *grid) boxOfAnchor(anchor *xmltree.Element) page.Rect {
	corner := func(e *xmltree.Element) page.Point {
		offset := page.Point{numberIn(e.Child("p:colOff")) / emusPerPoint, numberIn(e.Child("p:rowOff")) / emusPerPoint}
		return g.corner(place{int(numberIn(e.Child("p:col"))), int(numberIn(e.Child("p:row")))}).Plus(offset)
	}
	if to := anchor.Child("p:to"); to != nil {
		return page.Rect{Min: corner(anchor.Child("p:from")), Max: corner(to)}
	}
	return boxOf(anchor.Child("p:pos"), anchor.Child("p:ext")).Moved(corner(anchor.Child("p:from")))
}

// drawingsOf returns the shapes that lie over a sheet. Excel draws its charts from the cells, and not from the values saved with them.
func (w *workbook) drawingsOf(g *grid, drawing string) *slide {
	const smallest = 4 // points
	s, targets := canvasOf(w.archive, w.out, w.palette, page.White), w.relationsOf(drawing).byID
	s.pictures = w.pictures
	for _, anchor := range contentOf(w.xml(drawing)) {
		box := g.boxOfAnchor(anchor)
		in := shape{box: box, targets: targets, isOwn: true, isAnchored: true, isHidden: min(box.Width(), box.Height()) < smallest}
		if frame := anchor.Find("p:graphicFrame"); frame == nil {
			s.addShapes(anchor, in, unchanged)
		} else if w.out.leaveOut(noteCharts, 1); len(s.shapes) < maxShapes {
			chart := w.xml(targets[frame.Find("c:chart").Attr("r:id")])
			var found bool
			if in.fill, found = s.fillIn(chart.Child("c:spPr")); !found && chart != nil {
				in.fill = page.White
			}
			in.core, in.layer = 1, len(s.shapes)
			s.shapes = append(s.shapes, &in)
		}
	}
	return s
}

// fit hides the cells whose text is shrunk or cut down to nothing, or lies under a drawing.
func (s *sheet) fit(g *grid, drawings *slide) {
	const lowestShare, narrowest, sentence = 0.45, 3 * pointsPerCharacter, 15 // of the letters' size; points; letters
	for at, c := range s.cells {
		if len(c.runs) == 0 {
			continue
		}
		box, letters, size := g.boxOf(area{at, c.last}), 0, cmp.Or(c.runs[0].look.size, ordinarySize)
		for _, run := range c.runs {
			letters += utf8.RuneCountInString(strings.TrimSpace(run.text))
		}
		width := usualLetter * size * float64(letters)
		isOneLine := !isOn(c.alignment.Attr("wrapText")) && c.alignment.Number("textRotation", 0) == 0
		scale, line := 1.0, box
		switch {
		case !isOneLine:
		case isOn(c.alignment.Attr("shrinkToFit")):
			scale = max(0.01, min(1, box.Width()/max(width, 1)))
		case width < box.Width() || at == c.last && s.cells[place{at[0] + 1, at[1]}] == nil: // it runs on over an empty neighbour
			line = page.RectAt(box.Left()+c.shareBefore()*(box.Width()-width), box.Top(), width, box.Height())
		}
		isCut := box.Height() < lowestShare*size*scale && box.Height() < g[1].usual || isOneLine && line == box && box.Width() < narrowest && letters > sentence
		isCovered := len(drawings.shapes) > 1 && drawings.lookAt(&shape{}, line).unseen == page.Obscured
		if isCut || isCovered {
			drawings.out.leaveOut(noteCovered, 1)
		}
		for i := range c.runs {
			l := &c.runs[i].look
			l.size = cmp.Or(l.size, ordinarySize) * scale
			*l = l.hiddenIf(isCut, page.Clipped).hiddenIf(isCovered, page.Obscured)
		}
	}
}

// shareBefore returns the share of a cell's spare room that lies left of its text.
func (c *sheetCell) shareBefore() float64 {
	if alignment := c.alignment.Attr("horizontal"); !c.isNumber || alignment != "" && alignment != "general" {
		return anchorShares[alignment]
	}
	return 1
}
