package css

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/css"
)

// scanner yields tokens as slices of the source text.
type scanner struct {
	input  *parse.Input
	lexer  *lex.Lexer
	text   string
	offset int
	count  int     // of the values read
	open   []Value // the values so far of every list that is being read
}

func newScanner(text string) *scanner {
	input := parse.NewInputString(text)
	return &scanner{input: input, lexer: lex.NewLexer(input), text: text}
}

func (s *scanner) next() (lex.TokenType, string) {
	kind, data := s.lexer.Next()
	rest, length := s.text[s.offset:], len(data)
	switch kind {
	case lex.UnicodeRangeToken, lex.CustomPropertyNameToken, lex.BadURLToken, lex.FunctionToken:
		kind, length = asBrowsersRead(kind, rest, length)
		s.input.Move(length - len(data))
		s.input.Skip()
	}
	s.offset += length
	return kind, rest[:length]
}

// asBrowsersRead corrects the token that text starts with, where the lexer departs from CSS Syntax 3.
func asBrowsersRead(kind lex.TokenType, text string, length int) (lex.TokenType, int) {
	isQuoted := func(argument string) bool {
		argument = strings.TrimLeft(argument, " \t\r\n\f")
		return strings.HasPrefix(argument, `"`) || strings.HasPrefix(argument, "'")
	}
	switch token := text[:length]; kind {
	case lex.UnicodeRangeToken: // "u+a" is a selector
		return lex.IdentToken, len("u")
	case lex.CustomPropertyNameToken:
		if strings.HasPrefix(text[length:], "(") {
			return lex.FunctionToken, length + 1
		}
	case lex.BadURLToken:
		if open := strings.IndexByte(token, '(') + 1; isQuoted(text[open:]) {
			return lex.FunctionToken, open
		}
	default: // "url(" may be spelled with escapes
		if strings.Contains(token, `\`) && Lower(unescape(token)) == "url(" && !isQuoted(text[length:]) {
			address, _, _ := strings.Cut(text[length:], ")")
			return lex.URLToken, min(len(text), length+len(address)+1)
		}
	}
	return kind, length
}

var scratches = sync.Pool{New: func() any { return new([]Value) }}

// Parse reads a list of values.
func Parse(text string) []Value {
	if text == "" {
		return nil
	}
	s, scratch := newScanner(text), scratches.Get().(*[]Value)
	defer scratches.Put(scratch)
	s.open = *scratch
	values := s.values(lex.ErrorToken, 0)
	if *scratch = s.open; s.count > maxValues {
		return []Value{{Kind: TooDeep}}
	}
	return values
}

func (s *scanner) values(end lex.TokenType, depth int) []Value {
	start, spaced := len(s.open), false
	for {
		kind, raw := s.next()
		if s.count++; s.count > maxValues {
			kind = lex.ErrorToken
		}
		switch kind {
		case end, lex.ErrorToken:
			values := append([]Value(nil), s.open[start:]...)
			s.open = s.open[:start]
			return slices.Clip(values)
		case lex.WhitespaceToken:
			spaced = true
		case lex.CommentToken:
		default:
			value := s.value(kind, raw, depth)
			value.Spaced, value.Raw, spaced = spaced, raw, false
			s.open = append(s.open, value)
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
			return function(Lower(unescape(raw[:len(raw)-1])), s.values(end, depth+1))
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

func function(name string, args []Value) Value {
	if name == "url" && len(args) == 1 && args[0].Kind == String {
		return Value{Kind: URL, Text: args[0].Text}
	}
	return Value{Kind: Function, Text: name, Args: args}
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
