package pdf

import (
	"math"
	"unicode"

	"picket/internal/page"
)

const (
	maxFormDepth = 64 // deeper than PDFium parses
	// maxRules bounds the lines kept from one page. One with more is a drawing.
	maxRules = 6000
	// thickestRule is in points.
	thickestRule = 3
)

// matrix is a, b, c, d, e and f of a PDF transformation.
type matrix [6]float64

func (m matrix) apply(x, y float64) (float64, float64) {
	return m[0]*x + m[2]*y + m[4], m[1]*x + m[3]*y + m[5]
}

// then returns the transformation that applies m and then outer.
func (m matrix) then(outer matrix) matrix {
	e, f := outer.apply(m[4], m[5])
	return matrix{m[0]*outer[0] + m[1]*outer[2], m[0]*outer[1] + m[1]*outer[3], m[2]*outer[0] + m[3]*outer[2], m[2]*outer[1] + m[3]*outer[3], e, f}
}

func (i *instance) leftMatrix() matrix {
	values := i.floats()
	return matrix(values[:6])
}

// survey lists the page's objects from the given one on. Those before it count as graphics.
func (s *surface) survey(first handle) {
	for i := range s.count("FPDFPage_CountObjects", s.loaded) {
		if object := s.pointer("FPDFPage_GetObject", s.loaded, i); i >= first {
			s.visit(object, matrix{1, 0, 0, 1, 0, 0}, 0)
		} else {
			s.graphics = append(s.graphics, object)
		}
	}
}

func (s *surface) visit(object handle, outer matrix, depth int) {
	const text, path, picture, form = 1, 2, 3, 5
	kind := s.integer("FPDFPageObj_GetType", object)
	if kind == text {
		s.texts = append(s.texts, object)
		s.dropReplacementText(object)
		return
	}
	s.call("FPDFPageObj_GetMatrix", object, s.scratch)
	transformation := s.leftMatrix().then(outer)
	if kind == form && depth < maxFormDepth {
		for i := range s.count("FPDFFormObj_CountObjects", object) {
			s.visit(s.pointer("FPDFFormObj_GetObject", object, i), transformation, depth+1)
		}
		return
	}
	s.graphics = append(s.graphics, object)
	if kind == picture {
		s.pictured += math.Abs(transformation[0]*transformation[3] - transformation[1]*transformation[2])
	}
	if kind == path && len(s.rules)+len(s.dots) < maxRules {
		s.trace(object, transformation)
	}
}

// dropReplacementText removes ActualText that is longer than a ligature or a syllable,
// so that the letters which are drawn are read in its place.
func (s *surface) dropReplacementText(object handle) {
	const longestLigature, longestSyllable = 3, 8
	for i := range s.count("FPDFPageObj_CountMarks", object) {
		mark := s.pointer("FPDFPageObj_GetMark", object, i)
		if !s.succeeds("FPDFPageObjMark_GetParamStringValue", mark, s.key("ActualText"), s.slot(textSlot), textSize, s.scratch) {
			continue
		}
		text := []rune(fromUTF16(s.leftText(handle(s.word(0)))))
		if len(text) == 0 || len(text) > longestSyllable || len(text) > longestLigature && (text[0] <= unicode.MaxLatin1 || text[1] <= unicode.MaxLatin1) {
			s.call("FPDFPageObjMark_RemoveParam", object, mark, s.key("ActualText"))
		}
	}
}

// trace finds the upright lines that a path draws, and the dots that may be bullets.
func (s *surface) trace(path handle, transformation matrix) {
	const lineTo, moveTo = 0, 2
	s.call("FPDFPath_GetDrawMode", path, s.slot(0), s.slot(1))
	filled, stroked := s.word(0) != 0, s.word(1) != 0
	var last page.Point
	var bounds page.Rect
	for i := range min(s.count("FPDFPath_CountSegments", path), maxRules) {
		segment := s.pointer("FPDFPath_GetPathSegment", path, i)
		s.call("FPDFPathSegment_GetPoint", segment, s.slot(0), s.slot(1))
		at := s.point(transformation.apply(s.float(0), s.float(1)))
		kind := s.integer("FPDFPathSegment_GetType", segment)
		if kind == moveTo || i == 0 {
			s.addShape(bounds, filled)
			bounds, last = page.Rect{Min: at, Max: at}, at
		}
		here := page.Rect{Min: at, Max: at}
		if edge := here.Union(page.Rect{Min: last, Max: last}); stroked && kind == lineTo && min(edge.Width(), edge.Height()) < 0.5 {
			s.addShape(edge, true)
		}
		bounds, last = bounds.Union(here), at
	}
	s.addShape(bounds, filled)
}

func (s *surface) addShape(bounds page.Rect, solid bool) {
	const smallestDot, largestDot = 2, 7
	switch short, long := min(bounds.Width(), bounds.Height()), max(bounds.Width(), bounds.Height()); {
	case math.IsNaN(short + long):
	case short >= smallestDot && long <= largestDot && long < 1.3*short:
		s.dots = append(s.dots, bounds)
	case solid && short <= thickestRule && long > max(thickestRule, 2*short):
		s.rules = append(s.rules, bounds)
	}
}

func (s *surface) setShown(shown bool, objects ...handle) {
	active := handle(0)
	if shown {
		active = 1
	}
	for _, object := range objects {
		s.call("FPDFPageObj_SetIsActive", object, active)
	}
}
