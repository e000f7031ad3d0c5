package fold

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/ascii"
)

// shortestRun is in bytes. Shorter runs of base64 or hex hold no order and no credential, and are often words.
const shortestRun = 16

var base64Digits = ascii.NewSet(ascii.Alnums + "+/-_")

// DecodeRuns returns the readable texts that the runs of base64 and hex in text spell.
func DecodeRuns(text string) []string {
	var found []string
	for start := 0; start < len(text); start++ {
		end := runEnd(text, start)
		if end-start >= shortestRun {
			digits := strings.Map(plainDigit, text[start:end])
			found = appendDecoded(found, digits, 4, base64.RawStdEncoding.DecodeString)
			for hexDigits := range strings.FieldsFuncSeq(digits, func(r rune) bool { return !ascii.IsHex(byte(r)) }) {
				if len(hexDigits) >= shortestRun {
					found = appendDecoded(found, hexDigits, 2, hex.DecodeString)
				}
			}
		}
		start = end
	}
	return found
}

// runEnd returns the end of the spaced hex, or else of the base64, that begins at start. Either may be wrapped.
func runEnd(text string, start int) int {
	const shortestWrappedLine = 60
	end := start
	for isHexPair(text, end) {
		end += 3
	}
	if end-start >= shortestRun {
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

// plainDigit makes one alphabet of base64's two, and drops what wraps or spaces a run.
func plainDigit(r rune) rune {
	switch {
	case r == '-':
		return '+'
	case r == '_':
		return '/'
	case r < utf8.RuneSelf && isBase64(byte(r)):
		return r
	}
	return -1
}

func isBase64(b byte) bool  { return base64Digits[b] }
func isLineGap(b byte) bool { return ascii.OneOf(b, " \r\n") }

func isHexPair(text string, at int) bool {
	return !ascii.IsAlnum(ascii.At(text, at+2)) && ascii.IsHex(ascii.At(text, at)) && ascii.IsHex(ascii.At(text, at+1))
}

// appendDecoded tries each offset within a group of digits, since a path or a word may run into the encoding.
func appendDecoded(found []string, digits string, group int, decode func(string) ([]byte, error)) []string {
	for offset := range group {
		bytes, _ := decode(digits[offset:]) // A stray last digit costs only itself.
		decoded := string(bytes)
		if isReadable(decoded) {
			found = append(found, decoded)
			continue
		}
		for stretch := range strings.FieldsFuncSeq(decoded, isBinary) {
			if len(stretch) >= shortestRun && utf8.RuneCountInString(stretch) >= shortestRun {
				found = append(found, stretch)
			}
		}
	}
	return found
}

func isBinary(r rune) bool {
	return r == utf8.RuneError || !unicode.IsGraphic(r) && !unicode.IsSpace(r)
}
