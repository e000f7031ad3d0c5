package markup

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// unknown stands for a neighbour that may be markup.
const unknown = '*'

// writeEscaped writes page text with a backslash before each character that
// Markdown would act on where it stands, and before no other.
func (w *inlineWriter) writeEscaped(text string, spaceFollows bool) {
	blockSign := -1
	if w.atLineStart && w.place == inParagraph {
		blockSign = blockSignIn(text)
	}
	edges := surroundings{before: ' ', after: unknown}
	if last, size := utf8.DecodeLastRune(w.bytes); isWordRune(last) {
		edges.before = last
	} else if size > 0 && last > ' ' {
		edges.before = unknown
	}
	if spaceFollows && w.open.Style == 0 && w.open.Href == "" {
		edges.after = ' '
	}
	written := 0
	for i := range len(text) {
		if i == blockSign || mayBeMarkup(text[i]) && w.isMarkup(text, i, edges) {
			w.write(text[written:i])
			w.write(`\`)
			written = i
		}
	}
	w.write(text[written:])
}

func mayBeMarkup(c byte) bool {
	switch c {
	case '\\', '`', '*', '_', '~', '[', ']', '<', '&', '|', '#':
		return true
	}
	return false
}

// surroundings are the characters before and after a piece of text.
type surroundings struct {
	before, after rune
}

// around returns the characters before and after text[i:j].
func (s surroundings) around(text string, i, j int) (before, after rune) {
	before, after = s.before, s.after
	if i > 0 {
		before, _ = utf8.DecodeLastRuneInString(text[:i])
	}
	if j < len(text) {
		after, _ = utf8.DecodeRuneInString(text[j:])
	}
	return before, after
}

func (w *inlineWriter) isMarkup(text string, i int, edges surroundings) bool {
	before, after := edges.around(text, i, i+1)
	isLast := i == len(text)-1
	switch text[i] {
	case '\\':
		return isLast || after < utf8.RuneSelf && after != ' ' && !isWordRune(after)
	case '*':
		return before != ' ' || after != ' '
	case '_':
		return isEmphasisUnderscore(text, i, edges)
	case '~':
		onlyOpens := (before == ' ' || before == '(') && isWordRune(after)
		return !onlyOpens && (before != ' ' || after != ' ')
	case '[':
		return w.bracketsMatter || w.open.Href != "" || before == '!' || i == 0 && before == unknown
	case ']':
		return w.bracketsMatter || w.open.Href != ""
	case '<':
		return after != ' ' && (isLast || !unicode.IsDigit(after) && after != '=' || isInAddress(text[i:]))
	case '&':
		return isEntity(text[i+1:])
	case '|':
		return w.place == inCell
	case '#':
		return w.place == inHeading && before == ' ' && (isLast || after == '#')
	}
	return true
}

// isEmphasisUnderscore reports whether an underscore could open emphasis. One
// that follows a letter cannot, and nothing can close what is never opened.
func isEmphasisUnderscore(text string, i int, edges surroundings) bool {
	const longestLook = 4
	start := i
	for start > 0 && i-start < longestLook && text[start-1] == '_' {
		start--
	}
	before, after := edges.around(text, start, i+1)
	return !isWordRune(before) && (before != ' ' || after != ' ' || start < i)
}

// isInAddress reports whether the word that text starts with could be a mail address.
func isInAddress(text string) bool {
	end := strings.IndexAny(text[1:], " <@")
	return end < 0 || text[1+end] == '@'
}

// isEntity reports whether text, which follows an ampersand, completes a character reference.
func isEntity(text string) bool {
	const longestName = 32
	text = strings.TrimPrefix(text[:min(len(text), longestName+2)], "#")
	end := strings.IndexFunc(text, func(r rune) bool { return !isWordRune(r) })
	return end > 0 && text[end] == ';'
}

// blockSignIn returns the offset of the character that would make a line that
// starts with text anything but a paragraph's, or -1.
func blockSignIn(text string) int {
	switch text[0] {
	case '>', '|', '*', '_', '~':
		return 0
	case '#':
		if endsWord(strings.TrimLeft(text, "#")) {
			return 0
		}
	case '+', '-', '=', ':':
		if endsWord(text[1:]) || strings.Trim(text, "-=:| ") == "" {
			return 0
		}
	case '[':
		if len(text) > 2 && text[2] == ']' && strings.IndexByte(" xX", text[1]) >= 0 {
			return 0
		}
	}
	rest := strings.TrimLeft(text, "0123456789")
	if len(rest) < len(text) && rest != "" && (rest[0] == '.' || rest[0] == ')') && endsWord(rest[1:]) {
		return len(text) - len(rest)
	}
	return -1
}

func endsWord(rest string) bool { return rest == "" || rest[0] == ' ' }

// writeAddress writes a link's target so that nothing in it ends the link.
func (w *inlineWriter) writeAddress(address string) {
	keepsParentheses := hasSimpleParentheses(address)
	written := 0
	for i := range len(address) {
		c := address[i]
		switch {
		case c == '&' && isEntity(address[i+1:]):
			w.write(address[written:i] + `\`)
			written = i
		case breaksAddress(c) || (c == '(' || c == ')') && !keepsParentheses:
			w.write(address[written:i] + fmt.Sprintf("%%%02X", c))
			written = i + 1
		}
	}
	w.write(address[written:])
}

func breaksAddress(c byte) bool {
	switch c {
	case '<', '>', '\\', '`', '|', '"', '[', ']':
		return true
	}
	return c <= ' ' || c == unicode.MaxASCII
}

// hasSimpleParentheses reports whether parentheses pair up without nesting, as
// every Markdown parser allows.
func hasSimpleParentheses(address string) bool {
	open := false
	for i := range len(address) {
		if c := address[i]; c == '(' || c == ')' {
			if open == (c == '(') {
				return false
			}
			open = !open
		}
	}
	return !open
}
