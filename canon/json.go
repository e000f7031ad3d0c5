package canon

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type object = map[string]jsontext.Value

// decodeText follows a byte order mark, and otherwise reads UTF-8.
func decodeText(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // it replaces what is invalid
	return text
}

// checkJSON refuses a repeated name too: two programs could read it differently.
func checkJSON(data []byte, depthLimit int) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true))
	for {
		_, err := decoder.ReadToken()
		if err != nil {
			return syntaxError(data, err)
		}
		if decoder.StackDepth() > depthLimit {
			return errTooDeep
		}
		if decoder.StackDepth() == 0 {
			break
		}
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errors.New("the JSON has more text after its end")
	}
	return nil
}

func syntaxError(data []byte, err error) error {
	offset := int64(len(data))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = min(offset, syntax.ByteOffset)
	}
	line := 1 + bytes.Count(data[:offset], []byte("\n"))
	column := offset - int64(bytes.LastIndexByte(data[:offset], '\n'))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return fmt.Errorf("the JSON repeats a name in one object at line %d, column %d", line, column)
	}
	return fmt.Errorf("the JSON is not valid at line %d, column %d", line, column)
}

// members returns nil for anything but an object.
func members(value jsontext.Value) object {
	var found object
	if json.Unmarshal(value, &found) != nil {
		return nil
	}
	return found
}

// canonical returns the RFC 8785 form of value, except that integers keep all
// their digits. What is not JSON stays as it is, and so equals no valid value.
func canonical(value jsontext.Value) jsontext.Value {
	value = value.Clone()
	_ = value.Canonicalize(jsontext.CanonicalizeRawInts(false))
	return value
}

// encode is for this package's own types, which always have a JSON form.
func encode(value any) jsontext.Value {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	return encoded
}
