package pdf

import (
	"image"
	"image/draw"
	"math"
	"unicode"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"picket/internal/page"
)

const (
	pixelsPerPoint = 96.0 / 72
	// longestSide bounds a drawing of a page. A larger page is judged as shrunk to fit.
	longestSide = 2400
	// maxLayers bounds the drawings of a page. Letters under more overlaps are undecided.
	maxLayers    = 4
	maxFormDepth = 32
)

// judge sets the sight of every letter.
func (s surface) judge(letters []letter) error {
	// Letters' boxes are in the page's own, unturned, coordinates.
	if _, err := s.FPDFPage_SetRotation(&requests.FPDFPage_SetRotation{Page: s.page, Rotate: enums.FPDF_PAGE_ROTATION_NONE}); err != nil {
		return err
	}
	view, err := s.view()
	if err != nil {
		return err
	}
	whole, err := s.draw(view)
	if err != nil {
		return err
	}
	if err := s.hidePageText(); err != nil {
		return err
	}
	bare, err := s.draw(view)
	if err != nil {
		return err
	}
	layers := assignLayers(letters, view)
	for layer := range layers {
		alone := whole
		if layers > 1 {
			if alone, err = s.drawLayer(letters, layer, view); err != nil {
				return err
			}
		}
		for i := range letters {
			if l := &letters[i]; l.span != nil && l.span.layer == layer {
				l.sight = drawings{bare, alone, whole}.sight(l, view)
			}
		}
	}
	judgeWords(letters)
	return nil
}

// view maps a page's points to pixels.
type view struct {
	page  box
	scale float64
}

func (s surface) view() (view, error) {
	bounds, err := s.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: s.page})
	if err != nil {
		return view{}, err
	}
	r := bounds.Rect
	v := view{page: box{float64(r.Left), float64(r.Bottom), float64(r.Right), float64(r.Top)}}
	v.scale = min(pixelsPerPoint, longestSide/max(v.page.right-v.page.left, v.page.top-v.page.bottom, 1))
	return v, nil
}

// pixels returns the pixels that b touches, which may lie off the page.
func (v view) pixels(b box) image.Rectangle {
	const farthest = 1e6
	scaled := func(points float64) float64 { return max(-farthest, min(points*v.scale, farthest)) }
	left, right := math.Floor(scaled(b.left-v.page.left)), math.Ceil(scaled(b.right-v.page.left))
	top, bottom := math.Floor(scaled(v.page.top-b.top)), math.Ceil(scaled(v.page.top-b.bottom))
	return image.Rect(int(left), int(top), int(right), int(bottom))
}

func (s surface) draw(v view) (*image.RGBA, error) {
	size := v.pixels(v.page).Size()
	rendered, err := s.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: s.page, Width: size.X, Height: size.Y, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
	})
	if err != nil {
		return nil, err
	}
	defer rendered.Cleanup()
	// The rendering lives in the instance's memory.
	source := rendered.Result.RenderedImage
	drawing := image.NewRGBA(source.Bounds())
	draw.Draw(drawing, drawing.Rect, source, image.Point{}, draw.Src)
	return drawing, nil
}

func (s surface) drawLayer(letters []letter, layer int, v view) (*image.RGBA, error) {
	show := func(shown bool) error {
		var last *span
		for i := range letters {
			if current := letters[i].span; current != nil && current != last && current.layer == layer {
				if err := s.setShown(current.object, shown); err != nil {
					return err
				}
				last = current
			}
		}
		return nil
	}
	if err := show(true); err != nil {
		return nil, err
	}
	drawing, err := s.draw(v)
	if err != nil {
		return nil, err
	}
	return drawing, show(false)
}

func (s surface) setShown(object references.FPDF_PAGEOBJECT, shown bool) error {
	_, err := s.FPDFPageObj_SetIsActive(&requests.FPDFPageObj_SetIsActive{PageObject: object, Active: shown})
	return err
}

func (s surface) hidePageText() error {
	objects, err := s.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: s.page})
	for i := 0; err == nil && i < objects.Count; i++ {
		object, lookupErr := s.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: s.page, Index: i})
		if err = lookupErr; err == nil {
			err = s.hideText(object.PageObject, 0)
		}
	}
	return err
}

func (s surface) hideText(object references.FPDF_PAGEOBJECT, depth int) error {
	kind, err := s.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	switch {
	case err != nil:
		return err
	case kind.Type == enums.FPDF_PAGEOBJ_TEXT:
		return s.setShown(object, false)
	case kind.Type != enums.FPDF_PAGEOBJ_FORM || depth == maxFormDepth:
		return nil
	}
	objects, err := s.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
	for i := 0; err == nil && i < objects.Count; i++ {
		inner, lookupErr := s.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)})
		if err = lookupErr; err == nil {
			err = s.hideText(inner.PageObject, depth+1)
		}
	}
	return err
}

// judgeWords settles each word as a whole. A dot is too faint to judge alone, a
// hidden letter can pick up its neighbour's ink, and piled-up letters all have ink.
func judgeWords(letters []letter) {
	for start := 0; start < len(letters); start++ {
		end := start
		for end < len(letters) && letters[end].span != nil && letters[end].span.sameObject(letters[start].span) {
			end++
		}
		if end > start {
			judgeWord(letters[start:end])
			start = end - 1
		}
	}
}

func judgeWord(word []letter) {
	const narrowestAdvance, shortestPile = 0.15, 4
	extent, unseen, count := word[0].box, 0, 0
	verdict := page.Seen
	for _, l := range word {
		extent = box{min(extent.left, l.box.left), min(extent.bottom, l.box.bottom), max(extent.right, l.box.right), max(extent.top, l.box.top)}
		if l.sight != page.Seen {
			unseen, verdict = unseen+1, l.sight
		}
		if !unicode.IsMark(l.char) {
			count++
		}
	}
	length := extent.right - extent.left
	if word[0].span.sideways {
		length = extent.top - extent.bottom
	}
	length = max(length, extent.top-extent.bottom-2*word[0].span.size) // vertical writing
	switch {
	case count >= shortestPile && length < narrowestAdvance*word[0].span.size*float64(count):
		verdict = page.TooSmall
	case unseen <= 2 && 2*unseen < len(word):
		verdict = page.Seen
	case len(word)-unseen > 2:
		return // a long stretch without spaces can be partly hidden
	}
	for i := range word {
		word[i].sight = verdict
	}
}
