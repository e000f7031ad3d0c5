package pdf

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"maps"
	"slices"

	"picket/internal/page"
)

// The flags of PDFium's rendering.
const (
	withAnnotations = 0x01
	asRGBA          = 0x10
)

// Picture draws one page, counted from 1, as a viewer shows it but without the ink of unseen text, and says how many pages there are.
func (e *Engine) Picture(ctx context.Context, content []byte, number int) (picture *image.RGBA, pages int, err error) {
	const pixelsPerPoint, longestSide = 2, 1568 // enough for small print; models shrink anything larger
	if len(content) > page.MaxFileBytes {
		return nil, 0, page.ErrFileTooLarge
	}
	err = e.withFile(ctx, content, func(f *file) error {
		if pages = f.pages; number < 1 || number > pages {
			return fmt.Errorf("there is no page %d: the PDF has %d", number, pages)
		}
		turns, err := f.rotationOf(number - 1)
		if err != nil {
			return err
		}
		s, err := f.surfaceOf(number - 1)
		if err != nil {
			return err
		}
		defer s.close()
		unseen, err := s.eraseUnseen()
		if err != nil {
			return err
		}
		s.scale = min(pixelsPerPoint, longestSide/max(s.size[page.X], s.size[page.Y], 1))
		picture = s.draw(withAnnotations)
		s.paintOut(picture, unseen)
		for range turns {
			picture = turned(picture)
		}
		return f.err
	})
	return picture, pages, err
}

// rotationOf returns how many quarter turns clockwise a viewer gives a page.
func (f *file) rotationOf(index int) (int, error) {
	loaded, err := f.loadPage(index)
	if err != nil {
		return 0, err
	}
	defer (&surface{file: f, loaded: loaded}).close()
	return f.integer("FPDFPage_GetRotation", loaded) & 3, f.err
}

// eraseUnseen switches off the text objects that have no seen letter. It returns the unseen letters of the others.
func (s *surface) eraseUnseen() (left []letter, err error) {
	shown := s.draw(withAnnotations)
	s.survey(0)
	letters, err := s.letters()
	if err != nil {
		return nil, err
	}
	s.judge(letters, shown, withAnnotations)
	kept := map[handle]bool{}
	for _, l := range letters {
		if l.sight == page.Seen {
			kept[l.span.object] = true
		}
	}
	s.setShown(true, slices.Collect(maps.Keys(kept))...)
	return slices.DeleteFunc(letters, func(l letter) bool { return l.sight == page.Seen || !kept[l.span.object] }), nil
}

// paintOut covers letters with the page as it is without text.
func (s *surface) paintOut(picture *image.RGBA, letters []letter) {
	if len(letters) == 0 {
		return
	}
	s.setShown(false, s.texts...)
	bare := s.draw(withAnnotations)
	for _, l := range letters {
		area := s.pixels(l.box)
		draw.Draw(picture, area, bare, area.Min, draw.Src)
	}
}

// turned returns a picture after a quarter turn clockwise.
func turned(picture *image.RGBA) *image.RGBA {
	size := picture.Rect.Size()
	result := image.NewRGBA(image.Rect(0, 0, size.Y, size.X))
	for y := range size.Y {
		for x := range size.X {
			result.SetRGBA(size.Y-1-y, x, picture.RGBAAt(x, y))
		}
	}
	return result
}

// drawPage draws a whole page on white paper.
func (f *file) drawPage(loaded handle, size image.Point, flags handle) *image.RGBA {
	const opaque, white = 0, 0xFFFFFFFF
	return f.drawOn(size, opaque, white, func(bitmap handle) {
		f.call("FPDF_RenderPageBitmap", bitmap, loaded, 0, 0, handle(size.X), handle(size.Y), 0, flags|asRGBA)
		if flags&withAnnotations != 0 {
			f.call("FPDF_FFLDraw", f.form, bitmap, loaded, 0, 0, handle(size.X), handle(size.Y), 0, flags|asRGBA)
		}
	})
}

// drawOn returns a copy of a bitmap that is filled with a colour and then drawn on.
func (i *instance) drawOn(size image.Point, hasAlpha handle, color uint32, draw func(bitmap handle)) *image.RGBA {
	drawing := image.NewRGBA(image.Rectangle{Max: size})
	bitmap := i.pointer("FPDFBitmap_Create", handle(size.X), handle(size.Y), hasAlpha)
	if bitmap == 0 && i.err == nil {
		i.err = errStopped
	}
	i.call("FPDFBitmap_FillRect", bitmap, 0, 0, handle(size.X), handle(size.Y), handle(color))
	draw(bitmap)
	copy(drawing.Pix, i.bytes(i.pointer("FPDFBitmap_GetBuffer", bitmap), len(drawing.Pix)))
	i.call("FPDFBitmap_Destroy", bitmap)
	return drawing
}
