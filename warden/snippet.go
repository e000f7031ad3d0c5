package warden

import (
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// snippet is inline code in any scripting language, read by the names that it
// uses and the strings that it holds. That finds what honest code does; it does
// not prove that the rest is harmless.
type snippet struct {
	language string
	text     string
	// names are in lower case, alone and with the name before their dot. Those
	// that are called also appear with a "(" after them.
	names    map[string]bool
	literals []string
	// calls are where the arguments of each called name begin.
	calls []callSite
}

type callSite struct {
	name, qualified string
	arguments       int
}

func readSnippet(language, text string) *snippet {
	s := &snippet{language: language, text: text, names: map[string]bool{}}
	qualifier, literalEnd := "", 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case ascii.OneOf(c, "'\"`") && i >= literalEnd:
			var literal string
			literal, literalEnd, _ = literalAt(text, i)
			s.literals = append(s.literals, literal)
			// Only in Python can a quote be trusted to open a string that holds no code.
			if isPython(language) && !ascii.OneOf(ascii.At(text, i-1), "fF") {
				i = max(i, literalEnd-1)
			}
		case c == '#' && isPython(language) && i >= literalEnd:
			i = ascii.Skip(text, i, func(c byte) bool { return c != '\n' })
		case ascii.IsLetter(c) || c == '_':
			end := ascii.Skip(text, i, func(c byte) bool { return ascii.IsAlnum(c) || c == '_' })
			qualifier, i = s.addName(qualifier, i, end), end-1
		}
	}
	return s
}

func (s *snippet) addName(previous string, start, end int) (name string) {
	name = strings.ToLower(s.text[start:end])
	qualified := "." + name // a plain function
	if ascii.OneOf(ascii.At(s.text, start-1), ".:>") {
		qualified = previous + "." + name
	}
	s.names[name], s.names[qualified] = true, true
	next := ascii.Skip(s.text, end, ascii.IsBlank)
	// Perl and Ruby call without brackets.
	bare := next > end && oneOf("perl|ruby|osascript", s.language) && (ascii.OneOf(ascii.At(s.text, next), `"'$@<`) || ascii.IsLetter(ascii.At(s.text, next)))
	if ascii.At(s.text, next) == '(' || bare {
		s.names[name+"("], s.names[qualified+"("] = true, true
		s.calls = append(s.calls, callSite{name + "(", qualified + "(", next})
	}
	return name
}

// literalAt returns the string whose opening quote is at start, and the index after it.
func literalAt(text string, start int) (literal string, end int, found bool) {
	quote := ascii.At(text, start)
	if !ascii.OneOf(quote, "'\"`") {
		return "", start, false
	}
	if triple := strings.Repeat(string(quote), 3); strings.HasPrefix(text[start:], triple) {
		if literal, _, closed := strings.Cut(text[start+3:], triple); closed {
			return literal, start + len(literal) + 6, true
		}
	}
	if end = stringEnd(text, start, true); end == start+1 {
		return "", start, false
	}
	return shell.Escapes(text[start+1 : end-1]), end, true
}

// maxListed is how many strings of one call are read.
const maxListed = 64

// literalArguments returns a call's first argument if it is a string or a list of strings.
func (s *snippet) literalArguments(site callSite) (literals []string, complete bool) {
	at := site.arguments
	for range maxListed {
		at = ascii.Skip(s.text, at, func(c byte) bool { return ascii.OneOf(c, "([], \n") })
		literal, end, found := literalAt(s.text, at)
		if !found {
			break
		}
		literals, at = append(literals, literal), end
	}
	// What follows must end the call or be an option such as shell=True, and not add to the command.
	afterName := ascii.Skip(s.text, at, func(c byte) bool { return ascii.IsLetter(c) || c == '_' })
	ends := at == len(s.text) || ascii.OneOf(s.text[at], ");{}") || afterName > at && ascii.At(s.text, afterName) == '='
	return literals, len(literals) > 0 && ends && !strings.Contains(strings.Join(literals, ""), "{")
}

// mentions reports whether the code holds any of the texts, which are separated by "|".
func (s *snippet) mentions(texts string) bool {
	for text := range strings.SplitSeq(texts, "|") {
		if strings.Contains(s.text, text) {
			return true
		}
	}
	return false
}
