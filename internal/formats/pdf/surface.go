package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"picket/internal/formats/pdf/layout"
	"picket/internal/page"
)

// surface is a loaded page. Its coordinates are points from the top left corner of the unturned page.
type surface struct {
	*file
	loaded   handle
	corner   page.Point // in the file's coordinates, where y grows upwards
	size     page.Point
	scale    float64  // pixels per point, when it is judged
	texts    []handle // its text objects
	graphics []handle // its other objects, but for groups
	pictured float64  // the area of its pictures
	rules    []page.Rect
	dots     []page.Rect
}

func (f *file) surfaceOf(index int) (*surface, error) {
	// longestSide bounds a drawing of a page. A larger page is judged as shrunk to fit.
	const pixelsPerPoint, longestSide = 96.0 / 72, 2400
	loaded, err := f.loadPage(index)
	if err != nil {
		return nil, err
	}
	f.call("FPDFPage_SetRotation", loaded, 0)
	f.call("FPDF_GetPageBoundingBox", loaded, f.scratch)
	edges := f.floats()
	s := &surface{file: f, loaded: loaded, corner: page.Point{edges[0], edges[1]}, size: page.Point{edges[2] - edges[0], edges[1] - edges[3]}}
	if (page.Rect{Max: s.size}).Empty() {
		s.close()
		return nil, ErrDamaged
	}
	s.scale = min(pixelsPerPoint, longestSide/max(s.size[page.X], s.size[page.Y]))
	return s, nil
}

func (s *surface) close() {
	s.call("FORM_OnBeforeClosePage", s.loaded, s.form)
	s.call("FPDF_ClosePage", s.loaded)
}

func (s *surface) point(x, y float64) page.Point {
	return page.Point{x - s.corner[page.X], s.corner[page.Y] - y}
}

func (s *surface) rect(x0, y0, x1, y1 float64) page.Rect {
	return page.Rect{Min: s.point(min(x0, x1), max(y0, y1)), Max: s.point(max(x0, x1), min(y0, y1))}
}

// leftRect returns the FS_RECTF that a call left in the scratch space.
func (s *surface) leftRect() page.Rect {
	edges := s.floats()
	return s.rect(edges[0], edges[1], edges[2], edges[3])
}

func (e *Engine) readPage(f *file, index int) (_ *sheet, err error) {
	defer func() {
		if recover() != nil { // it runs on goroutines of its own, where a panic would end the program
			err = ErrDamaged
		}
	}()
	f.forgetFontsIfMany()
	s, err := f.surfaceOf(index)
	if err != nil {
		return nil, err
	}
	defer s.close()
	notes := s.annotations()
	shown := s.draw(withAnnotations)
	s.survey(0)
	letters, err := s.letters()
	if err != nil {
		return nil, err
	}
	bare := s.judge(letters, shown, withAnnotations)
	s.checkFonts(letters, e.alphabetsIn(f))
	for i := range letters {
		if l := &letters[i]; l.Text == "" && l.sight == page.Seen && len(s.dots) < maxRules { // a bullet often has no character
			s.addShape(l.box, false)
		}
	}
	drawn := layout.Drawn{Size: s.size, Rules: s.rules, Dots: s.dots, Tags: s.tags(), Label: pageLabel(f, index)}
	if notes.drawsText {
		more, err := e.annotationLetters(s, index, shown)
		if err != nil {
			return nil, err
		}
		letters = append(letters, more...)
	}
	letters = notes.withCheckboxes(letters)
	s.strike(letters, slices.Concat(s.rules, notes.strikes), bare)
	drawn.Letters, drawn.Unseen = partition(letters, notes.links)
	return &sheet{Page: layout.Prepare(drawn), comments: notes.comments, isPicture: 2*s.pictured > s.size[page.X]*s.size[page.Y]}, f.err
}

// pageLabel returns a page's own number. Labels need not be drawn, so only a numeral is returned.
func pageLabel(f *file, index int) string {
	const longest = 8
	label := f.wideText("FPDF_GetPageLabel", f.document, handle(index))
	if len(label) > longest || strings.Trim(label, "0123456789") != "" && strings.Trim(label, "ivxl") != "" {
		return ""
	}
	return label
}

// partition returns the seen letters, and the others as runs of text.
func partition(letters []letter, links []link) (seen []layout.Letter, unseen []*page.Node) {
	seen = make([]layout.Letter, 0, len(letters))
	var text strings.Builder
	for i := range letters {
		l := &letters[i]
		if l.sight == page.Seen {
			l.Link = linkAt(links, l.box)
			l.AfterSpace = l.AfterSpace || i > 0 && letters[i-1].sight != page.Seen
			seen = append(seen, l.Letter)
			continue
		}
		if l.AfterSpace || i > 0 && math.Abs(l.Origin[page.Y]-letters[i-1].Origin[page.Y]) > l.Size/2 {
			text.WriteByte(' ')
		}
		if text.WriteString(cmp.Or(l.Text, string(unicode.ReplacementChar))); i+1 == len(letters) || letters[i+1].sight != l.sight {
			unseen = append(unseen, &page.Node{Kind: page.Text, Sight: l.sight, Text: text.String() + " "})
			text.Reset()
		}
	}
	return seen, unseen
}
