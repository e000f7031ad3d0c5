// Package css reads CSS syntax: rules, declarations, conditions, lengths and
// colours. It tells a value that a browser drops from one that it cannot read,
// because mistaking either for the other would let a page hide text.
package css

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/css"
)

// maxDepth bounds the nesting of brackets and of rules.
const maxDepth = 32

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
	TooDeep   // brackets nested past maxDepth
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
	var parts [][]Value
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

// scanner yields tokens as slices of the source text.
type scanner struct {
	lexer  *lex.Lexer
	text   string
	offset int
}

func newScanner(text string) *scanner {
	return &scanner{lexer: lex.NewLexer(parse.NewInputString(text)), text: text}
}

func (s *scanner) next() (lex.TokenType, string) {
	kind, data := s.lexer.Next()
	start := s.offset
	s.offset += len(data)
	return kind, s.text[start:s.offset]
}

// Parse reads a list of values.
func Parse(text string) []Value {
	return newScanner(text).values(lex.ErrorToken, 0)
}

func (s *scanner) values(end lex.TokenType, depth int) []Value {
	var values []Value
	spaced := false
	for {
		kind, raw := s.next()
		switch kind {
		case end, lex.ErrorToken:
			return values
		case lex.WhitespaceToken:
			spaced = true
		case lex.CommentToken:
		default:
			value := s.value(kind, raw, depth)
			value.Spaced, value.Raw, spaced = spaced, raw, false
			values = append(values, value)
		}
	}
}

func (s *scanner) value(kind lex.TokenType, raw string, depth int) Value {
	if end, opens := closerOf(kind); opens {
		switch {
		case depth >= maxDepth:
			s.skipTo(end)
			return Value{Kind: TooDeep}
		case kind == lex.FunctionToken:
			return Value{Kind: Function, Text: Lower(unescape(raw[:len(raw)-1])), Args: s.values(end, depth+1)}
		}
		return Value{Kind: Brackets, Text: raw, Args: s.values(end, depth+1)}
	}
	switch kind {
	case lex.IdentToken, lex.CustomPropertyNameToken:
		return Value{Kind: Ident, Text: unescape(raw)}
	case lex.HashToken:
		return Value{Kind: Hash, Text: unescape(raw[1:])}
	case lex.StringToken:
		return Value{Kind: String, Text: unquote(raw)}
	case lex.URLToken:
		_, address, _ := strings.Cut(strings.TrimSuffix(raw, ")"), "(")
		return Value{Kind: URL, Text: unquote(strings.TrimSpace(address))}
	case lex.NumberToken, lex.PercentageToken, lex.DimensionToken:
		return numeric(kind, raw)
	case lex.BadStringToken, lex.BadURLToken, lex.RightBraceToken, lex.RightBracketToken, lex.RightParenthesisToken:
		return Value{Kind: Malformed}
	}
	return Value{Kind: Delim, Text: raw}
}

func numeric(kind lex.TokenType, raw string) Value {
	digits := parse.Number([]byte(raw))
	// A number out of range parses to an infinity, which the clamp makes finite.
	number, _ := strconv.ParseFloat(raw[:digits], 64)
	value := Value{Kind: Number, Number: clampHuge(number)}
	switch kind {
	case lex.PercentageToken:
		value.Kind = Percentage
	case lex.DimensionToken:
		value.Kind, value.Text = Dimension, Lower(unescape(raw[digits:]))
	}
	return value
}

func closerOf(kind lex.TokenType) (lex.TokenType, bool) {
	switch kind {
	case lex.FunctionToken, lex.LeftParenthesisToken:
		return lex.RightParenthesisToken, true
	case lex.LeftBracketToken:
		return lex.RightBracketToken, true
	case lex.LeftBraceToken:
		return lex.RightBraceToken, true
	}
	return lex.ErrorToken, false
}

// skipTo passes the token that closes a bracket. It returns the offset at which
// the contents end, and whether they hold braces.
func (s *scanner) skipTo(end lex.TokenType) (offset int, braces bool) {
	open := append(make([]lex.TokenType, 0, 8), end)
	for len(open) > 0 {
		offset = s.offset
		kind, _ := s.next()
		if closer, opens := closerOf(kind); opens {
			open = append(open, closer)
			braces = braces || kind == lex.LeftBraceToken
		} else if kind == open[len(open)-1] {
			open = open[:len(open)-1]
		} else if kind == lex.ErrorToken {
			break
		}
	}
	return offset, braces
}

func unquote(raw string) string {
	if raw != "" && (raw[0] == '"' || raw[0] == '\'') {
		raw = strings.TrimSuffix(raw[1:], raw[:1])
	}
	return unescape(raw)
}

func unescape(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw
	}
	var text strings.Builder
	for {
		before, after, found := strings.Cut(raw, `\`)
		text.WriteString(before)
		if !found || after == "" {
			return text.String()
		}
		raw = writeEscape(&text, after)
	}
}

// writeEscape decodes the escape that text starts with and returns the rest.
func writeEscape(out *strings.Builder, text string) string {
	head := text[:min(len(text), 6)]
	digits := len(head) - len(strings.TrimLeft(head, hexDigits))
	code, err := strconv.ParseInt(text[:digits], 16, 32)
	if err != nil {
		if text[0] != '\n' {
			out.WriteByte(text[0])
		}
		return text[1:]
	}
	if code == 0 {
		code = utf8.RuneError
	}
	out.WriteRune(rune(code))
	if text = text[digits:]; text != "" && parse.IsWhitespace(text[0]) {
		return text[1:]
	}
	return text
}

const hexDigits = "0123456789abcdefABCDEF"
