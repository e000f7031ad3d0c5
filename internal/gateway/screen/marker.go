package screen

import (
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"picket/keeper"
	"picket/quarantine"
)

func hasMarker(text string) bool {
	return strings.Contains(text, keeper.MarkerPrefix) || quarantine.HasMarker(text)
}

// CarriesMarker reports whether any string in value holds a marker, in plain or
// in base64, which is how some tools take a file.
func CarriesMarker(value jsontext.Value) (bool, error) {
	found := false
	_, err := replaceStrings(value, func(_, text string) string {
		decoded, _ := base64.StdEncoding.DecodeString(text)
		found = found || hasMarker(text) || hasMarker(string(decoded))
		return text
	})
	return found, err
}
