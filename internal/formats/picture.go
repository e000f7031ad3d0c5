package formats

import (
	"bytes"
	"context"
	"errors"
	"image/png"

	"picket/internal/page"
)

// IsPDF reports whether source is a PDF file.
func IsPDF(source *page.Source) bool { return formatOf(mediaTypeOf(source)) == portableDocument }

// Picture draws one page of a PDF, counted from 1, as a PNG, and says how many pages there are.
func (r *Reader) Picture(ctx context.Context, source *page.Source, number int) (picture []byte, pages int, err error) {
	if !IsPDF(source) {
		return nil, 0, errors.New("only a web page or a PDF can be shown as a picture")
	}
	drawing, pages, err := r.PDF.Picture(ctx, source.Body, number)
	if err != nil {
		return nil, 0, err
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, drawing)
	return encoded.Bytes(), pages, err
}
