// Package fold undoes the Unicode tricks that make one text look like another
// or hide one text inside another.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"picket/internal/ascii"
)

// ForMatching returns the form of text to match against, never to show: in
// lower case, without accents or invisible code points, with look-alike letters
// made Latin and s p a c e d letters joined. Each run of white space becomes one
// line feed if it held a line break and one space otherwise.
func ForMatching(text string) string {
	if !isASCII(text) {
		text = latinize(plainForms(text))
	}
	return lowerAndCollapse(joinSpacedLetters(text))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// plainForms replaces styled, wide and accented letters with plain ones.
func plainForms(text string) string {
	return norm.NFC.String(strings.Map(plainRune, norm.NFKD.String(text)))
}

func plainRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r == '‘' || r == '’' || r == 'ʼ':
		return '\''
	case r == '“' || r == '”' || r == '„':
		return '"'
	case r == '\u0085' || r == '\u2028' || r == '\u2029':
		return '\n'
	case r == brailleBlank || unicode.IsSpace(r):
		return ' '
	case unicode.Is(accents, r) || isInvisible(r):
		return -1
	}
	return styledLetter(r)
}

const brailleBlank = '\u2800'

// accents are the combining marks that belong to no one script. The vowel signs
// of scripts such as Devanagari carry meaning and stay.
var accents = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036F, Stride: 1},
	{Lo: 0x1AB0, Hi: 0x1AFF, Stride: 1},
	{Lo: 0x1DC0, Hi: 0x1DFF, Stride: 1},
	{Lo: 0x20D0, Hi: 0x20FF, Stride: 1},
	{Lo: 0xFE20, Hi: 0xFE2F, Stride: 1},
}}

func lowerAndCollapse(text string) string {
	out := make([]byte, 0, len(text))
	var gap byte
	for _, r := range text {
		switch {
		case r > ' ' && r != 0x7F:
			if gap != 0 && len(out) > 0 {
				out = append(out, gap)
			}
			if gap = 0; r < utf8.RuneSelf && !ascii.IsUpper(byte(r)) {
				out = append(out, byte(r))
			} else {
				out = utf8.AppendRune(out, unicode.ToLower(r))
			}
		case r == '\n' || r == '\r':
			gap = '\n'
		case gap == 0 && (r == ' ' || r == '\t' || r == '\v' || r == '\f'):
			gap = ' '
		}
	}
	return string(out)
}
