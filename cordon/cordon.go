// Package cordon replaces personal data and credentials in text with
// placeholders such as [EMAIL_1], and puts the values back. All other bytes
// stay as they are.
package cordon

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/cordon/internal/scan"
	"picket/internal/ascii"
	"picket/internal/secrets"
)

// MaxBytes is the size of the largest text.
const MaxBytes = 16 << 20

// ErrTooLarge refuses a text over MaxBytes.
var ErrTooLarge = fmt.Errorf("the text is over the limit of %d MiB; redact it in parts", MaxBytes>>20)

// Span is the place of one value, in bytes. Its Kind begins the value's placeholder.
type Span = scan.Span

// Result is a redacted text.
type Result struct {
	Redacted string `json:"redacted"`
	// Tally counts the replacements of each kind, and Count all of them.
	Tally map[string]int `json:"tally"`
	Count int            `json:"count"`
}

// Redact replaces the values of the given sets. To restore them later, use a Mapping.
func Redact(text string, sets Sets) (Result, error) {
	return new(Mapping).Redact(text, sets)
}

// Find returns the places that Redact would replace, in order and without overlap.
func Find(text string, sets Sets) ([]Span, error) {
	if err := check(text); err != nil {
		return nil, err
	}
	var known repeats
	spans := detect(text, sets)
	known.learn(text, spans)
	return known.addTo(spans, text), nil
}

func check(text string) error {
	if len(text) > MaxBytes {
		return ErrTooLarge
	}
	if !utf8.ValidString(text) {
		return errors.New("the text is not UTF-8, so values in it could be missed; convert it first")
	}
	return nil
}

// detect finds the values that show themselves by their form or their context.
func detect(text string, sets Sets) []Span {
	text = blankColours(text)
	var spans []Span
	if sets.has(Secrets) {
		for _, secret := range secrets.Find(text) {
			spans = append(spans, Span{Start: secret.Start, End: secret.End, Kind: scan.Kind(secret.Kind)})
		}
	}
	// Every kind is found, so that a card that may stay is not taken for a phone.
	return slices.DeleteFunc(scan.Find(text, spans), func(span Span) bool { return !sets.has(setOf(span.Kind)) })
}

// blankColours turns a terminal's colour codes into spaces. Each ends in a
// letter, which would otherwise hide the value that it colours.
func blankColours(text string) string {
	const opening = "\x1b["
	if !strings.Contains(text, opening) {
		return text
	}
	pieces := strings.Split(text, opening)
	for i, piece := range pieces[1:] {
		code := ascii.Skip(piece, 0, func(c byte) bool { return ascii.IsDigit(c) || c == ';' })
		if ascii.IsLetter(ascii.At(piece, code)) {
			pieces[i+1] = strings.Repeat(" ", code+1) + piece[code+1:]
		}
	}
	return strings.Join(pieces, strings.Repeat(" ", len(opening)))
}
