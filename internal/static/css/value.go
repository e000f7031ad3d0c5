// Package css reads CSS syntax: rules, declarations, conditions, lengths and
// colours. It tells a value that a browser drops from one that it cannot read,
// because mistaking either for the other would let a page hide text.
package css

import (
	"slices"
	"strings"
)

// Bounds on the nesting of brackets, and on the tokens of one selector or one block of declarations.
const (
	maxDepth  = 32
	maxValues = 200_000
)

// Kind says what a Value is.
type Kind uint8

// The kinds of value.
const (
	Delim Kind = iota
	Ident
	Function
	Brackets
	Hash
	String
	URL
	Number
	Percentage
	Dimension
	Malformed // a broken string or address, or a bracket that closes nothing
	TooDeep   // stands for what is past maxDepth or maxValues
)

// Value is a token, or a function or pair of brackets with its contents.
type Value struct {
	Kind   Kind
	Spaced bool    // white space comes before it
	Text   string  // unescaped; a function's name, a unit, or the opening bracket
	Raw    string  // the token as written
	Number float64 // of a Number, Percentage or Dimension
	Args   []Value
}

// Reading says how well a value was understood. Later constants are worse.
type Reading uint8

// The readings.
const (
	Exact   Reading = iota
	Rough           // close enough to estimate with, not to prove with
	Unknown         // a browser may accept it, to any effect
	Invalid         // a browser drops it
)

// Keyword returns an identifier in lower case, and "" for any other value.
func (v Value) Keyword() string {
	if v.Kind != Ident {
		return ""
	}
	return Lower(v.Text)
}

// IsDelim reports whether v is the given punctuation.
func (v Value) IsDelim(text string) bool { return v.Kind == Delim && v.Text == text }

// Keyword returns the keyword that values consist of, or "".
func Keyword(values []Value) string {
	if len(values) != 1 {
		return ""
	}
	return values[0].Keyword()
}

// Among reports whether name is in a list that is separated by spaces.
func Among(list, name string) bool {
	for rest := list; rest != ""; {
		var word string
		if word, rest, _ = strings.Cut(rest, " "); word == name {
			return true
		}
	}
	return false
}

// Lower folds ASCII letters only, as CSS does: the Kelvin sign is not a "k".
func Lower(text string) string {
	for i := range len(text) {
		if 'A' <= text[i] && text[i] <= 'Z' {
			return strings.Map(lowerLetter, text)
		}
	}
	return text
}

func lowerLetter(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// Split cuts values at each occurrence of a punctuation mark.
func Split(values []Value, delim string) [][]Value {
	parts := make([][]Value, 0, 4)
	start := 0
	for i := range values {
		if values[i].IsDelim(delim) {
			parts = append(parts, values[start:i])
			start = i + 1
		}
	}
	return append(parts, values[start:])
}

// Contains reports whether any value, at any depth, satisfies test.
func Contains(values []Value, test func(Value) bool) bool {
	return slices.ContainsFunc(values, func(v Value) bool { return test(v) || Contains(v.Args, test) })
}

// Unread is the reading of values that fit no grammar known here. Functions are
// added to CSS all the time, so a value that has one may still be valid.
func Unread(values ...Value) Reading {
	for _, v := range values {
		if v.Kind == Function && !IsForeign(v.Text) || v.Kind == TooDeep {
			return Unknown
		}
	}
	return Invalid
}
