package lexicon

import (
	"strconv"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"picket/internal/ascii"
)

// longestWord is the length in bytes past which nothing is a listed word.
const longestWord = 48

// fold appends word to key in lower case and without accents.
func fold(key []byte, word string) []byte {
	for i := 0; i < len(word); {
		c := word[i]
		if c < utf8.RuneSelf && c != '\\' {
			if ascii.IsUpper(c) {
				c += 'a' - 'A'
			}
			key = append(key, c)
			i++
			continue
		}
		r, size := DecodeRune(word[i:])
		i += size
		if !unicode.Is(unicode.Mn, r) {
			key = utf8.AppendRune(key, baseLetter(unicode.ToLower(r)))
		}
	}
	return key
}

// DecodeRune returns the first character of text and its size. It reads \u00e9
// as é, since that is how names arrive inside JSON.
func DecodeRune(text string) (r rune, size int) {
	const escapeSize = len(`\u0000`)
	if len(text) < escapeSize || text[0] != '\\' || text[1] != 'u' || !ascii.All(text[2:escapeSize], ascii.IsHex) {
		return utf8.DecodeRuneInString(text)
	}
	code, _ := strconv.ParseUint(text[2:escapeSize], 16, 16)
	return rune(code), escapeSize
}

func baseLetter(r rune) rune {
	if bases := baseLetters(); int(r) < len(bases) {
		return bases[r]
	}
	return r
}

// baseLetters covers the Latin, Greek and Cyrillic alphabets.
var baseLetters = sync.OnceValue(func() []rune {
	bases := make([]rune, 0x1f00)
	for r := range rune(len(bases)) {
		bases[r] = r
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil {
			bases[r], _ = utf8.DecodeRune(parts)
		}
	}
	// Unicode does not take these apart.
	bases['ø'], bases['ł'], bases['đ'], bases['ð'], bases['ı'] = 'o', 'l', 'd', 'd', 'i'
	return bases
})
