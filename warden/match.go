package warden

import (
	"strings"
)

// wildcard reports whether text matches a pattern in which * stands for any text.
func wildcard(pattern, text string) bool {
	prefix, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return prefix == text
	}
	text, found := strings.CutPrefix(text, prefix)
	for found {
		var piece string
		if piece, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(text, piece)
		}
		_, text, found = strings.Cut(text, piece)
	}
	return false
}

// oneOf reports whether text matches any of the wildcard patterns, which are separated by "|".
func oneOf(alternatives, text string) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if wildcard(alternative, text) {
			return true
		}
	}
	return false
}
