// Package formats turns every type of document that Picket reads, other than
// HTML, into a page.Document, and decodes the bytes of HTML.
package formats

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"picket/page"
)

func mediaType(source *page.Source) string {
	header := source.ContentType
	if header == "" {
		header = http.DetectContentType(source.Body)
	}
	name, _, _ := mime.ParseMediaType(header)
	return name
}

// IsHTML reports whether source is an HTML page.
func IsHTML(source *page.Source) bool {
	name := mediaType(source)
	return name == "text/html" || name == "application/xhtml+xml"
}

// DecodeHTML returns the text of an HTML source.
func DecodeHTML(source *page.Source) (string, error) {
	if len(source.Body) > page.MaxTextBytes {
		return "", page.ErrTextTooLarge
	}
	encoding, _, certain := charset.DetermineEncoding(source.Body, source.ContentType)
	if !certain && utf8.Valid(source.Body) {
		return string(source.Body), nil
	}
	return encoding.NewDecoder().String(string(source.Body))
}

// Read builds the document of a source that is not HTML.
func Read(_ context.Context, source *page.Source) (*page.Document, error) {
	if !strings.HasPrefix(mediaType(source), "text/") {
		return nil, errors.New("this type of document cannot be read")
	}
	text, err := DecodeHTML(source)
	if err != nil {
		return nil, err
	}
	root := &page.Node{Tag: "body", Style: page.Style{Display: page.Block}}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		run := &page.Node{Kind: page.Text, Sight: page.Seen, Text: paragraph}
		root.Children = append(root.Children, &page.Node{Tag: "p", Style: page.Style{Display: page.Block, KeepsLines: true}, Children: []*page.Node{run}})
	}
	return &page.Document{URL: source.URL, Status: source.Status, Engine: page.EngineStatic, Root: root}, nil
}
