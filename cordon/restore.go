package cordon

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Restore puts the values back. Placeholders that the mapping lacks stay.
func (m *Mapping) Restore(text string) string {
	return m.restore(text, func(value string) string { return value })
}

// RestoreInJSON is Restore for JSON, or a piece of it, whose strings hold the placeholders.
func (m *Mapping) RestoreInJSON(text string) string { return m.restore(text, escapeJSON) }

func (m *Mapping) restore(text string, encode func(string) string) string {
	var out strings.Builder
	done := 0
	for start, end := range placeholdersIn(text) {
		if value, known := m.values[text[start:end]]; known {
			out.WriteString(text[done:start])
			out.WriteString(encode(value))
			done = end
		}
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

func escapeJSON(value string) string {
	if !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return value
	}
	quoted, _ := jsontext.AppendQuote(nil, value) // Values are valid UTF-8.
	return string(quoted[1 : len(quoted)-1])
}
