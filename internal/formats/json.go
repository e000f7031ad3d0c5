package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/page"
)

// Indenting deep data multiplies its size, so both are bounded.
const (
	maxDataDepth    = 200
	maxIndentedSize = 4 * page.MaxTextBytes
)

var errDataTooDeep = &page.LimitError{Limit: fmt.Sprintf("%d levels of nested JSON or XML", maxDataDepth)}

// readJSON puts each value on a line of its own, keeping order, repeated names and the spelling
// of numbers. Needless escapes are decoded, or they would carry words past quarantine.
func readJSON(ctx context.Context, text string) (*page.Document, error) {
	var indented strings.Builder
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	decoder := jsontext.NewDecoder(strings.NewReader(text), lenient...)
	encoder := jsontext.NewEncoder(&indented, append(lenient, jsontext.WithIndent("  "))...)
	for count := 0; ; count++ {
		token, err := decoder.ReadToken()
		if err == nil {
			err = encoder.WriteToken(token)
		}
		switch {
		case errors.Is(err, io.EOF):
			return readStructured(indented.String(), "json")
		case err != nil:
			return readMalformed(text, "JSON")
		case decoder.StackDepth() > maxDataDepth:
			return nil, errDataTooDeep
		case indented.Len() > maxIndentedSize:
			return nil, page.ErrTextTooLarge
		case count%4096 == 0 && ctx.Err() != nil:
			return nil, ctx.Err()
		}
	}
}
