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
	skipped      int
}

// NewMappingAfter returns an empty Mapping that gives out no number up to last.
// It continues a text whose own mapping is lost, without changing what its placeholders mean.
func NewMappingAfter(last int) *Mapping { return &Mapping{skipped: last} }

// String keeps the values out of logs, whether a Mapping or its address is printed.
func (Mapping) String() string { return "cordon.Mapping" }

// Clone returns a Mapping that starts from this one and grows apart from it.
func (m *Mapping) Clone() *Mapping {
	return &Mapping{maps.Clone(m.values), maps.Clone(m.placeholders), maps.Clone(m.lastNumber), m.known.clone(), m.skipped}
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

// RedactFields redacts the texts of one document, and settles each field. A value
// found in any of them is removed from all that were not settled before. Numbers
// follow the order of the fields, so a document that grows at its end keeps them.
func (m *Mapping) RedactFields(fields []Field, sets Sets) ([]Result, error) {
	for i := range fields {
		field := &fields[i]
		if !field.Settled {
			if err := check(field.Text); err != nil {
				return nil, err
			}
			field.Spans = field.detect(sets)
		}
		m.known.learn(field.Text, field.Spans)
	}
	results := make([]Result, len(fields))
	for i := range fields {
		field := &fields[i]
		if !field.Settled {
			field.Spans, field.Settled = m.known.addTo(field.Spans, field.Text), true
		}
		results[i] = m.replace(field.Text, m.setAsideLookalikes(field.Text, field.Spans))
	}
	return results, nil
}

// setAsideLookalikes deals with what reads as a placeholder in text already. Its
// number is never given out; if it has been, it is replaced like any value.
func (m *Mapping) setAsideLookalikes(text string, spans []Span) []Span {
	var clashes []Span
	for gapStart, gapEnd := range gaps(spans, len(text)) {
		for start, end := range placeholdersIn(text[gapStart:gapEnd]) {
			lookalike := text[gapStart+start : gapStart+end]
			if value, taken := m.values[lookalike]; !taken {
				m.put(lookalike, lookalike)
			} else if value != lookalike {
				clashes = append(clashes, Span{Start: gapStart + start, End: gapStart + end, Kind: kindOf(lookalike)})
			}
		}
	}
	return inOrder(spans, clashes)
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
	for number := max(m.lastNumber[span.Kind], m.skipped) + 1; ; number++ {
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
