package office

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// usualLetter and usualLine are in ems.
const usualLetter, usualLine = 0.45, 1.17

const firstIdeograph = '\u2E80'

// flow estimates where Word sets its text, in points down the pages laid end to end.
// It is close within a few paragraphs, which is what a shape anchored to one needs.
type flow struct {
	holder      shape // the text box that it fills, or the body
	left, right float64
	at          page.Point // the top left corner of the next letter
	lineHeight  float64    // of the open line
	spacing     float64    // the lines' multiple of their usual height
	exactHeight float64    // of each line, or zero
	cutOff      float64    // text below it is surely clipped
	isPaged     bool       // it moves to the next page at the bottom margin

	paragraph    *xmltree.Element
	paragraphTop float64
}

// within returns the flow of a box that starts at the top of an area and, if it clips, ends with it.
func (f flow) within(area page.Rect, clips bool) flow {
	const margin = 1.3 // for the error of the estimate
	f.left, f.right, f.at, f.lineHeight, f.isPaged = area.Left(), area.Right(), area.Min, 0, false
	if clips {
		f.cutOff = min(f.cutOff, area.Top()+margin*area.Height())
	}
	return f
}

// pageBox returns the page that the flow has reached.
func (w *word) pageBox() page.Rect {
	size := w.pageSize.Times(page.Point{1.0 / twipsPerPoint, 1.0 / twipsPerPoint})
	return page.RectAt(0, math.Floor(w.flow.at[page.Y]/size[page.Y])*size[page.Y], size[page.X], size[page.Y])
}

// textBox returns that page without its margins.
func (w *word) textBox() page.Rect {
	const usual = 1440
	side := func(name string) float64 { return math.Abs(w.margins.Number(name, usual)) / twipsPerPoint }
	return w.pageBox().Inset(page.Point{side("w:left"), side("w:top")}, page.Point{side("w:right"), side("w:bottom")})
}

func (w *word) newPage() {
	if w.flow.isPaged && w.flow.at[page.Y] > w.textBox().Top() {
		w.flow.at, w.flow.lineHeight = page.Point{w.flow.left, w.textBox().Top() + w.pageBox().Height()}, 0
	}
}

func (w *word) newLine() {
	f := &w.flow
	f.at, f.lineHeight = page.Point{f.left, f.at[page.Y] + cmp.Or(f.exactHeight, f.lineHeight*f.spacing)}, 0
	if f.isPaged && f.at[page.Y] > w.textBox().Bottom() {
		w.newPage()
	}
}

// place takes room on the open line, or on the next if too little is left.
func (w *word) place(size page.Point) page.Rect {
	f := &w.flow
	if f.at[page.X] > f.left && f.at[page.X]+size[page.X] > f.right+page.Slack {
		w.newLine()
	}
	box := page.Rect{Min: f.at, Max: f.at.Plus(size)}
	f.at[page.X], f.lineHeight = box.Right(), max(f.lineHeight, size[page.Y])
	return box
}

func (w *word) tab() {
	const usualStop = 36 // points
	w.tabsLeft--
	w.place(page.Point{usualStop - math.Mod(w.flow.at[page.X]-w.flow.left, usualStop), 0})
}

// tabsOnPage returns how many of a paragraph's tabs lead to a place on the page.
func (w *word) tabsOnPage(properties cascade) (count int) {
	for stop := range properties.get("w:tabs").Each("w:tab") {
		switch {
		case stop.Attr("w:val") == "clear":
		case w.isOffPage(stop.Number("w:pos", 0)):
			return count
		default:
			count++
		}
	}
	return math.MaxInt
}

