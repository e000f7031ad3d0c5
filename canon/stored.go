package canon

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// formatVersion is the version of the lock file and of the trust list.
const formatVersion = 1

// decodeStored reads a file of Picket's own, whose first field is its version.
func decodeStored(data []byte, into any) error {
	data = decodeText(data)
	if err := checkJSON(data, 2*maxDepth); err != nil {
		return err
	}
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil || header.Version < 1 {
		return errors.New(`it has no "version"`)
	}
	if header.Version > formatVersion {
		return fmt.Errorf("it has version %d, and this release reads up to %d; upgrade Picket", header.Version, formatVersion)
	}
	return json.Unmarshal(data, into, json.RejectUnknownMembers(true))
}

// encodeStored puts one value on a line, so that git shows small differences.
func encodeStored(value any) ([]byte, error) {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}
