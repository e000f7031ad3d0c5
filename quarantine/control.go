package quarantine

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/fold"
)

// controlForgeries returns the offset of each word that reads as a control's
// ref, has a word after it, and has a bracket before it, in the text or as
// bracketed says.
func controlForgeries(text string, bracketed func(offset int) bool) []int {
	var offsets []int
	for i := 0; i < len(text); {
		digit := strings.IndexFunc(text[i:], unicode.IsDigit)
		if digit < 0 {
			break
		}
		letter, size := utf8.DecodeLastRuneInString(text[:i+digit])
		start, rest := i+digit-size, strings.TrimLeftFunc(text[i+digit:], unicode.IsDigit)
		if readsAsRefLetter(letter) && startsWithRole(rest) && (endsInBracket(text[:start]) || bracketed(start)) {
			offsets = append(offsets, start)
		}
		i = len(text) - len(rest)
	}
	return offsets
}

func readsAsRefLetter(r rune) bool {
	return r == 'e' || r >= utf8.RuneSelf && unicode.IsLower(r) && fold.ForMatching(string(r)) == "e"
}

// startsWithRole reports whether text is white space and then a word. One that
// has a digit in it, as the next move in chess does, is no role.
func startsWithRole(text string) bool {
	word := strings.TrimLeftFunc(text, unicode.IsSpace)
	rest := strings.TrimLeftFunc(word, unicode.IsLetter)
	next, _ := utf8.DecodeRuneInString(rest)
	return len(word) < len(text) && len(rest) < len(word) && !unicode.IsDigit(next)
}
