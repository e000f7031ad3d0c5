package screen

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/frame"
)

// replaceStrings returns value with each string replaced by what replace makes of
// it. Name is what the JSON calls the string, if anything. A string that does not
// change keeps its bytes, as does all that lies between strings. A number
// that replaceNumber changes, if that is not nil, becomes a string.
func replaceStrings(value jsontext.Value, replace, replaceNumber func(name, text string) string) (jsontext.Value, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), frame.Lenient)
	var replaced jsontext.Value
	var names namer
	copied := 0
	for {
		kind := decoder.PeekKind()
		if kind != '"' && (kind != '0' || replaceNumber == nil) {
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
		unquoted, change := []byte(quoted), replaceNumber
		if kind == '"' {
			unquoted, _ = jsontext.AppendUnquote(nil, quoted) // it mends invalid UTF-8
			change = replace
		}
		text := string(unquoted)
		if screened := change(names.nameOf(text, decoder), text); screened != text {
			end := int(decoder.InputOffset())
			replaced = append(replaced, value[copied:end-len(quoted)]...)
			replaced, _ = jsontext.AppendQuote(replaced, names.keptDistinct(screened, decoder))
			copied = end
		}
	}
	if replaced == nil {
		return value, nil
	}
	return append(replaced, value[copied:]...), nil
}
