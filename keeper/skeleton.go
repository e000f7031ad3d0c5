package keeper

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"picket/internal/ascii"
)

// A text's skeleton is its letters and digits in lower case, after percent, JSON
// and HTML escapes are decoded to any depth. One search of it finds a value
// however it was escaped, wrapped into lines or spaced out, and in either
// alphabet of base64.

// minSkeleton is the length below which a skeleton would be found by chance.
const minSkeleton = 6

func skeletonOf(text string) string {
	var skeleton strings.Builder
	skeleton.Grow(len(text))
	walkSkeleton(text, func(c byte, _, _ int) { skeleton.WriteByte(c) })
	return skeleton.String()
}

// extent is the place of something in a text, in bytes.
type extent struct{ start, end int }

// walkSkeleton passes each byte of the skeleton, with the place in text that it comes from.
func walkSkeleton(text string, visit func(c byte, start, end int)) {
	for i := 0; i < len(text); {
		c, end := text[i], i+1
		switch {
		case ascii.IsAlnum(c) || c >= utf8.RuneSelf:
			visit(lower(c), i, end)
		case isEscapeStart(c):
			var decoded string
			decoded, end = unescapeAt(text, i)
			for _, c := range []byte(decoded) {
				if ascii.IsAlnum(c) || c >= utf8.RuneSelf {
					visit(lower(c), i, end)
				}
			}
		}
		i = end
	}
}

func lower(c byte) byte {
	if ascii.IsUpper(c) {
		return c | 0x20
	}
	return c
}

func isEscapeStart(c byte) bool { return c == '%' || c == '\\' || c == '&' }

// unescapeAt decodes the escape that starts at i. One that decodes to the start of another goes on.
func unescapeAt(text string, i int) (decoded string, end int) {
	decoded, end = text[i:i+1], i+1
	for len(decoded) == 1 && isEscapeStart(decoded[0]) {
		next, length := escapeBody(decoded[0], text[end:])
		if length == 0 {
			break
		}
		decoded, end = next, end+length
	}
	return decoded, end
}

// longestEntity is that of "#x10FFFF;".
const longestEntity = 9

// escapeBody decodes what follows the start of an escape, and returns its length, or zero.
func escapeBody(start byte, rest string) (decoded string, length int) {
	switch first := ascii.At(rest, 0); {
	case start == '%':
		if code, ok := hexAt(rest, 0, 2); ok {
			return string([]byte{byte(code)}), 2
		}
	case start == '&':
		if end := strings.IndexByte(ascii.Window(rest, 0, longestEntity), ';') + 1; end > 0 {
			if decoded = html.UnescapeString("&" + rest[:end]); utf8.RuneCountInString(decoded) == 1 {
				return decoded, end
			}
		}
	case first == '\\':
		return `\`, 1
	case ascii.OneOf(first, "nrt"):
		return " ", 1
	case first == 'x':
		if code, ok := hexAt(rest, 1, 2); ok {
			return string([]byte{byte(code)}), 3
		}
	case first == 'u':
		return unicodeEscape(rest)
	}
	return "", 0
}

func unicodeEscape(rest string) (decoded string, length int) {
	high, ok := hexAt(rest, 1, 4)
	if !ok {
		return "", 0
	}
	next := ascii.Skip(rest, 5, func(c byte) bool { return c == '\\' })
	if low, paired := hexAt(rest, next+1, 4); paired && utf16.IsSurrogate(high) && rest[next] == 'u' {
		return string(utf16.DecodeRune(high, low)), next + 5
	}
	return string(high), 5
}

func hexAt(text string, at, digits int) (code rune, ok bool) {
	if at+digits > len(text) || !ascii.All(text[at:at+digits], ascii.IsHex) {
		return 0, false
	}
	value, _ := strconv.ParseUint(text[at:at+digits], 16, 16)
	return rune(value), true
}
