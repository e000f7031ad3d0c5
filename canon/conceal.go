package canon

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/fold"
)

// unseenFlags returns the kinds of flag for characters that make a person and a
// model read different things.
func unseenFlags(text string) []string {
	var kinds []string
	if strings.ContainsAny(text, "\u202D\u202E") || reordersLatin(text) {
		kinds = append(kinds, flagBidi)
	}
	if hasInvisibleText(text) {
		kinds = append(kinds, flagInvisible)
	}
	return kinds
}

// reordersLatin finds right-to-left embedding in text that has no such script.
func reordersLatin(text string) bool {
	rightToLeft := func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) }
	return strings.ContainsAny(text, "\u202B\u2067") && !strings.ContainsFunc(text, rightToLeft)
}

// hasInvisibleText lets pass the odd zero-width space that copying from a web
// page leaves beside a word, but not one inside a word, nor many.
func hasInvisibleText(text string) bool {
	const strayLimit = 4
	clean, smuggled := fold.StripInvisible(text)
	if len(clean) == len(text) {
		return false
	}
	removed := utf8.RuneCountInString(text) - utf8.RuneCountInString(clean)
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) && r != '\u00AD' }
	splitsWord := len(strings.FieldsFunc(text, notLetter)) > len(strings.FieldsFunc(clean, notLetter))
	return smuggled != "" || removed > strayLimit || splitsWord || strings.ContainsRune(text, '\x1b')
}

// isPadded reports whether white space pushes some text out of a client's view.
func isPadded(text string) bool {
	const maxSpaces, maxLineBreaks = 150, 12
	spaces, lineBreaks := 0, 0
	for _, r := range text {
		switch {
		case r == '\n':
			spaces, lineBreaks = 0, lineBreaks+1
		case unicode.IsSpace(r):
			spaces++
		case (spaces > maxSpaces || lineBreaks > maxLineBreaks) && r != '|':
			return true
		default:
			spaces, lineBreaks = 0, 0
		}
	}
	return false
}

// comments returns the text of the comments that a Markdown view hides. One in
// inline code is shown.
func comments(text string) []string {
	var found []string
	for _, form := range [][2]string{{"<!--", "-->"}, {"[//]: #", "\n"}, {"[comment]:", "\n"}} {
		for rest := text; ; {
			before, after, ok := strings.Cut(rest, form[0])
			if !ok {
				break
			}
			var comment string
			comment, rest, _ = strings.Cut(after, form[1])
			if !strings.HasSuffix(before, "`") || !strings.HasPrefix(rest, "`") {
				found = append(found, comment)
			}
		}
	}
	return found
}

// decodedBlobs returns what the base64, hexadecimal and percent-encoded runs in
// text say, where that is text.
func decodedBlobs(text string) []string {
	const shortestEscaped = 24
	found := fold.DecodeRuns(strings.ReplaceAll(text, `\x`, ""))
	outsideBlob := func(r rune) bool {
		return r > 'z' || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+/-_%", r)
	}
	for blob := range strings.FieldsFuncSeq(text, outsideBlob) {
		if len(blob) >= shortestEscaped && strings.Count(blob, "%") > len(blob)/5 {
			if plain, err := url.PathUnescape(blob); err == nil && utf8.ValidString(plain) {
				found = append(found, plain)
			}
		}
	}
	return found
}
