package formats

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"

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
	// The library looks only at the first kilobyte, and for a meta element in any type of text.
	guessed := !certain && (name == "windows-1252" || f != hypertext)
	if (name == "utf-8" || guessed) && utf8.Valid(source.Body) {
		return strings.TrimPrefix(string(source.Body), "\uFEFF"), nil
	}
	if !certain {
		declared, _ := charset.Lookup(declaredEncoding(source.Body, f))
		switch {
		case declared != nil:
			encoding = declared
		case guessed && isDamagedUTF8(source.Body):
			encoding = unicode.UTF8
		case guessed && !mayBeWestern(source.Body):
			return "", ErrUndeclaredEncoding
		}
	}
	text, err := encoding.NewDecoder().Bytes(source.Body)
	return strings.TrimPrefix(string(text), "\uFEFF"), err
}

// ErrUndeclaredEncoding refuses text that could be in any of several encodings.
var ErrUndeclaredEncoding = errors.New("the text declares no encoding and is neither UTF-8 nor Western European, so it could only be guessed at. " +
	"Its server or its meta element must name the charset; or save it as UTF-8")

// isDamagedUTF8 reports whether nine in ten of the characters outside ASCII are well-formed, which chance does not bring about.
func isDamagedUTF8(body []byte) bool {
	good, bad := 0, 0
	for _, r := range string(body) {
		if r == utf8.RuneError {
			bad++
		} else if r >= utf8.RuneSelf {
			good++
		}
	}
	return good >= 9*bad
}

// mayBeWestern reports whether the bytes outside ASCII mostly stand alone, as accented letters do.
// In Cyrillic, Greek, Arabic and East Asian encodings they mostly come together.
func mayBeWestern(body []byte) bool {
	alone, together := 0, 0
	for i, c := range body {
		switch {
		case c < utf8.RuneSelf:
		case i > 0 && body[i-1] >= utf8.RuneSelf && body[i-1] != c:
			together++
		default:
			alone++
		}
	}
	return 3*together <= alone+3 // as in "ação"
}

var metaCharset = regexp.MustCompile(`(?i)<meta\s[^>]*charset\s*=\s*["']?([\w:.-]+)`)

// declaredEncoding returns the encoding that the text names, or "".
func declaredEncoding(body []byte, f format) string {
	const longestHead = 64 << 10
	if name := xmlEncoding(body); name != "" || f != hypertext {
		return name
	}
	// A page whose meta element can be read as ASCII is not in UTF-16, whatever that says.
	if found := metaCharset.FindSubmatch(body[:min(len(body), longestHead)]); found != nil && !bytes.Contains(found[1], []byte("-16")) {
		return string(found[1])
	}
	return ""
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
