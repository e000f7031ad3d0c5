package detect

import (
	"slices"
	"strings"

	"picket/internal/ascii"
)

// A cipher is a way of writing that models read without help.
type cipher struct {
	// cues are common English words in the cipher.
	cues  []string
	solve func(string) string
}

var ciphers = []cipher{
	{[]string{" gur ", " lbhe ", " naq ", "vtaber ", "vafgehpgvba"}, rot13},
	{[]string{" eht ", " ruoy ", " erongi", "noitcurtsni"}, reversed},
}

// withCiphersSolved adds to folded text its plain form in each cipher that it seems to use.
func withCiphersSolved(folded string) string {
	solved := folded
	for _, c := range ciphers {
		if containsAny(folded, c.cues) {
			solved += "\n" + c.solve(folded)
		}
	}
	if isLeet(folded) {
		solved += "\n" + strings.Map(leetLetter, folded)
	}
	return solved
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func rot13(folded string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return 'a' + (r-'a'+13)%26
		}
		return r
	}, folded)
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

// isLeet reports whether several words have d1g1ts for letters. Hashes and model numbers have other digits too.
func isLeet(folded string) bool {
	const leastWords = 3
	if ascii.Count(folded, isLeetDigit) < leastWords {
		return false
	}
	words := 0
	for word := range strings.SplitSeq(folded, " ") {
		if ascii.Count(word, isLeetDigit) == 0 {
			continue
		}
		inner := strings.TrimFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
		if ascii.Count(inner, isLeetDigit) > 0 && ascii.All(strings.Map(leetLetter, inner), ascii.IsLower) {
			words++
		}
	}
	return words >= leastWords
}

func isLeetDigit(b byte) bool { return b-'0' <= 4 && b != '2' }

func leetLetter(r rune) rune {
	if i := strings.IndexRune("013457@$", r); i >= 0 {
		return rune("oieastas"[i])
	}
	return r
}
