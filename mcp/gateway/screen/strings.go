package screen

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/frame"
)

// replaceStrings returns value with each string replaced by what replace makes of
// it. Name is what the JSON calls the string, if anything. A string that does not
// change keeps its bytes, as does all that lies between strings.
func replaceStrings(value jsontext.Value, replace func(name, text string) string) (jsontext.Value, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), frame.Lenient)
	var replaced jsontext.Value
	var names namer
	copied := 0
	for {
		if decoder.PeekKind() != '"' {
			if _, err := decoder.ReadToken(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			names.follow(decoder.StackDepth())
			continue
		}
		quoted, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		unquoted, _ := jsontext.AppendUnquote(nil, quoted) // it mends invalid UTF-8
		text := string(unquoted)
		if screened := replace(names.nameOf(text, decoder), text); screened != text {
			end := int(decoder.InputOffset())
			replaced = append(replaced, value[copied:end-len(quoted)]...)
			replaced, _ = jsontext.AppendQuote(replaced, screened)
			copied = end
		}
	}
	if replaced == nil {
		return value, nil
	}
	return append(replaced, value[copied:]...), nil
}

// namer knows what each string of a JSON value is called, with one level for each open object or array.
type namer []level

type level struct {
	name string // of the current member, or of the array
	// announced is the name that an earlier string gave: {"name": "TOKEN", "value": …} or ["--token", …].
	announced string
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

func endsWith(name, word string) bool {
	return strings.EqualFold(name[max(0, len(name)-len(word)):], word)
}
