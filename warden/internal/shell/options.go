package shell

import "strings"

// Names is a list of words separated by single spaces, such as "-o --output".
type Names string

// Has reports whether word is in the list.
func (n Names) Has(word string) bool {
	for list := string(n); word != ""; {
		at := strings.Index(list, word)
		if at < 0 {
			return false
		}
		end := at + len(word)
		if (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		_, list, _ = strings.Cut(list[at:], " ")
	}
	return false
}

// Option is one option of a command, with its value if it took one.
type Option struct {
	Name  string
	Value Value
}

// Arguments are a command's arguments, sorted as getopt would.
type Arguments struct {
	Options  []Option
	Operands []Value
}

// Parse sorts arguments, given the options that take a value. A long option with
// one dash is recognised only if it takes a value, and is then listed in lower case.
func Parse(args []Value, valued Names) Arguments {
	var parsed Arguments
	for len(args) > 0 {
		switch {
		case args[0].Text == "--":
			parsed.Operands = append(parsed.Operands, args[1:]...)
			return parsed
		case IsOption(args[0].Text):
			args = parsed.takeOption(args, valued)
		default:
			parsed.Operands, args = append(parsed.Operands, args[0]), args[1:]
		}
	}
	return parsed
}

// ParseLeading is Parse for a program whose options end at its first operand.
func ParseLeading(args []Value, valued Names) Arguments {
	var parsed Arguments
	for len(args) > 0 && IsOption(args[0].Text) {
		if args[0].Text == "--" {
			args = args[1:]
			break
		}
		args = parsed.takeOption(args, valued)
	}
	parsed.Operands = args
	return parsed
}

// IsOption reports whether an argument starts with a dash and is not just one.
func IsOption(text string) bool { return len(text) > 1 && text[0] == '-' }

func (a *Arguments) takeOption(args []Value, valued Names) (rest []Value) {
	arg, rest := args[0], args[1:]
	name, attached, hasValue := strings.Cut(arg.Text, "=")
	switch lower := strings.ToLower(name); {
	case len(name) > 2 && valued.Has(lower):
		name = lower
	case !strings.HasPrefix(name, "--"):
		name, attached = a.takeCluster(arg.Text, valued)
		hasValue = attached != ""
	}
	option := Option{Name: name}
	switch {
	case hasValue:
		option.Value = arg.WithText(attached)
	case valued.Has(name) && len(rest) > 0:
		option.Value, rest = rest[0], rest[1:]
	}
	a.Options = append(a.Options, option)
	return rest
}

// maxCluster is more letters than any real cluster of short options has.
const maxCluster = 16

// takeCluster adds the letters of "-abc" but for the last, or the first that takes a value, which it returns.
func (a *Arguments) takeCluster(text string, valued Names) (name, attached string) {
	for i := 1; ; i++ {
		name = "-" + text[i:i+1]
		if i == len(text)-1 || i == maxCluster || valued.Has(name) {
			return name, text[i+1:]
		}
		a.Options = append(a.Options, Option{Name: name})
	}
}

// Has reports whether any of the named options was given.
func (a Arguments) Has(names Names) bool {
	for _, option := range a.Options {
		if names.Has(option.Name) {
			return true
		}
	}
	return false
}

// Values returns the values given to the named options, in order.
func (a Arguments) Values(names Names) []Value {
	var values []Value
	for _, option := range a.Options {
		if names.Has(option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}
