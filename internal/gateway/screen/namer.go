package screen

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// namer knows what each string of a JSON value is called, with one level for each open object or array.
type namer []level

type level struct {
	name string // of the current member, or of the array
	// announced is the name that an earlier string gave: {"name": "TOKEN", "value": …} or ["--token", …].
	announced string
	renamed   int // how many members' names have been replaced
}

func (n *namer) follow(depth int) {
	if depth <= len(*n) {
		*n = (*n)[:depth]
		return
	}
	var opened level
	if depth > 1 {
		opened.name = (*n)[depth-2].name
	}
	*n = append(*n, opened)
}

// nameOf takes the string that decoder has just read.
func (n namer) nameOf(text string, decoder *jsontext.Decoder) string {
	if len(n) == 0 {
		return ""
	}
	l := &n[len(n)-1]
	kind, count := decoder.StackIndex(len(n))
	name := l.name
	switch {
	case kind == '[' && strings.HasPrefix(text, "--") && !strings.Contains(text, "="):
		l.announced = text
		return ""
	case kind == '{' && count%2 == 1:
		l.name = text
		return ""
	case l.announced != "" && (kind == '[' || endsWith(name, "value")):
		name, l.announced = l.announced, ""
	case kind == '{' && (endsWith(name, "name") || endsWith(name, "key")):
		l.announced = text
	}
	return name
}

// keptDistinct numbers the replaced names of an object's members, since two may become the same marker.
func (n namer) keptDistinct(replacement string, decoder *jsontext.Decoder) string {
	if kind, count := decoder.StackIndex(len(n)); kind != '{' || count%2 == 0 {
		return replacement
	}
	l := &n[len(n)-1]
	if l.renamed++; l.renamed == 1 {
		return replacement
	}
	return fmt.Sprintf("%s (%d)", replacement, l.renamed)
}

func endsWith(name, word string) bool {
	return strings.EqualFold(name[max(0, len(name)-len(word)):], word)
}
