package screen

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/frame"
)

// replaceStrings returns value with each string replaced by what replace makes of
// it. Name is that of the member whose value the string is, if any. A string that
// does not change keeps its bytes, as does all that lies between strings.
func replaceStrings(value jsontext.Value, replace func(name, text string) string) (jsontext.Value, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), frame.Lenient)
	var replaced jsontext.Value
	name, copied := "", 0
	for {
		if decoder.PeekKind() != '"' {
			name = ""
			if _, err := decoder.ReadToken(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			continue
		}
		quoted, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		unquoted, _ := jsontext.AppendUnquote(nil, quoted) // it mends invalid UTF-8
		text := string(unquoted)
		if screened := replace(name, text); screened != text {
			end := int(decoder.InputOffset())
			replaced = append(replaced, value[copied:end-len(quoted)]...)
			replaced, _ = jsontext.AppendQuote(replaced, screened)
			copied = end
		}
		name = ""
		if kind, count := decoder.StackIndex(decoder.StackDepth()); kind == '{' && count%2 == 1 {
			name = text
		}
	}
	if replaced == nil {
		return value, nil
	}
	return append(replaced, value[copied:]...), nil
}
