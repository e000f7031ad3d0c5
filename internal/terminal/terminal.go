// Package terminal keeps text from acting as commands to a terminal.
package terminal

import (
	"strings"
	"unicode"
)

// Plain replaces the characters that could move the cursor, start an escape
// sequence or reorder a line with U+FFFD. Line feeds and tabs stay.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069
		if reorders || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
