package css

import (
	"iter"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"
)

// Item is a rule or a declaration. Its parts stay text until they are needed,
// since most of a style sheet applies to nothing on a given page.
type Item struct {
	At      string // an at-rule's name, in lower case
	Prelude string // a selector, what follows an at-keyword, or a whole declaration
	Body    string
	HasBody bool
	Nests   bool // Body holds further rules
}

// Rules yields the rules of a style sheet or of a grouping rule at its top level.
func Rules(text string) iter.Seq[Item] { return items(text, false) }

// Contents yields the declarations and nested rules in the body of a style rule.
func Contents(text string) iter.Seq[Item] { return items(text, true) }

func items(text string, declarations bool) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		s := newScanner(text)
		for {
			start := s.offset
			kind, raw := s.next()
			switch {
			case kind == lex.ErrorToken:
				return
			case kind == lex.WhitespaceToken, kind == lex.CommentToken:
			case !declarations && (kind == lex.CDOToken || kind == lex.CDCToken):
			case !yield(s.item(kind, raw, start, declarations)):
				return
			}
		}
	}
}

func (s *scanner) item(kind lex.TokenType, raw string, start int, declarations bool) Item {
	var item Item
	if kind == lex.AtKeywordToken {
		item.At, start = Lower(unescape(raw[1:])), s.offset
	}
	custom := declarations && kind == lex.CustomPropertyNameToken
	endsAtSemicolon := declarations || item.At != ""
	for ; ; kind, raw = s.next() {
		if kind == lex.ErrorToken || kind == lex.SemicolonToken && endsAtSemicolon {
			item.Prelude = s.text[start : s.offset-len(raw)]
			return item
		}
		closer, opens := closerOf(kind)
		if !opens {
			continue
		}
		inside := s.offset
		end, braces := s.skipTo(closer)
		if kind == lex.LeftBraceToken && !custom {
			item.Prelude, item.Body = s.text[start:inside-1], s.text[inside:end]
			item.HasBody, item.Nests = true, braces
			return item
		}
	}
}

// Declaration is a property and its value.
type Declaration struct {
	Name      string // lower case, unless it is a custom property
	Values    []Value
	Important bool
}

// IsCustom reports whether name is that of a custom property.
func IsCustom(name string) bool { return strings.HasPrefix(name, "--") }

// ParseDeclaration reads values as "name: value".
func ParseDeclaration(values []Value) (Declaration, bool) {
	if len(values) < 2 || values[0].Kind != Ident || !values[1].IsDelim(":") {
		return Declaration{}, false
	}
	d := Declaration{Name: values[0].Text, Values: values[2:]}
	if n := len(d.Values); n >= 2 && d.Values[n-2].IsDelim("!") && d.Values[n-1].Keyword() == "important" {
		d.Values, d.Important = d.Values[:n-2], true
	}
	if len(Split(d.Values, "!")) > 1 || Contains(d.Values, func(v Value) bool { return v.Kind == Malformed }) {
		return Declaration{}, false
	}
	if IsCustom(d.Name) {
		return d, true
	}
	d.Name = Lower(d.Name)
	return d, len(d.Values) > 0
}

// Declarations reads a list of declarations, leaving out the malformed ones.
func Declarations(text string) []Declaration {
	var declarations []Declaration
	all := Parse(text)
	if len(all) == 1 && all[0].Kind == TooDeep {
		return []Declaration{{Name: "all", Values: all, Important: true}}
	}
	for _, values := range Split(all, ";") {
		if d, ok := ParseDeclaration(values); ok {
			declarations = append(declarations, d)
		}
	}
	return declarations
}
