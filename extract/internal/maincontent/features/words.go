package features

import (
	"unicode"
	"unicode/utf8"

	"picket/internal/ascii"
)

// Word is the FNV-1a hash of a word in lower case.
type Word uint32

const (
	emptyWord Word = 2166136261
	hashPrime Word = 16777619
)

func (w Word) with(r rune) Word { return (w ^ Word(r)) * hashPrime }

func wordOf(text string) Word {
	word := emptyWord
	for _, r := range text {
		word = word.with(r)
	}
	return word
}

// appendNameWords appends the words of a class or an id: its runs of letters,
// cut where camel case starts a new one.
func appendNameWords(words []Word, name string) []Word {
	word, length := emptyWord, 0
	for i := range len(name) + 1 {
		c := ascii.At(name, i)
		if !ascii.IsLetter(c) || ascii.IsUpper(c) && length > 0 && ascii.IsLower(name[i-1]) {
			if length > 1 {
				words = append(words, word)
			}
			word, length = emptyWord, 0
		}
		if ascii.IsLetter(c) {
			word = word.with(rune(c | 0x20))
			length++
		}
	}
	return words
}

// appendTextWords appends the words of text until there are limit of them. All numbers are one word.
func appendTextWords(words []Word, text string, limit int) []Word {
	word, inNumber := emptyWord, false
	for _, r := range text {
		switch {
		case len(words) >= limit:
			return words
		case '0' <= r && r <= '9':
			if !inNumber {
				word = word.with('0')
			}
			inNumber = true
			continue
		case r < utf8.RuneSelf && ascii.IsLetter(byte(r)):
			word = word.with(r | 0x20)
		case r >= utf8.RuneSelf && unicode.IsLetter(r):
			word = word.with(unicode.ToLower(r))
		case word != emptyWord:
			words, word = append(words, word), emptyWord
		}
		inNumber = false
	}
	if word != emptyWord && len(words) < limit {
		words = append(words, word)
	}
	return words
}
