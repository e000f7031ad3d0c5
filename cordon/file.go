package cordon

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const mappingVersion = 1

// mappingFile is a Mapping as it is stored.
type mappingFile struct {
	Version int               `json:"cordon_mapping"`
	Values  map[string]string `json:"values"`
}

// Encode returns the mapping in its stored form, which holds every value in the clear.
func (m *Mapping) Encode() ([]byte, error) {
	data, err := json.Marshal(mappingFile{mappingVersion, m.values}, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// ParseMapping reads what Encode wrote. Its errors repeat none of the data.
func ParseMapping(data []byte) (*Mapping, error) {
	var header struct {
		Version int `json:"cordon_mapping"`
	}
	if json.Unmarshal(data, &header) == nil && header.Version > mappingVersion {
		return nil, fmt.Errorf("the mapping has version %d and this release reads up to %d; upgrade Picket", header.Version, mappingVersion)
	}
	var file mappingFile
	if json.Unmarshal(data, &file, json.RejectUnknownMembers(true)) != nil || file.Version != mappingVersion || file.Values == nil {
		return nil, errors.New("not a mapping that `picket cordon redact --map` wrote, or it is damaged")
	}
	m := new(Mapping)
	for _, placeholder := range slices.Sorted(maps.Keys(file.Values)) {
		value := file.Values[placeholder]
		if !isPlaceholder(placeholder) {
			return nil, errors.New("the mapping has a key that is not a placeholder such as [EMAIL_1]")
		}
		if value == "" {
			return nil, fmt.Errorf("the mapping has no value for %s", placeholder)
		}
		m.put(placeholder, value)
		if !isPlaceholder(value) {
			m.known.learnValue(value, kindOf(placeholder))
		}
	}
	return m, nil
}
