package pdf

import (
	"image"
	"net/url"
	"slices"

	"picket/internal/formats/pdf/layout"
	"picket/internal/page"
)

// maxAnnotations bounds the links and checkboxes of one page, with each of which every letter is compared.
const maxAnnotations = 2000

// The subtypes of annotation.
const (
	stickyNote, linkAnnotation, freeText = 1, 2, 3
	highlight, strikeOut, popup, widget  = 9, 12, 16, 20
)

// annotations is what a page's annotations add to its own content.
type annotations struct {
	links      []link
	strikes    []page.Rect
	checkboxes []letter
	comments   []string
	drawsText  bool // some annotation may
}

type link struct {
	area    page.Rect
	address string
}

func linkAt(links []link, ink page.Rect) string {
	x, y := ink.Middle(page.X), ink.Middle(page.Y)
	for i := range links {
		if area := &links[i].area; y >= area.Top() && y <= area.Bottom() && x >= area.Left() && x <= area.Right() {
			return links[i].address
		}
	}
	return ""
}

func (s *surface) annotations() (found annotations) {
	const hidden, notOnScreen = 1 << 1, 1 << 5
	for i := range s.count("FPDFPage_GetAnnotCount", s.loaded) {
		annotation := s.pointer("FPDFPage_GetAnnot", s.loaded, i)
		if flags := s.integer("FPDFAnnot_GetFlags", annotation); flags&(hidden|notOnScreen) != 0 {
			s.call("FPDFAnnot_SetFlags", annotation, hidden) // flattening heeds only this one
		} else if i < maxAnnotations {
			s.addAnnotation(&found, annotation)
		}
		s.call("FPDFPage_CloseAnnot", annotation)
	}
	return found
}

func (s *surface) addAnnotation(found *annotations, annotation handle) {
	s.call("FPDFAnnot_GetRect", annotation, s.scratch)
	area := s.leftRect()
	switch subtype := s.integer("FPDFAnnot_GetSubtype", annotation); subtype {
	case popup:
	case linkAnnotation:
		action := s.pointer("FPDFLink_GetAction", s.pointer("FPDFAnnot_GetLink", annotation))
		if address, err := url.Parse(s.narrowText("FPDFAction_GetURIPath", s.document, action)); err == nil && address.IsAbs() {
			for _, part := range s.partsOf(annotation, area) {
				found.links = append(found.links, link{part, address.String()})
			}
		}
	case widget:
		found.drawsText = true
		s.addCheckbox(found, annotation, area)
	default:
		if subtype == strikeOut {
			for _, part := range s.partsOf(annotation, area) {
				found.strikes = append(found.strikes, page.RectAt(part.Left(), part.Middle(page.Y)-0.5, part.Width(), 1))
			}
		}
		found.drawsText = found.drawsText || subtype != stickyNote && (subtype < highlight || subtype > strikeOut)
		if comment := s.wideText("FPDFAnnot_GetStringValue", annotation, s.key("Contents")); comment != "" && subtype != freeText {
			found.comments = append(found.comments, comment)
		}
	}
}

// partsOf returns the lines of text that an annotation marks.
func (s *surface) partsOf(annotation handle, whole page.Rect) (parts []page.Rect) {
	const mostParts = 100
	for i := range min(s.count("FPDFAnnot_CountAttachmentPoints", annotation), mostParts) {
		s.call("FPDFAnnot_GetAttachmentPoints", annotation, i, s.scratch)
		q := s.floats()
		parts = append(parts, s.rect(q[0], q[1], q[2], q[3]).Union(s.rect(q[4], q[5], q[6], q[7])))
	}
	if parts == nil {
		return []page.Rect{whole}
	}
	return parts
}

func (s *surface) addCheckbox(found *annotations, annotation handle, area page.Rect) {
	const checkbox, radioButton, smallest, largest = 2, 3, 4, 40 // points
	kind := s.integer("FPDFAnnot_GetFormFieldType", s.form, annotation)
	if kind != checkbox && kind != radioButton || area.Height() < smallest || area.Height() > largest || !(page.Rect{Max: s.size}).Holds(area) {
		return
	}
	size := min(area.Height(), 10)
	box := letter{box: area, sight: page.Seen, Letter: layout.Letter{
		Text: "☐", Origin: page.Point{area.Left(), area.Middle(page.Y) + 0.3*size}, Width: area.Width(), Size: size, Tag: -1, AfterSpace: true,
	}}
	if state := s.wideText("FPDFAnnot_GetStringValue", annotation, s.key("AS")); state != "" && state != "Off" {
		box.Text = "☒"
	}
	found.checkboxes = append(found.checkboxes, box)
}

// withCheckboxes puts a sign for each checkbox in place of the dingbat that ticks it.
func (a *annotations) withCheckboxes(letters []letter) []letter {
	letters = slices.DeleteFunc(letters, func(l letter) bool {
		return slices.ContainsFunc(a.checkboxes, func(box letter) bool { return box.box.Holds(l.box) })
	})
	return append(letters, a.checkboxes...)
}

// annotationLetters returns the letters of a page's fields, stamps and notes. PDFium
// reads only a page's own text, so they are first flattened into it, as its last object.
func (e *Engine) annotationLetters(original *surface, index int, shown *image.RGBA) ([]letter, error) {
	const forDisplay, flattened = 0, 1
	left, top := original.corner[page.X], original.corner[page.Y]
	edges := []handle{original.loaded, floatArgument(left), floatArgument(top - original.size[page.Y]), floatArgument(left + original.size[page.X]), floatArgument(top)}
	original.call("FPDFPage_SetMediaBox", edges...) // flattening ignores boxes that are inherited
	original.call("FPDFPage_SetCropBox", edges...)
	if original.integer("FPDFPage_Flatten", original.loaded, forDisplay) != flattened {
		return nil, original.err
	}
	s, err := original.surfaceOf(index)
	if err != nil {
		return nil, err
	}
	defer s.close()
	objects := s.count("FPDFPage_CountObjects", s.loaded)
	if objects <= original.count("FPDFPage_CountObjects", original.loaded) || s.pixels(page.Rect{Max: s.size}) != shown.Rect {
		return nil, s.err
	}
	s.survey(objects - 1)
	letters, err := s.letters()
	if err != nil {
		return nil, err
	}
	s.judge(letters, shown, 0)
	s.checkFonts(letters, e.alphabetsIn(s.file))
	for i := range letters {
		letters[i].Tag, letters[i].IsAnnotation = -1, true
	}
	return letters, nil
}
