package keeper

import (
	"errors"
	"fmt"
)

// Value is a secret's text. It cannot be printed or marshalled, even as an
// unexported field of something else: only Reveal gives it out.
type Value struct {
	// A function is the one thing that reflection cannot look into.
	reveal func() string
}

// NewValue wraps a secret's text.
func NewValue(text string) Value {
	return Value{func() string { return text }}
}

// Reveal returns the text. Call it at the last moment, where the text is used.
func (v Value) Reveal() string {
	if v.reveal == nil {
		return ""
	}
	return v.reveal()
}

// Format prints a placeholder for every verb.
func (Value) Format(state fmt.State, _ rune) { fmt.Fprint(state, "[secret]") }

// MarshalText refuses, for JSON and for structured logs too.
func (Value) MarshalText() ([]byte, error) { return nil, errors.New("a secret cannot be marshalled") }