// setParagraph moves the flow past a paragraph's content and the space round it.
func (w *word) setParagraph(p *xmltree.Element, properties cascade, size float64, content func()) {
	const singleLine = 240
	points := func(name, of string) float64 { return properties.length(name, 0, twipsPerPoint, of) / twipsPerPoint }
	if properties.isSet("w:pageBreakBefore") {
		w.newPage()
	}
	f := &w.flow
	left := f.left
	f.paragraph, f.paragraphTop, f.left = p, f.at[page.Y], left+points("w:left", "w:ind")
	f.at = page.Point{f.left, f.at[page.Y] + max(0, points("w:before", "w:spacing"))}
	switch f.spacing, f.exactHeight = 1, 0; properties.attr("w:lineRule", "w:spacing") {
	case "exact":
		f.exactHeight = math.Abs(points("w:line", "w:spacing"))
	case "", "auto":
		f.spacing = math.Abs(properties.number("w:line", singleLine, "w:spacing")) / singleLine
	}
	if share := anchorShares[properties.attr("w:val", "w:jc")]; share > 0 {
		letters := 0
		for run := range p.Each("w:r") {
			letters += utf8.RuneCountInString(run.Child("w:t").OwnText())
		}
		f.at[page.X] += share * max(0, f.right-f.left-usualLetter*size*float64(letters))
	}
	content()
	f.left, f.lineHeight = left, cmp.Or(f.lineHeight, usualLine*size)
	w.writeDrawings()
	w.newLine()
	f.at[page.Y] += max(0, points("w:after", "w:spacing"))
	if section := p.At("w:pPr", "w:sectPr"); section != nil && section.Child("w:type").Attr("w:val") != "continuous" {
		w.newPage()
	}
}

// text sets a run line by line. If shapes hide much of it, the rest goes too, since the ends of its lines are estimates.
func (w *word) text(text string, l look) {
	const much = 0.4
	if l.unseen != page.Undecided {
		w.out.run(text, l)
		return
	}
	var lines []styledText
	lost, letter := 0, meanAdvance(text, l)
	for rest := text; rest != "" && !w.hasFailed(); {
		line := fitting(rest, (w.flow.right-w.flow.at[page.X])/letter)
		area := w.place(page.Point{letter * float64(utf8.RuneCountInString(strings.TrimRight(line, " "))), usualLine * l.size})
		w.flow.at[page.X] = area.Left() + letter*float64(utf8.RuneCountInString(line))
		shown := w.amongShapes(l, area)
		if shown != l && l.isLegible() && !shown.isLegible() && strings.TrimSpace(line) != "" {
			lost += len(line)
			w.out.leaveOut(noteCovered, 1)
		}
		lines, rest = append(lines, styledText{line, shown}), rest[len(line):]
	}
	for _, line := range lines {
		w.out.run(line.text, line.look.hiddenIf(float64(lost) > much*float64(len(text)), page.Obscured))
	}
}

// meanAdvance returns the width of a text's mean letter, in points.
func meanAdvance(text string, l look) float64 {
	const capital = 0.62 // ems
	ems, count := 0.0, 0.0
	for _, r := range text {
		switch count++; {
		case r >= firstIdeograph:
			ems++
		case unicode.IsUpper(r):
			ems += capital
		default:
			ems += cmp.Or(l.advance, usualLetter)
		}
	}
	return max(1, l.size) * ems / max(1, count)
}

// fitting returns the words that fit in the room for so many letters, and at least one.
func fitting(text string, room float64) string {
	end, letters := 0, 0.0
	for i, r := range text {
		if letters++; letters > room && end > 0 {
			return text[:end]
		}
		if r == ' ' || r >= firstIdeograph && r != utf8.RuneError { // Chinese and Japanese break anywhere
			end = i + utf8.RuneLen(r)
		}
	}
	return text
}

// amongShapes returns the look of a line with the shapes that lie over and under it.
func (w *word) amongShapes(l look, line page.Rect) look {
	l = l.hiddenIf(line.Middle(page.Y) > w.flow.cutOff, page.Clipped)
	if len(w.canvas.shapes) == 1 {
		return l
	}
	there, paper := w.canvas.lookAt(&w.flow.holder, line), w.canvas.shapes[0].fill
	if l.paper() == paper && there.paper() != paper {
		l = l.withInk().on(there.paper())
	}
	return l.hiddenIf(there.unseen == page.Obscured, page.Obscured)
}
