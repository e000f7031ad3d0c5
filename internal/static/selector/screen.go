package selector

import (
	"strings"

	"picket/internal/static/dom"
)

// MayMatch is a quick test on the text of a selector list. It is false only if
// each selector needs a class or id that the document lacks.
func MayMatch(list string, doc *dom.Document) bool {
	if strings.ContainsAny(list, `\/`) || doc.Quirks {
		return true
	}
	depth, possible := 0, true
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '"' || c == '\'':
			i += 1 + strings.IndexByte(list[i+1:], c)
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth > 0:
		case c == ',' && possible:
			return true
		case c == ',':
			possible = true
		case possible && (c == '.' || c == '#'):
			possible = doc.Names[leadingName(list[i+1:])]
		}
	}
	return possible
}

func leadingName(text string) string {
	for i := range len(text) {
		c := text[i]
		if letter := c | 0x20; c < 0x80 && c != '-' && c != '_' && (c < '0' || c > '9') && (letter < 'a' || letter > 'z') {
			return text[:i]
		}
	}
	return text
}
