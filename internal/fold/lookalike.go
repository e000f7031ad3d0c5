package fold

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"

	"picket/internal/ascii"
)

// Skeleton returns a key that is equal for names a reader could mistake for one
// another, such as "read_file", "Read-FiIe" and "rеad_file" with a Cyrillic е.
func Skeleton(name string) string {
	lower := strings.ToLower(confusables.Skeleton(plainForms(name)))
	return strings.Map(func(r rune) rune {
		switch {
		case r == 'i': // Capital I and small l look alike, and case is ignored.
			return 'l'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return r
		}
		return -1
	}, confusables.Skeleton(lower))
}

// styledLetter maps the decorative alphabets that Unicode normalisation leaves alone.
func styledLetter(r rune) rune {
	const (
		smallCapitals                               = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ"
		blackCircledA, blackSquaredA, regionalFlagA = '🅐', '🅰', '🇦'
	)
	for _, a := range [...]rune{blackCircledA, blackSquaredA, regionalFlagA} {
		if r >= a && r < a+26 {
			return 'a' + r - a
		}
	}
	if before, _, found := strings.Cut(smallCapitals, string(r)); found {
		return 'a' + rune(utf8.RuneCountInString(before))
	}
	return r
}

// latinTwins maps letters of other alphabets to the Latin letter that they pass for.
var latinTwins = sync.OnceValue(func() map[rune]rune {
	// Unicode's table gives these no plain Latin twin, yet they read as one.
	twins := map[rune]rune{'к': 'k', 'м': 'm', 'т': 't', 'н': 'h', 'в': 'b', 'п': 'n', 'ε': 'e', 'τ': 't', 'κ': 'k', 'η': 'n'}
	for _, script := range []*unicode.RangeTable{unicode.Cyrillic, unicode.Greek, unicode.Armenian, unicode.Cherokee, unicode.Lisu, unicode.Latin} {
		for _, span := range script.R16 {
			for r := rune(span.Lo); r <= rune(span.Hi); r += rune(span.Stride) {
				if twin := confusables.Skeleton(string(r)); r >= utf8.RuneSelf && len(twin) == 1 && ascii.IsLetter(twin[0]) {
					twins[r] = rune(twin[0])
				}
			}
		}
	}
	twins['І'], twins['Ι'], twins['Ӏ'] = 'I', 'I', 'I' // The table takes capital I for small l.
	return twins
})

// latinize replaces look-alike letters in words that are otherwise Latin. Words
// wholly in another alphabet stay, unless they could pass for Latin amid Latin.
func latinize(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	afterLatin := false
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
		if end < 0 {
			end = len(text)
		}
		word := text[:end]
		if !isASCII(word) && (afterLatin || ascii.Count(word, ascii.IsLetter) > 0) {
			word = latinWord(word)
		}
		if word != "" {
			afterLatin = isASCII(word)
		}
		_, size := utf8.DecodeRuneInString(text[end:])
		out.WriteString(word)
		out.WriteString(text[end : end+size])
		text = text[end+size:]
	}
	return out.String()
}

// latinWord returns word in Latin letters if every letter has a twin, and unchanged otherwise.
func latinWord(word string) string {
	twins := latinTwins()
	latin := strings.Map(func(r rune) rune {
		if twin, found := twins[r]; found {
			return twin
		}
		return r
	}, word)
	if isASCII(latin) {
		return latin
	}
	return word
}
