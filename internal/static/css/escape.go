package css

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
)

func unquote(raw string) string {
	if raw != "" && (raw[0] == '"' || raw[0] == '\'') {
		raw = strings.TrimSuffix(raw[1:], raw[:1])
	}
	return unescape(raw)
}

func unescape(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw
	}
	var text strings.Builder
	for {
		before, after, found := strings.Cut(raw, `\`)
		text.WriteString(before)
		if !found || after == "" {
			return text.String()
		}
		raw = writeEscape(&text, after)
	}
}

// writeEscape decodes the escape that text starts with and returns the rest.
func writeEscape(out *strings.Builder, text string) string {
	head := text[:min(len(text), 6)]
	digits := len(head) - len(strings.TrimLeft(head, hexDigits))
	code, err := strconv.ParseInt(text[:digits], 16, 32)
	if err != nil {
		if text[0] != '\n' {
			out.WriteByte(text[0])
		}
		return text[1:]
	}
	if code == 0 {
		code = utf8.RuneError
	}
	out.WriteRune(rune(code))
	if text = text[digits:]; text != "" && parse.IsWhitespace(text[0]) {
		return text[1:]
	}
	return text
}

const hexDigits = "0123456789abcdefABCDEF"
