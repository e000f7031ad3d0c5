package cordon

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Restore puts the values back. Placeholders that the mapping lacks stay.
func (m *Mapping) Restore(text string) string { return m.RestoreField(Field{Text: text}).Text }

// RestoreField is Restore for a field. It settles the field, so that redacting it gives the same text again.
func (m *Mapping) RestoreField(field Field) Field {
	field.Text, field.Spans = m.restore(field.Text, func(value string) string { return value })
	field.Settled = true
	return field
}

// RestoreInJSON is Restore for JSON, or a piece of it, whose strings hold the placeholders.
func (m *Mapping) RestoreInJSON(text string) string {
	restored, _ := m.restore(text, escapeJSON)
	return restored
}

func (m *Mapping) restore(text string, encode func(string) string) (restored string, values []Span) {
	var out strings.Builder
	done := 0
	for start, end := range placeholdersIn(text) {
		placeholder := text[start:end]
		if value, known := m.values[placeholder]; known && value != placeholder {
			out.WriteString(text[done:start])
			span := Span{Start: out.Len(), Kind: kindOf(strings.Clone(placeholder))}
			out.WriteString(encode(value))
			span.End, done = out.Len(), end
			values = append(values, span)
		}
	}
	if done == 0 {
		return text, nil
	}
	out.WriteString(text[done:])
	return out.String(), values
}

func escapeJSON(value string) string {
	if !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return value
	}
	quoted, _ := jsontext.AppendQuote(nil, value) // Values are valid UTF-8.
	return string(quoted[1 : len(quoted)-1])
}
