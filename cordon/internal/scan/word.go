package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// shape is the pattern of a word's capitals and digits.
type shape uint8

const (
	absent   shape = iota // there is no word here
	lower                 // smith
	title                 // Smith, McDonald, O'Brien
	upper                 // SMITH
	initial               // S
	caseless              // in a script without capitals
	number                // 221
	coded                 // 221B, SW1A
	mixed                 // camelCase, snake_case
)

// word is a run of letters and digits.
type word struct {
	start, end int
	shape      shape
	tags       lexicon.Tags
}

func (w word) is(tags lexicon.Tags) bool { return w.tags.Has(tags) }
func (w word) size() int                 { return w.end - w.start }
func (w word) capitalised() bool         { return w.shape == title || w.shape == upper || w.shape == initial }
func (w word) numeric() bool             { return w.shape == number || w.shape == coded }

// Neighbours further away, or longer, than these say nothing about a word.
const (
	longestGap  = 24
	longestWord = 64
)

func (s *scanner) spelling(w word) string { return s.text[w.start:w.end] }

// gap returns the text between two words.
func (s *scanner) gap(left, right word) string {
	if left.shape == absent || right.shape == absent {
		return "\n\n"
	}
	return s.text[left.end:right.start]
}

// spaced reports whether exactly one space is between two words.
func (s *scanner) spaced(left, right word) bool {
	gap := s.gap(left, right)
	return gap == " " || gap == "\u00a0"
}

// after returns the first word that starts at or shortly after i.
func (s *scanner) after(i int) word {
	start := wordStart(ascii.Window(s.text, i, longestGap+utf8.UTFMax), i)
	if start >= len(s.text) || start-i > longestGap {
		return word{start: i, end: i}
	}
	return s.read(ascii.Window(s.text, start, longestWord), start)
}

// before returns the last word that ends at or shortly before i.
func (s *scanner) before(i int) word {
	none := word{start: i, end: i}
	end := i
	for {
		if end == 0 || i-end > longestGap {
			return none
		}
		r, size := utf8.DecodeLastRuneInString(s.text[:end])
		if isWordRune(r) && !isEscape(s.text, end-2) {
			break
		}
		end -= size
	}
	// Words are only defined from left to right, so read again from a byte that none holds.
	start := end
	for start > 0 && end-start < longestWord && !endsEveryWord(s.text[start-1]) {
		start--
	}
	last := none
	for start = wordStart(s.text[:end], start); start < end; start = wordStart(s.text[:end], last.end) {
		last = s.read(s.text[:end], start)
	}
	return last
}

func endsEveryWord(c byte) bool {
	return c < utf8.RuneSelf && !ascii.IsAlnum(c) && c != '_' && c != '\'' && c != '\\'
}

// isEscape reports whether a line break or tab is spelled out at i, as in JSON.
func isEscape(text string, i int) bool {
	return ascii.At(text, i) == '\\' && ascii.OneOf(ascii.At(text, i+1), "nrt")
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return ascii.IsAlnum(byte(r)) || r == '_'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// wordStart returns where the next word starts, or the end of the text.
func wordStart(text string, i int) int {
	for i < len(text) {
		switch c := text[i]; {
		case ascii.IsAlnum(c) || c == '_':
			return i
		case isEscape(text, i):
			i += 2
		case c < utf8.RuneSelf && c != '\\':
			i++
		default:
			r, size := lexicon.DecodeRune(text[i:])
			if isWordRune(r) {
				return i
			}
			i += size
		}
	}
	return len(text)
}

// letterCounts is what read learns about a word on its way through.
type letterCounts struct{ lower, upper, digits, caseless, underscores int }

// plainEndings follow most words, and spare them the general case.
var plainEndings = ascii.NewSet(" \n\t,.:;-()\"/")

// read returns the word that starts at start, within text.
func (s *scanner) read(text string, start int) word {
	var counts letterCounts
	if ascii.IsUpper(text[start]) {
		counts.upper++
	}
	end := ascii.Skip(text, start+counts.upper, ascii.IsLower)
	counts.lower = end - start - counts.upper
	if counts.lower > 0 && end < len(text) && plainEndings[text[end]] && end-start <= longestWord {
		return word{start, end, [...]shape{lower, title}[counts.upper], s.lexicon.Lookup(text[start:end])}
	}
	for end < len(text) && !plainEndings[text[end]] {
		r, size := lexicon.DecodeRune(text[end:])
		continues := counts.add(r) || isApostrophe(r) && joinsWord(text[start:end], text[end+size:])
		if !continues {
			break
		}
		end += size
	}
	if end-start > longestWord {
		return word{start: start, end: end, shape: mixed}
	}
	w := word{start: start, end: end, shape: counts.shape(text[start:end])}
	if w.shape != number && w.shape != coded {
		w.tags = s.lexicon.Lookup(text[start:end])
	}
	if w.tags == 0 && (strings.HasSuffix(text[start:end], "'t") || strings.HasSuffix(text[start:end], "’t")) {
		w.tags = lexicon.Common | lexicon.Function
	}
	return w
}

// add counts r, if it can continue the word.
func (c *letterCounts) add(r rune) bool {
	switch {
	case 'a' <= r && r <= 'z':
		c.lower++
	case '0' <= r && r <= '9':
		c.digits++
	case r == '_':
		c.underscores++
	case !isWordRune(r):
		return false
	case unicode.IsMark(r):
	case unicode.IsUpper(r):
		c.upper++
	case unicode.IsLower(r):
		c.lower++
	default:
		c.caseless++
	}
	return true
}

func (c letterCounts) shape(spelling string) shape {
	switch letters := c.lower + c.upper + c.caseless; {
	case c.underscores > 0:
		return mixed
	case c.digits > 0 && letters == 0:
		return number
	case c.digits > 0:
		return coded
	case c.caseless > 0:
		return caseless
	case c.upper == 0:
		return lower
	case c.lower == 0 && c.upper == 1:
		return initial
	case c.lower == 0:
		return upper
	}
	first, _ := lexicon.DecodeRune(spelling)
	if c.upper == 1 && unicode.IsUpper(first) || c.upper <= 2 && hasNamePrefix(spelling) {
		return title
	}
	return mixed
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

// joinsWord reports whether an apostrophe is inside a word, as in O'Brien and
// didn't. A possessive is no part of a name.
func joinsWord(left, right string) bool {
	rest := ascii.Skip(ascii.Window(right, 0, 3), 0, ascii.IsLetter)
	isJapanese := strings.HasSuffix(left, "n") && ascii.IsUpper(left[0]) && ascii.OneOf(ascii.At(right, 0), "iy") // Shin'ichi
	return len(left) == 1 && rest == 3 || isJapanese && rest >= 2 || rest == 1 && right[0] == 't' && strings.HasSuffix(left, "n")
}

// hasNamePrefix reports whether a second capital follows a prefix of family names.
func hasNamePrefix(spelling string) bool {
	for _, prefix := range [...]string{"Mc", "Mac", "Fitz", "De", "Di", "Du", "La", "Le", "Van", "O'", "O’", "D'", "D’", "d'"} {
		if rest, ok := strings.CutPrefix(spelling, prefix); ok && len(rest) > 2 && ascii.IsUpper(rest[0]) {
			return true
		}
	}
	return false
}
