package office

import (
	"cmp"
	"slices"
	"strconv"
	"unicode/utf8"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// canvasOf returns an endless slide, on which the drawings of a document or a sheet are read.
func canvasOf(a *archive, out *markup, colors palette, paper page.Color) *slide {
	const far = 1e9 // points
	bounds := page.RectAt(-far, -far, 2*far, 2*far)
	return &slide{
		deck:    &deck{archive: a, out: out, bounds: bounds, pictures: map[string]*picture{}},
		palette: colors, shapes: []*shape{{box: bounds, fill: paper}},
	}
}

// writeChart writes the title of a chart, and a table of its values with those labels that it draws.
func (s *slide) writeChart(sh *shape, space *xmltree.Element) {
	const mostSeries, mostPoints = 30, 200
	chart := space.Child("c:chart")
	paper, _ := s.fillIn(space.Child("c:spPr"))
	behindTitle, _ := s.fillIn(chart.At("c:title", "c:spPr"))
	s.writeText(frame{shape: sh, box: sh.box, fill: behindTitle.Over(paper)}, chart.At("c:title", "c:tx", "c:rich"))

	var series []*xmltree.Element
	for _, plot := range chart.Child("c:plotArea").Nodes() {
		series = slices.AppendSeq(series, plot.Each("c:ser"))
	}
	values, count := make([]map[int]string, len(series)), 0
	for i, one := range series {
		values[i] = pointsOf(one.Child("c:val", "c:yVal"))
		for index := range values[i] {
			count = max(count, index+1)
		}
	}
	if count == 0 || count > mostPoints || len(series) > mostSeries {
		s.out.leaveOut(noteCharts, 1)
		return
	}
	plain := s.lookAt(sh, sh.box).on(paper)
	plain.isColored = false
	ofSeries, ofCategories := s.labelLooks(sh, space, plain)
	categories := pointsOf(series[0].Child("c:cat", "c:xVal"))
	s.out.block("table", "", func() {
		s.out.tag("<tr><th>")
		for _, one := range series {
			s.out.tag("<th>")
			s.label(cmp.Or(pointsOf(one.Child("c:tx"))[0], one.At("c:tx", "c:v").OwnText()), ofSeries)
		}
		for row := range count {
			s.out.tag("<tr><td>")
			s.label(categories[row], ofCategories)
			for _, points := range values {
				s.out.tag("<td>")
				if number, err := strconv.ParseFloat(points[row], 64); err == nil {
					s.out.run(general(number), plain)
				}
			}
		}
	})
}

// pointsOf returns the saved values of a part of a series by their places, with dates and numbers as they are shown.
func pointsOf(data *xmltree.Element) map[int]string {
	points, cache := map[int]string{}, data.Find("c:strCache", "c:numCache", "c:strLit", "c:numLit", "c:lvl")
	format := parseFormat(cache.Child("c:formatCode").OwnText())
	for point := range cache.Each("c:pt") {
		text := point.Child("c:v").OwnText()
		if number, err := strconv.ParseFloat(text, 64); err == nil && len(format) > 0 && format[0].isDate {
			text, _ = format.number(number, false, look{})
		}
		points[int(point.Number("idx", 0))] = text
	}
	return points
}

// labelLooks returns how a chart draws the names of its series and of its categories.
func (s *slide) labelLooks(sh *shape, space *xmltree.Element, plain look) (series, categories look) {
	lookOf := func(holder *xmltree.Element, isOff bool) look {
		fill, _ := s.fillIn(holder.Child("c:spPr"))
		defaults := cascade{holder.Child("c:txPr").Find("a:defRPr"), space.Child("c:txPr").Find("a:defRPr")}
		l := plain.on(fill)
		l.isColored = true
		return s.runLook(frame{shape: sh}, slideParagraph{runs: defaults}, nil, l).hiddenIf(holder == nil || isOff, page.NotRendered)
	}
	isDeleted := func(e *xmltree.Element) bool { return e != nil && !isOff(e.Attr("val")) }
	legend, plots := space.At("c:chart", "c:legend"), space.At("c:chart", "c:plotArea")
	inLegend := lookOf(legend, legend.Child("c:legendEntry") != nil)
	if axis := plots.Child("c:catAx", "c:dateAx", "c:valAx"); axis != nil {
		return inLegend, lookOf(axis, isDeleted(axis.Child("c:delete")) || axis.Child("c:tickLblPos").Attr("val") == "none" || axis.Child("c:tickLblSkip").Number("val", 1) > 1)
	}
	// A pie names its categories in its legend or on its slices.
	if slicesNamed := plots.Find("c:dLbls"); isOn(slicesNamed.Child("c:showCatName").Attr("val")) {
		inLegend = lookOf(slicesNamed, slicesNamed.Child("c:dLbl") != nil)
	}
	return lookOf(nil, true), inLegend
}

// label hides a name that is too long for a chart to show whole.
func (s *slide) label(text string, l look) {
	const longest = 60
	s.out.run(text, l.hiddenIf(utf8.RuneCountInString(text) > longest, page.Clipped))
}
