package pdf

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"picket/internal/page"
)

// maxPageLetters bounds the letters of one page, each of which costs calls into PDFium.
const maxPageLetters = 200_000

var errCrowded = errors.New("too many letters on one page")

// box is a rectangle in points, with y growing upwards.
type box struct {
	left, bottom, right, top float64
}

func (b box) holds(other box) bool {
	const rounding = 0.5
	return other.left >= b.left-rounding && other.right <= b.right+rounding && other.bottom >= b.bottom-rounding && other.top <= b.top+rounding
}

// letter is one character of a page. White space has no span.
type letter struct {
	char  rune
	box   box
	span  *span
	sight page.Sight
}

// span is a stretch of letters that one text object draws in one place.
type span struct {
	object references.FPDF_PAGEOBJECT
	bounds box // of the whole object, by which it is recognised
	layer  int // objects whose letters overlap are in different layers

	size          float64 // in points, as drawn
	along, across float64 // where it starts, on the axes of its own direction
	sideways      bool
	bold, mono    bool
	squeezed      bool // to a fraction of its width
	undrawn       bool // by its rendering mode
	relabelled    bool // the file gives other words than its glyphs spell
}

// surface is a page that is loaded in an instance.
type surface struct {
	pdfium.Pdfium
	page requests.Page
	text references.FPDF_TEXTPAGE
}

func readPage(instance pdfium.Pdfium, doc references.FPDF_DOCUMENT, index int) ([]letter, error) {
	loaded, err := instance.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: doc, Index: index})
	if err != nil {
		return nil, err
	}
	defer instance.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}) //nolint:errcheck // the instance is dropped after this file
	s := surface{Pdfium: instance, page: requests.Page{ByReference: &loaded.Page}}
	text, err := s.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: s.page})
	if err != nil {
		return nil, err
	}
	defer s.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage}) //nolint:errcheck // likewise
	s.text = text.TextPage
	letters, err := s.letters()
	if err == nil && len(letters) > 0 {
		err = s.judge(letters)
	}
	if err != nil {
		return nil, err
	}
	return letters, nil
}

func (s surface) letters() ([]letter, error) {
	count, err := s.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: s.text})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	if count.Count > maxPageLetters {
		return nil, errCrowded
	}
	found, err := s.GetPageTextStructured(&requests.GetPageTextStructured{Page: s.page, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return nil, err
	}
	letters := make([]letter, len(found.Chars))
	for i, char := range found.Chars {
		at := char.PointPosition
		letters[i].char, _ = utf8.DecodeRuneInString(char.Text)
		letters[i].box = box{at.Left, at.Bottom, at.Right, at.Top}
	}
	return letters, s.assignSpans(letters)
}

// assignSpans starts a span wherever a letter leaves the bounds of the last
// one's object or steps back over it. Asking for the object of every letter would
// take several times as long.
func (s surface) assignSpans(letters []letter) (err error) {
	var previous *letter
	for i := range letters {
		l := &letters[i]
		if unicode.IsSpace(l.char) {
			continue
		}
		if previous != nil && previous.span.bounds.holds(l.box) && l.box.left > previous.box.left && l.box.right > previous.box.right {
			l.span = previous.span
		} else if l.span, err = s.spanAt(i); err != nil {
			return err
		}
		previous = l
	}
	return nil
}

func (s surface) spanAt(index int) (*span, error) {
	object, err := s.FPDFText_GetTextObject(&requests.FPDFText_GetTextObject{TextPage: s.text, Index: index})
	if err != nil {
		return nil, err
	}
	bounds, boundsErr := s.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.TextObject})
	size, sizeErr := s.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: s.text, Index: index})
	matrix, matrixErr := s.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: s.text, Index: index})
	origin, originErr := s.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: s.text, Index: index})
	mode, modeErr := s.FPDFTextObj_GetTextRenderMode(&requests.FPDFTextObj_GetTextRenderMode{PageObject: object.TextObject})
	if err := errors.Join(modeErr, boundsErr, sizeErr, matrixErr, originErr); err != nil {
		return nil, err
	}
	m := matrix.Matrix
	sin, cos := math.Sincos(math.Atan2(float64(m.B), float64(m.A)))
	found := &span{
		object: object.TextObject,
		bounds: box{float64(bounds.Left), float64(bounds.Bottom), float64(bounds.Right), float64(bounds.Top)},
		size:   math.Abs(size.FontSize * (float64(m.D)*cos - float64(m.C)*sin)),
		along:  origin.X*cos + origin.Y*sin, across: origin.Y*cos - origin.X*sin,
		sideways:   math.Abs(sin) > math.Abs(cos),
		squeezed:   4*math.Hypot(float64(m.A), float64(m.B)) < math.Hypot(float64(m.C), float64(m.D)),
		undrawn:    mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_INVISIBLE,
		relabelled: s.isRelabelled(object.TextObject),
	}
	if font, err := s.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: s.text, Index: index}); err == nil {
		const fixedPitch = 1
		name := strings.ToLower(font.FontName)
		found.bold = containsAny(name, "bold", "black", "medi", "cmbx")
		found.mono = font.Flags&fixedPitch != 0 || containsAny(name, "mono", "courier", "consol", "cmtt", "nimbusmon")
	}
	return found, nil
}

func containsAny(name string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

// isRelabelled reports whether an object has replacement text that is longer than a ligature's.
func (s surface) isRelabelled(object references.FPDF_PAGEOBJECT) bool {
	const longestLigature = 3
	marks, err := s.FPDFPageObj_CountMarks(&requests.FPDFPageObj_CountMarks{PageObject: object})
	if err != nil {
		return true
	}
	for i := range marks.Count {
		mark, err := s.FPDFPageObj_GetMark(&requests.FPDFPageObj_GetMark{PageObject: object, Index: uint64(i)})
		if err != nil {
			return true
		}
		label, err := s.FPDFPageObjMark_GetParamStringValue(&requests.FPDFPageObjMark_GetParamStringValue{PageObjectMark: mark.Mark, Key: "ActualText"})
		if err == nil && utf8.RuneCountInString(label.Value) > longestLigature {
			return true
		}
	}
	return false
}

// sameObject reports whether two spans are drawn by one text object, for which PDFium gives no identity.
func (s *span) sameObject(other *span) bool { return s.bounds == other.bounds }
