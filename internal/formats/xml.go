package formats

import (
	"context"
	"errors"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
	"picket/internal/static"
)

func readXML(ctx context.Context, text, url string) (*page.Document, error) {
	top, comments, err := xmltree.Parse(ctx, text, xmltree.Options{})
	if errors.Is(err, xmltree.ErrMalformed) {
		return readMalformed(text, "XML")
	}
	if err != nil {
		return nil, err
	}
	var doc *page.Document
	switch root := top.Child("rss", "feed", "rdf:RDF"); {
	case top.Child("html") != nil: // a browser draws it, and so can hide parts of it
		doc, _, err = static.Read(ctx, top.InnerHTML(), static.Options{URL: url})
	case root != nil && (root.Name == "feed" || root.Child("channel") != nil):
		doc, err = readFeed(ctx, root, url)
	default:
		var indented strings.Builder
		top.WriteIndented(&indented, -1, maxIndentedSize)
		if indented.Len() > maxIndentedSize {
			return nil, page.ErrTextTooLarge
		}
		doc, err = readStructured(indented.String(), "xml")
	}
	if err == nil {
		doc.Undrawn = append(doc.Undrawn, comments...)
	}
	return doc, err
}
