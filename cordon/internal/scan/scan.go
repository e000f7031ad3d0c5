// Package scan finds personal data in text. Each finder makes one pass, stops
// only at a cheap trigger, and looks a bounded distance either side of it, so
// time is linear in the text.
package scan

import (
	"cmp"
	"slices"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// Kind says what a value is. It is the first part of the value's placeholder.
type Kind string

// The kinds of personal data.
const (
	Email      Kind = "EMAIL"
	Phone      Kind = "PHONE"
	SSN        Kind = "SSN"
	NationalID Kind = "NATIONAL_ID"
	IP         Kind = "IP"
	MAC        Kind = "MAC"
	Address    Kind = "ADDRESS"
	Person     Kind = "PERSON"
	Card       Kind = "CARD"
	IBAN       Kind = "IBAN"
	Account    Kind = "ACCOUNT"
	Record     Kind = "MRN"
	Date       Kind = "DATE"
)

// Span is the place of one value, in bytes.
type Span struct {
	Start, End int
	Kind       Kind
}

// masked stands in for the bytes of a value that an earlier finder took.
const masked = 0x1a

// scanner is one text being searched.
type scanner struct {
	text    string
	lexicon *lexicon.Lexicon
	found   []Span
	code    codeMap
	usages  map[wordKey]*usage
}

// Find returns the spans already taken together with the personal data in the
// rest of the text, in order and without overlap.
func Find(text string, taken []Span) []Span {
	s := &scanner{text: text, lexicon: lexicon.Load(), code: codeMap{source: text}, usages: map[wordKey]*usage{}}
	all := slices.Clone(taken)
	// The surest finders go first, and hide what they find from the others.
	for _, find := range []func(){s.findEmails, s.findCells, s.findIdentifiers, s.findAddresses, s.findNames} {
		s.text = mask(s.text, taken)
		s.found = nil
		find()
		taken = s.found
		all = append(all, taken...)
	}
	slices.SortFunc(all, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	return all
}

func mask(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	hidden := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			hidden[i] = masked
		}
	}
	return string(hidden)
}

// add records a value, less what an earlier finder took. Values that overlap become one.
func (s *scanner) add(span Span) {
	text := s.text[:span.End]
	for start := span.Start; start < span.End; {
		end := ascii.Skip(text, start, func(c byte) bool { return c != masked })
		if start < end {
			s.merge(Span{start, end, span.Kind})
		}
		start = end + 1
	}
}

func (s *scanner) merge(span Span) {
	for last := len(s.found) - 1; last >= 0 && span.Start < s.found[last].End; last-- {
		span.Start, span.End = min(span.Start, s.found[last].Start), max(span.End, s.found[last].End)
		s.found = s.found[:last]
	}
	s.found = append(s.found, span)
}
