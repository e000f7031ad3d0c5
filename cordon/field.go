package cordon

import (
	"strings"
)

// A name says something only about a short text, or about one long word such as a token.
const (
	longestFieldName = 128
	longestNamedText = 512
	longestNamedWord = 16 << 10
)

// Field is a text that may have a name, such as its key in a JSON object.
// The name tells what the text is: "password", "last_name".
type Field struct {
	Name, Text string
	// Settled says that exactly Spans are to be replaced, whatever else is known by now.
	Settled bool
	Spans   []Span
}

// FindByName has find read the text behind its name, and returns the places in
// the text. If the name can say nothing about it, find is not called and named is false.
func (f Field) FindByName(find func(text string) []Span) (spans []Span, named bool) {
	isWord := len(f.Text) <= longestNamedWord && !strings.Contains(f.Text, " ")
	if f.Name == "" || len(f.Name) > longestFieldName || len(f.Text) > longestNamedText && !isWord {
		return nil, false
	}
	quote := quoteAbsentFrom(f.Text)
	lead := `"` + f.Name + `": ` + quote
	for _, span := range find(lead + f.Text + quote) {
		span.Start, span.End = max(span.Start-len(lead), 0), min(span.End-len(lead), len(f.Text))
		if span.Start < span.End {
			spans = append(spans, span)
		}
	}
	return spans, true
}

// quoteAbsentFrom keeps a password with a quote in it from ending early.
func quoteAbsentFrom(text string) string {
	for _, quote := range []string{`"`, `'`} {
		if !strings.Contains(text, quote) {
			return quote
		}
	}
	return "`"
}

func (f Field) detect(sets Sets) []Span {
	if spans, named := f.FindByName(func(text string) []Span { return detect(text, sets) }); named {
		return spans
	}
	return detect(f.Text, sets)
}
