package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/ascii"
)

// The limits that RFC 5321 sets.
const (
	longestLocalPart = 64
	longestDomain    = 255
)

func (s *scanner) findEmails() {
	for i := 0; ; {
		next := strings.IndexAny(s.text[i:], "@%")
		if next < 0 {
			return
		}
		at := i + next
		i = at + 1
		if strings.HasPrefix(s.text[at:], "%40") {
			i = at + len("%40")
		} else if s.text[at] == '%' {
			continue
		}
		start, end := s.localPartStart(at), s.domainEnd(i)
		if start < at && end > i && !s.isRemoteLogin(start, end) && !s.isSampleInCode(i, end) {
			s.add(Span{start, end, Email})
		}
	}
}

func (s *scanner) localPartStart(at int) int {
	start := at
	for start > 0 && at-start < longestLocalPart && !isEscape(s.text, start-2) {
		r, size := utf8.DecodeLastRuneInString(s.text[:start])
		if !isAddressLetter(r) && !strings.ContainsRune("._+-'", r) {
			break
		}
		start -= size
	}
	return ascii.Skip(s.text[:at], start, func(c byte) bool { return ascii.OneOf(c, ".+-'") })
}

// isAddressLetter leaves out scripts that are written without spaces, whose
// sentences would otherwise run into the address.
func isAddressLetter(r rune) bool {
	return unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsDigit(r)
}

// domainEnd returns the end of the domain at start, or start if there is none.
func (s *scanner) domainEnd(start int) int {
	text := ascii.Window(s.text, start, longestDomain)
	end := start
	for label := start; ; {
		length := strings.IndexFunc(text[label:], func(r rune) bool { return !isAddressLetter(r) && r != '-' })
		if length < 0 {
			length = len(text) - label
		}
		name := strings.TrimRight(text[label:label+length], "-")
		if label > start && isTopLevel(name) {
			end = label + len(name)
		}
		if length == 0 || ascii.At(text, label+length) != '.' {
			return end
		}
		label += length + 1
	}
}

// isTopLevel refuses versions (lodash@4.17.21) and files (logo@2x.png).
func isTopLevel(label string) bool {
	switch strings.ToLower(label) {
	case "png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "service", "txt", "json":
		return false
	}
	return len(label) >= 2 && (ascii.Count(label, ascii.IsDigit) == 0 || strings.HasPrefix(label, "xn--"))
}

// isSampleInCode reports whether a program uses a domain that is reserved for examples.
func (s *scanner) isSampleInCode(domain, end int) bool {
	switch s.text[domain:end] {
	case "example.com", "example.org", "example.net":
		return s.code.contains(domain)
	}
	return false
}

// isRemoteLogin reports whether an address is git's way to name a server.
func (s *scanner) isRemoteLogin(start, end int) bool {
	return strings.HasPrefix(s.text[start:], "git@") && ascii.OneOf(ascii.At(s.text, end), ":/")
}
