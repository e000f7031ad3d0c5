package shell

import "strings"

// Unknown stands in a Value's text for a part that only running the script
// would reveal. It is a private-use character, so it survives being parsed again.
const Unknown = "\uf8ff"

// maxValueLength stops a script from doubling a variable until memory runs out.
const maxValueLength = MaxScriptLength

// Origin is the set of places that a value's content may have come from.
type Origin uint8

// The origins that matter to a verdict.
const (
	// Downloaded content came from the network.
	Downloaded Origin = 1 << iota
	// Secret content came from a file or a store of credentials.
	Secret
	// SecretVariable content came from the environment variable named by Value.Variable.
	SecretVariable
	// Decoded content was unreadable as written.
	Decoded
	// Session content is the output of a shell that takes its orders from elsewhere.
	Session
)

// Value is what is known of an argument, a variable, a stream or a file.
type Value struct {
	Text   string
	Origin Origin
	// Variable names the variable behind a SecretVariable origin, if there is just one.
	Variable string
	// Guessed text came through a variable or a command, so it may be something
	// else at run time. It can show that a command is harmful, never that it is safe.
	Guessed bool
	// Whole is set while the value is all of one known program's output, and nothing else.
	Whole Output
}

// Output is a kind of output whose text is not known, but whose meaning is.
type Output uint8

// The kinds of output.
const (
	// TemporaryPath names a file or folder that the script has just made.
	TemporaryPath Output = iota + 1
	// ShellSetup is the code that a version manager and its like print for eval.
	ShellSetup
)

// Literal returns a value that is written out in full.
func Literal(text string) Value { return Value{Text: text} }

// From reports whether the value may have come from any of the origins.
func (v Value) From(origins Origin) bool { return v.Origin&origins != 0 }

// Complete reports whether no part of the text is Unknown.
func (v Value) Complete() bool { return !strings.Contains(v.Text, Unknown) }

// Certain reports whether the text is just what the program will get.
func (v Value) Certain() bool { return !v.Guessed && v.Complete() }

// WithText returns other text of the same origins.
func (v Value) WithText(text string) Value {
	v.Text = text
	return v
}

// Opaque returns unknown text that was made from all of the values.
func Opaque(values ...Value) Value {
	made := Literal(Unknown)
	for _, v := range values {
		made.Absorb(v)
	}
	return made
}

// Join returns the values one after another, with a separator between them.
func Join(values []Value, separator string) Value {
	if len(values) == 1 {
		return values[0]
	}
	var joined Value
	var text strings.Builder
	for i, v := range values {
		if text.Len() > maxValueLength {
			return Opaque(values...)
		}
		if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(v.Text)
		joined.Absorb(v)
	}
	return joined.WithText(text.String())
}

// Absorb adds the origins of another value, and leaves the text as it is.
func (v *Value) Absorb(other Value) {
	if other.From(SecretVariable) {
		if v.From(SecretVariable) && v.Variable != other.Variable {
			other.Variable = ""
		}
		v.Variable = other.Variable
	}
	v.Origin |= other.Origin
	v.Guessed = v.Guessed || other.Guessed
}

// Fields splits the value at white space.
func (v Value) Fields() []Value {
	var fields []Value
	for field := range strings.FieldsSeq(v.Text) {
		fields = append(fields, v.WithText(field))
	}
	return fields
}

func (v Value) asGuess() Value {
	v.Guessed = true
	return v
}
