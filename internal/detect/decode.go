package detect

import (
	"encoding/hex"
	"html"
	"strconv"
	"strings"

	"picket/internal/ascii"
	"picket/internal/fold"
)

// An encoding inside an encoding is undone to this depth.
const decodingDepth = 3

// reading returns the text as a model could understand it: decoded and folded. It is for matching only.
func reading(text string) string {
	return withCiphersSolved(fold.ForMatching(decode(text, decodingDepth)))
}

// decode undoes escapes in place. What runs of hex, base64 or invisible code
// points spell is added at the end, since a run may also be readable as it stands.
func decode(text string, depth int) string {
	for range depth {
		escaped := text
		if text = html.UnescapeString(decodeEscapes(text)); text == escaped {
			break
		}
	}
	text, smuggled := fold.StripInvisible(text)
	if spelled := strings.Join(append([]string{smuggled}, fold.DecodeRuns(text)...), "\n"); spelled != "" && depth > 0 {
		return text + "\n" + decode(spelled, depth-1)
	}
	return text
}

// decodeEscapes undoes percent-encoding and the backslash escapes of JSON and source code, and drops terminal colours.
func decodeEscapes(text string) string {
	var out strings.Builder
	for {
		start := strings.IndexAny(text, `%\[`)
		if start < 0 {
			return out.String() + text
		}
		decoded, size := leadingEscape(text[start:])
		out.WriteString(text[:start])
		out.WriteString(decoded)
		text = text[start+size:]
	}
}

// leadingEscape returns what the escape at the start of text stands for, or else the first byte.
func leadingEscape(text string) (decoded string, size int) {
	switch {
	case text[0] == '%' && len(text) >= 3:
		if value, err := hex.DecodeString(text[1:3]); err == nil {
			return string(value), 3
		}
	case text[0] == '[': // The escape character before it draws nothing, and may be gone already.
		end := ascii.Skip(text, 1, func(b byte) bool { return ascii.IsDigit(b) || b == ';' })
		if end > 1 && ascii.At(text, end) == 'm' {
			return "", end + 1
		}
	// The escapes left out are likelier to be Windows paths or TeX, and would swallow a letter.
	case text[0] == '\\' && len(text) >= 2 && ascii.OneOf(text[1], `nux"`):
		if r, multibyte, rest, err := strconv.UnquoteChar(text, '"'); err == nil && multibyte {
			return string(r), len(text) - len(rest)
		} else if err == nil {
			return string([]byte{byte(r)}), len(text) - len(rest)
		}
	}
	return text[:1], 1
}
