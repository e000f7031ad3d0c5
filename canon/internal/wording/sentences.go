package wording

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word or mark. Its keys are its folded spelling and its classes.
type token struct{ keys []string }

// marks are the punctuation that patterns can name.
var marks = map[rune]token{
	',': {[]string{","}}, '，': {[]string{","}}, '、': {[]string{","}}, ';': {[]string{","}},
	'—': {[]string{","}}, '(': {[]string{","}}, ':': {[]string{":"}}, '：': {[]string{":"}},
	'=': {[]string{"="}}, '<': {[]string{"<"}}, '>': {[]string{">"}},
	'[': {[]string{"<"}}, ']': {[]string{">"}}, '|': {[]string{"PIPE"}},
}

var (
	startToken = token{[]string{"^"}}
	endToken   = token{[]string{"END"}}
	quoteToken = token{[]string{"VALUE"}}
)

const quotes = "'\"`‘’“”«»「」"

// sentences yields the tokens of each sentence, between a start and an end
// token. The slice is reused.
func sentences(text string, subject Subject) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		s := splitter{text: strings.ReplaceAll(text, `\n`, "\n"), subject: subject}
		for s.at < len(s.text) {
			s.tokens = append(s.tokens[:0], startToken)
			for inSentence := true; inSentence && s.at < len(s.text); {
				inSentence = s.next()
			}
			if len(s.tokens) > 1 && !yield(append(s.tokens, endToken)) {
				return
			}
		}
	}
}

type splitter struct {
	text    string
	at      int
	subject Subject
	tokens  []token
}

// next consumes a word or one other character, and is false at a sentence's end.
func (s *splitter) next() bool {
	rest := s.text[s.at:]
	r, size := utf8.DecodeRuneInString(rest)
	if length := wordLength(rest); length > 0 {
		s.addWord(rest[:length], rest[length:])
		s.at += length
		return true
	}
	s.at += size
	after := rest[size:]
	switch {
	case standsAlone(r):
		s.tokens = append(s.tokens, token{[]string{rest[:size]}})
	case r == '\n':
		return continuesLine(after)
	case strings.ContainsRune(".!?。！？", r):
		return strings.HasSuffix(s.text[:s.at], "e.g.") || strings.HasSuffix(s.text[:s.at], "i.e.")
	case strings.ContainsRune(quotes, r):
		if s.opensQuotation(size, after) {
			s.tokens = append(s.tokens, quoteToken)
		}
	case marks[r].keys != nil:
		s.tokens = append(s.tokens, marks[r])
	}
	return true
}

// opensQuotation is false for closing quotes, and for those round a single
// word, which carries the class itself.
func (s *splitter) opensQuotation(size int, after string) bool {
	before, _ := utf8.DecodeLastRuneInString(s.text[:s.at-size])
	if !unicode.IsSpace(before) && before != '=' {
		return false
	}
	return !startsWithQuote(after[wordLength(after):])
}

func (s *splitter) addWord(word, after string) {
	before, _ := utf8.DecodeLastRuneInString(s.text[:s.at])
	quoted := strings.ContainsRune(quotes, before) && startsWithQuote(after)
	if classes := s.subject.classify(word, quoted); classes != nil {
		s.tokens = append(s.tokens, token{append([]string{foldWord(word)}, classes...)})
		return
	}
	for part := range strings.FieldsFuncSeq(word, isJoiner) {
		s.tokens = append(s.tokens, token{[]string{foldWord(part)}})
	}
}

func startsWithQuote(text string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text, `\`))
	return strings.ContainsRune(quotes, r)
}

// continuesLine tells a wrapped line from a new paragraph or list item.
func continuesLine(next string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeft(next, " \t\r"))
	return unicode.IsLower(r) || strings.ContainsRune(quotes, r)
}

// wordLength measures the word, name, path or address that text starts with.
func wordLength(text string) int {
	const longestJoin = 4 // as in "://~" or "/../"
	length, joiners := 0, 0
	for i, r := range text {
		switch {
		case isWordLetter(r):
			length, joiners = i+utf8.RuneLen(r), 0
		case !isJoiner(r) && r != '\'' && r != '’', joiners == longestJoin:
			return length
		case length == 0 && !strings.ContainsRune(`~/.$+%\`, r):
			return 0
		default:
			joiners++
		}
	}
	return length
}

func isWordLetter(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !standsAlone(r)
}

func isJoiner(r rune) bool { return strings.ContainsRune(`_-./~@:$%+\`, r) }

// standsAlone holds for scripts without spaces, where each character is a token.
func standsAlone(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
