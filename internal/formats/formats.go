// Package formats turns every type of document that Picket reads, other than
// HTML, into a page.Document, and decodes the bytes of HTML.
//
// The root of such a document is an "article": all of it is main content.
package formats

import (
	"context"
	"errors"

	"picket/internal/formats/office"
	"picket/internal/formats/pdf"
	"picket/internal/page"
)

// Reader reads documents. Its zero value is ready, and it starts nothing until it meets a PDF.
type Reader struct {
	// PDF is the engine for PDF files. Set its CacheDir before the first read.
	PDF pdf.Engine
}

// Close stops the PDF engine, if it was started.
func (r *Reader) Close() error { return r.PDF.Close() }

// Read builds the document of a source that is not HTML. A type that cannot be
// read is refused with an *UnsupportedError. If enough is not zero, a long
// file may be left once it has given so many characters, and is then Partial.
func (r *Reader) Read(ctx context.Context, source *page.Source, enough int) (*page.Document, error) {
	doc, err := r.read(ctx, source, enough)
	if err != nil {
		return nil, err
	}
	doc.URL, doc.Status, doc.Engine = source.URL, source.Status, page.EngineStatic
	return doc, nil
}

func (r *Reader) read(ctx context.Context, source *page.Source, enough int) (*page.Document, error) {
	mediaType := mediaTypeOf(source)
	format := formatOf(mediaType)
	switch format {
	case unsupported:
		return nil, refusal(mediaType)
	case portableDocument:
		return r.PDF.Read(ctx, source.Body, enough)
	case officeFile:
		doc, err := office.Read(ctx, source.Body)
		if errors.Is(err, office.ErrOtherArchive) {
			return nil, refusal("application/zip")
		}
		return doc, err
	}
	text, err := decode(source, format)
	if err != nil {
		return nil, err
	}
	switch format {
	case markdown:
		return readMarkdown(ctx, text, source.URL)
	case separatedValues:
		return readCSV(text)
	case jsonText:
		return readJSON(ctx, text)
	case xmlText:
		return readXML(ctx, text, source.URL)
	}
	return readText(text)
}
