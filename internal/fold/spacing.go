package fold

import "picket/internal/ascii"

const (
	letterSeparators = " .-_*/|+~\n"
	// A run of this many single letters shows that the text is spaced out.
	spacedRunLength = 5
)

// joinSpacedLetters turns "i g n o r e  i t" and "i.g.n.o.r.e i.t" into words.
// Short runs are joined only in a text that also has a long one.
func joinSpacedLetters(text string) string {
	separator, found := spacingSeparator(text)
	if !found {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := range len(text) {
		if text[i] != separator || !isLoneLetter(text, i-1) || !isLoneLetter(text, i+1) {
			out = append(out, text[i])
		}
	}
	return string(out)
}

// spacingSeparator returns the character between the letters of the first long run.
func spacingSeparator(text string) (separator byte, found bool) {
	for i := 1; i+2*spacedRunLength-2 <= len(text); i++ {
		if text[i] != text[i+2] || !ascii.OneOf(text[i], letterSeparators) {
			continue
		}
		letters := 0
		for at := i - 1; isLoneLetter(text, at) && letters < spacedRunLength; at += 2 {
			letters++
			if at+1 == len(text) || text[at+1] != text[i] {
				break
			}
		}
		if letters == spacedRunLength {
			return text[i], true
		}
	}
	return 0, false
}

func isLoneLetter(text string, at int) bool {
	return ascii.IsLetter(ascii.At(text, at)) && !ascii.IsLetter(ascii.At(text, at-1)) && !ascii.IsLetter(ascii.At(text, at+1))
}
