package formats

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// maxIndentedSize bounds JSON and XML, whose size indenting multiplies.
const maxIndentedSize = 4 * page.MaxTextBytes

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
		case decoder.StackDepth() > xmltree.MaxDepth:
			return nil, xmltree.ErrTooDeep
		case indented.Len() > maxIndentedSize:
			return nil, page.ErrTextTooLarge
		case count%4096 == 0 && ctx.Err() != nil:
			return nil, ctx.Err()
		}
	}
}
