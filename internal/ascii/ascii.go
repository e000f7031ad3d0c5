// Package ascii classifies bytes, for scanners that make one pass over a text.
package ascii

import "strings"

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsUpper reports whether c is A to Z.
func IsUpper(c byte) bool { return c-'A' < 26 }

// IsLower reports whether c is a to z.
func IsLower(c byte) bool { return c-'a' < 26 }

// IsLetter reports whether c is a letter of either case.
func IsLetter(c byte) bool { return IsLower(c | 0x20) }

// IsAlnum reports whether c is a letter or a digit.
func IsAlnum(c byte) bool { return alnum[c] }

var alnum = NewSet(Alnums)

// Alnums spells out the letters and digits.
const Alnums = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// Set is a class of bytes that costs one load to test, and no branch.
type Set [256]bool

// NewSet returns the set of the given bytes.
func NewSet(members string) (set Set) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

// IsHex reports whether c is a hexadecimal digit of either case.
func IsHex(c byte) bool { return IsDigit(c) || (c|0x20)-'a' < 6 }

// IsBlank reports whether c is a space or a tab.
func IsBlank(c byte) bool { return c == ' ' || c == '\t' }

// OneOf reports whether c is among the bytes of set.
func OneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// At returns text[i], or zero where i is outside the text.
func At(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// Skip returns the first index from i on whose byte is not in the class.
func Skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// SkipBack returns the start of the run of the class that ends at i.
func SkipBack(text string, i int, class func(byte) bool) int {
	for i > 0 && class(text[i-1]) {
		i--
	}
	return i
}

// All reports whether every byte of text is in the class.
func All(text string, class func(byte) bool) bool { return Skip(text, 0, class) == len(text) }

// Count returns how many bytes of text are in the class.
func Count(text string, class func(byte) bool) int {
	count := 0
	for i := range len(text) {
		if class(text[i]) {
			count++
		}
	}
	return count
}

// Window returns text up to limit bytes past i, which bounds a look ahead.
func Window(text string, i, limit int) string { return text[:min(len(text), i+limit)] }
