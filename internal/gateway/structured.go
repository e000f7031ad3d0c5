package gateway

import (
	"regexp"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/frame"
)

// noteMember is added to structured content that has markers. Some clients show their model nothing else.
const noteMember = "picket_note"

// withNote puts the note first in an object, in place of any that the server wrote.
func withNote(structured jsontext.Value, note string) jsontext.Value {
	var content struct {
		Note any            `json:"picket_note"`
		Rest jsontext.Value `json:",embed"`
	}
	if structured.Kind() != '{' || json.Unmarshal(structured, &content, frame.Lenient) != nil {
		return structured
	}
	content.Note = note
	noted, err := json.Marshal(content, frame.Lenient)
	if err != nil {
		return structured
	}
	return noted
}

// allowingMarkers returns an output schema that takes what the server's does, or any
// object with a note: a marker fits no pattern, format or list of values.
func allowingMarkers(schema jsontext.Value) (jsontext.Value, error) {
	// The server's schema moves down, and its references to itself with it.
	schema = selfReference().ReplaceAll(schema, []byte("${1}/anyOf/0${2}"))
	var own map[string]jsontext.Value
	if err := json.Unmarshal(schema, &own); err != nil {
		return nil, err
	}
	root := map[string]any{}
	if own["type"] != nil {
		root["type"] = own["type"]
	}
	for _, key := range []string{"$schema", "$id"} {
		if own[key] != nil {
			root[key] = own[key]
			delete(own, key)
		}
	}
	noted := map[string]any{"properties": map[string]any{noteMember: map[string]string{"type": "string"}}, "required": []string{noteMember}}
	root["anyOf"] = []any{own, noted}
	return json.Marshal(root, json.Deterministic(true))
}

var selfReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`("\$ref"\s*:\s*"#)([/"])`) })
