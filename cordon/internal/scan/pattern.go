package scan

import "picket/internal/ascii"

// fits returns the end of the text at start that has the pattern, in which 9
// is a digit, A a letter, X either, H a hexadecimal digit, and ~ an optional
// space or hyphen. Other bytes stand for themselves.
func (s *scanner) fits(start int, pattern string) (end int, ok bool) {
	end = start
	for i := range len(pattern) {
		c := ascii.At(s.text, end)
		switch want := pattern[i]; want {
		case '~':
			if c != ' ' && c != '-' {
				continue
			}
			ok = true
		case '9':
			ok = ascii.IsDigit(c)
		case 'A':
			ok = ascii.IsLetter(c)
		case 'X':
			ok = ascii.IsAlnum(c)
		case 'H':
			ok = ascii.IsHex(c)
		default:
			ok = c == want
		}
		if !ok {
			return 0, false
		}
		end++
	}
	return end, s.endsCleanly(end)
}

// compact returns the letters and digits of text, in capitals.
func compact(text string) string {
	kept := make([]byte, 0, 34)
	for i := range len(text) {
		if c := text[i]; ascii.IsLower(c) {
			kept = append(kept, c-'a'+'A')
		} else if ascii.IsAlnum(c) {
			kept = append(kept, c)
		}
	}
	return string(kept)
}
