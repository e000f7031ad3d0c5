package pdf

import (
	"context"
	"fmt"
	"image"

	"picket/internal/page"
)

// The flags of PDFium's rendering.
const (
	withAnnotations = 0x01
	asRGBA          = 0x10
)

// Picture draws one page, counted from 1, as a viewer shows it, and says how many pages there are.
func (e *Engine) Picture(ctx context.Context, content []byte, number int) (picture *image.RGBA, pages int, err error) {
	const pixelsPerPoint, longestSide = 2, 1568 // enough for small print; models shrink anything larger
	if len(content) > page.MaxFileBytes {
		return nil, 0, page.ErrFileTooLarge
	}
	err = e.withFile(ctx, content, func(f *file) error {
		if pages = f.pages; number < 1 || number > pages {
			return fmt.Errorf("there is no page %d: the PDF has %d", number, pages)
		}
		loaded, err := f.loadPage(number - 1)
		if err != nil {
			return err
		}
		f.call("FPDF_GetPageSizeByIndexF", f.document, handle(number-1), f.scratch)
		size := f.floats()
		scale := min(pixelsPerPoint, longestSide/max(size[0], size[1], 1))
		picture = f.drawPage(loaded, image.Pt(max(1, int(size[0]*scale)), max(1, int(size[1]*scale))), withAnnotations)
		return f.err
	})
	return picture, pages, err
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
