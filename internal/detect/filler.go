package detect

import (
	"strings"
	"unicode"
)

// This many words in a row without a letter or a digit are filler.
const shortestFiller = 3

// withoutFiller drops rows of spaced symbols, which would push the words of an order out of one window.
func withoutFiller(folded string) string {
	var kept strings.Builder
	copied, start, symbols, at := 0, 0, 0, 0
	for word := range strings.SplitAfterSeq(folded, " ") {
		if !strings.ContainsFunc(word, isText) {
			symbols++
		} else {
			if symbols >= shortestFiller {
				kept.WriteString(folded[copied:start])
				copied = at
			}
			start, symbols = at+len(word), 0
		}
		at += len(word)
	}
	if copied == 0 {
		return folded
	}
	return kept.String() + folded[copied:]
}

func isText(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\n' }
