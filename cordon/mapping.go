package cordon

import (
	"maps"
	"strconv"
	"strings"

	"picket/cordon/internal/scan"
)

// Mapping ties placeholders to their values. Texts that are redacted with one
// Mapping share placeholders, and a value found in one is removed from the next.
// The zero value is empty and ready. Only Restore may be called concurrently.
type Mapping struct {
	values       map[string]string // by placeholder; one that a text already held stands for itself
	placeholders map[string]string // by value
	lastNumber   map[scan.Kind]int
	known        repeats
}

// String keeps the values out of logs, whether a Mapping or its address is printed.
func (Mapping) String() string { return "cordon.Mapping" }

// Clone returns a Mapping that starts from this one and grows apart from it.
func (m *Mapping) Clone() *Mapping {
	return &Mapping{maps.Clone(m.values), maps.Clone(m.placeholders), maps.Clone(m.lastNumber), m.known.clone()}
}

// Size returns roughly how many bytes of memory the mapping holds.
func (m *Mapping) Size() int {
	const overhead = 256
	size := 8*filterWords + overhead
	for _, value := range m.values {
		size += 2*len(value) + overhead
	}
	return size
}

// Redact replaces the values of the given sets, and remembers them.
func (m *Mapping) Redact(text string, sets Sets) (Result, error) {
	results, err := m.RedactFields([]Field{{Text: text}}, sets)
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// RedactFields redacts the texts of one document. A value found in any of them
// is removed from all. Numbers follow the order of the fields, so a document
// that grows at its end keeps its placeholders.
func (m *Mapping) RedactFields(fields []Field, sets Sets) ([]Result, error) {
	for _, field := range fields {
		if err := check(field.Text); err != nil {
			return nil, err
		}
	}
	spans := make([][]Span, len(fields))
	knownAfter := make([]int, len(fields))
	for i, field := range fields {
		found := field.detect(sets)
		m.known.learn(field.Text, found)
		spans[i] = m.setAsideLookalikes(field.Text, m.known.addTo(found, field.Text))
		for _, span := range spans[i] {
			m.placeholder(field.Text, span)
		}
		knownAfter[i] = len(m.known.values)
	}
	results := make([]Result, len(fields))
	for i, field := range fields {
		if knownAfter[i] < len(m.known.values) {
			spans[i] = m.known.addTo(spans[i], field.Text)
		}
		results[i] = m.replace(field.Text, spans[i])
	}
	return results, nil
}

// setAsideLookalikes deals with what reads as a placeholder in text already. Its
// number is never given out; if it has been, it is replaced like any value.
func (m *Mapping) setAsideLookalikes(text string, spans []Span) []Span {
	return fillGaps(spans, len(text), func(all []Span, gapStart, gapEnd int) []Span {
		for start, end := range placeholdersIn(text[gapStart:gapEnd]) {
			span := Span{Start: gapStart + start, End: gapStart + end}
			lookalike := text[span.Start:span.End]
			if value, taken := m.values[lookalike]; !taken {
				m.put(lookalike, lookalike)
			} else if value != lookalike {
				span.Kind = kindOf(lookalike)
				all = append(all, span)
			}
		}
		return all
	})
}

func (m *Mapping) put(placeholder, value string) {
	if m.values == nil {
		m.values, m.placeholders, m.lastNumber = map[string]string{}, map[string]string{}, map[scan.Kind]int{}
	}
	placeholder, value = strings.Clone(placeholder), strings.Clone(value)
	m.values[placeholder], m.placeholders[value] = value, placeholder
}

// placeholder returns the one that stands for the span's value, which it makes if need be.
func (m *Mapping) placeholder(text string, span Span) string {
	value := text[span.Start:span.End]
	if placeholder, known := m.placeholders[value]; known {
		return placeholder
	}
	for number := m.lastNumber[span.Kind] + 1; ; number++ {
		placeholder := "[" + string(span.Kind) + "_" + strconv.Itoa(number) + "]"
		if _, taken := m.values[placeholder]; !taken {
			m.put(placeholder, value)
			m.lastNumber[span.Kind] = number
			return placeholder
		}
	}
}

func (m *Mapping) replace(text string, spans []Span) Result {
	result := Result{Redacted: text, Tally: map[string]int{}, Count: len(spans)}
	if len(spans) == 0 {
		return result
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, span := range spans {
		placeholder := m.placeholder(text, span)
		out.WriteString(text[done:span.Start])
		out.WriteString(placeholder)
		result.Tally[string(kindOf(placeholder))]++
		done = span.End
	}
	out.WriteString(text[done:])
	result.Redacted = out.String()
	return result
}
