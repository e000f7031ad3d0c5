package formats

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"picket/internal/page"
)

// DecodeHTML returns the text of an HTML source, in the encoding that its byte
// order mark, its header or its meta element gives.
func DecodeHTML(source *page.Source) (string, error) { return decode(source, hypertext) }

func decode(source *page.Source, f format) (string, error) {
	if len(source.Body) > page.MaxTextBytes {
		return "", page.ErrTextTooLarge
	}
	encoding, name, certain := charset.DetermineEncoding(source.Body, source.ContentType)
	if declared, _ := charset.Lookup(xmlEncoding(source.Body)); !certain && declared != nil {
		encoding = declared
	}
	// The library looks only at the first kilobyte, and for a meta element in any type of text.
	guessed := !certain && (name == "windows-1252" || f != hypertext)
	if (name == "utf-8" || guessed) && utf8.Valid(source.Body) {
		return strings.TrimPrefix(string(source.Body), "\uFEFF"), nil
	}
	text, err := encoding.NewDecoder().Bytes(source.Body)
	return strings.TrimPrefix(string(text), "\uFEFF"), err
}

// xmlEncoding returns the encoding that an XML declaration names, or "".
func xmlEncoding(body []byte) string {
	declaration, _, _ := bytes.Cut(body[:min(len(body), 200)], []byte("?>"))
	_, rest, _ := strings.Cut(string(declaration), "encoding")
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(`="' `, r) })
	if !bytes.HasPrefix(body, []byte("<?xml")) || len(words) == 0 {
		return ""
	}
	return words[0]
}
