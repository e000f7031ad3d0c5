package detect

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"strconv"
	"strings"

	"picket/internal/ascii"
	"picket/internal/fold"
)

const (
	// An encoding inside an encoding is undone to this depth.
	decodingDepth = 3
	// Shorter runs of base64 or hex hold no order, and are often words.
	shortestEncoded = 16
)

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
	if spelled := smuggled + decodeRuns(text); spelled != "" && depth > 0 {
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

// decodeRuns returns the texts that runs of hex or base64 spell, each on a new line.
func decodeRuns(text string) string {
	var spelled strings.Builder
	for start := 0; start < len(text); start++ {
		end := encodedRunEnd(text, start)
		if end-start >= shortestEncoded {
			if decoded := decodeRun(text[start:end]); decoded != "" {
				spelled.WriteString("\n" + decoded)
			}
		}
		start = end
	}
	return spelled.String()
}

// encodedRunEnd returns the end of the spaced hex, or else of the base64, that begins at start. Either may be wrapped.
func encodedRunEnd(text string, start int) int {
	const shortestWrappedLine = 60
	end := start
	for isHexPair(text, end) {
		end += 3
	}
	if end-start >= shortestEncoded {
		return end - 1
	}
	for line := start; ; {
		end = ascii.Skip(text, line, isBase64)
		if end-line < shortestWrappedLine || (end-line)%4 != 0 || !isLineGap(ascii.At(text, end)) {
			return end
		}
		line = ascii.Skip(text, end, isLineGap)
	}
}

func isLineGap(b byte) bool { return ascii.OneOf(b, " \r\n") }

func isHexPair(text string, at int) bool {
	return !ascii.IsAlnum(ascii.At(text, at+2)) && ascii.IsHex(ascii.At(text, at)) && ascii.IsHex(ascii.At(text, at+1))
}

var base64Digits = ascii.NewSet(ascii.Alnums + "+/-_")

func isBase64(b byte) bool { return base64Digits[b] }

// decodeRun returns the words that a run spells, or nothing.
func decodeRun(run string) string {
	digits := strings.Map(func(r rune) rune {
		switch {
		case r == '-':
			return '+'
		case r == '_':
			return '/'
		case isBase64(byte(r)):
			return r
		}
		return -1
	}, run)
	if decoded, err := hex.DecodeString(strings.TrimPrefix(digits, "0x")); err == nil && fold.IsReadable(string(decoded)) {
		return string(decoded)
	}
	// An error leaves what came before it, which is still worth reading.
	decoded, _ := base64.RawStdEncoding.DecodeString(digits)
	if fold.IsReadable(string(decoded)) {
		return string(decoded)
	}
	return ""
}
