package scan

import (
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// candidate is the place where an identifier may start.
type candidate struct {
	start int
	label lexicon.Tags // of the words that name it
}

// findIdentifiers finds the values that are made of digits, or mostly so.
func (s *scanner) findIdentifiers() {
	text := s.text
	for i, done := 0, 0; i < len(text); i++ {
		if !identifierTriggers[text[i]] || !ascii.IsDigit(text[i]) && !endsHexGroup(text, i) {
			continue
		}
		start := done + ascii.SkipBack(text[done:], i-done, ascii.IsAlnum)
		if isEscape(text, start-1) {
			start++
		} else if start > 0 && strings.HasPrefix(text[start-1:], encodedPlus) {
			start += len("2B")
		}
		end := ascii.Skip(text, i, ascii.IsAlnum)
		if start < end {
			done = s.identifierAt(s.prefixStart(start, done), end)
			i = max(i, done-1)
		}
	}
}

// A hardware address may start with letters alone, so its separators are triggers too.
var identifierTriggers = ascii.NewSet("0123456789:-")

func endsHexGroup(text string, i int) bool {
	next := ascii.At(text, i+1)
	return i >= 2 && ascii.All(text[i-2:i], ascii.IsHex) && (ascii.IsHex(next) || next == ':')
}

// prefixStart takes in the letters of "AB 12 34 56 C" or "MRN: A-77120", if they make an identifier.
func (s *scanner) prefixStart(start, done int) int {
	if !ascii.OneOf(ascii.At(s.text, start-1), " -") || !ascii.IsUpper(ascii.At(s.text, start-2)) {
		return start
	}
	prefix := s.before(start)
	if prefix.size() > 4 || prefix.start < done {
		return start
	}
	c := candidate{prefix.start, s.labelBefore(prefix.start)}
	_, isNational := s.nationalID(c)
	_, isLabelled := s.labelled(c)
	if isNational || isLabelled && s.text[start-1] == '-' {
		return prefix.start
	}
	return start
}

// identifierAt records the identifier that begins with the token text[start:end],
// if there is one, and returns where to search next.
func (s *scanner) identifierAt(start, end int) int {
	if span, ok := s.dateAt(start); ok {
		// No other finder may take a date for a number of its own.
		s.add(span)
		return span.End
	}
	length := s.codeLength(start)
	inRowOfDigits := end-start == 1 && ascii.At(s.text, end) == ' ' && s.followsNumber(start)
	if length < shortestLabelled || inRowOfDigits {
		return s.compoundEnd(end)
	}
	c := candidate{start, s.labelBefore(start)}
	matchers := allMatchers
	if length < shortestPhone || s.isLoneNumber(start, end) {
		matchers = shortMatchers
	}
	for _, match := range matchers {
		if span, ok := match(s, c); ok {
			s.add(span)
			return span.End
		}
	}
	return s.compoundEnd(end)
}

// The matchers in the order that they are tried, and those whose values can be short.
var (
	allMatchers = []func(*scanner, candidate) (Span, bool){
		(*scanner).mac, (*scanner).ipv6, (*scanner).ipv4, (*scanner).iban, (*scanner).card, (*scanner).nationalID,
		(*scanner).labelled, (*scanner).phone,
	}
	shortMatchers = []func(*scanner, candidate) (Span, bool){(*scanner).ipv6, (*scanner).ipv4, (*scanner).labelled}
)

// isLoneNumber reports whether text[start:end] is a short number that no further group can follow.
func (s *scanner) isLoneNumber(start, end int) bool {
	if end-start >= shortestPhone || !ascii.All(s.text[start:end], ascii.IsDigit) {
		return false
	}
	mark := ascii.At(s.text, end)
	return ascii.OneOf(mark, `?&"];,`) || mark == ' ' && ascii.OneOf(ascii.At(s.text, end+1), `"[`)
}

// shortestLabelled is the length of a card's security code.
const shortestLabelled = 3

// codeLength counts the letters and digits of the groups from start, as far as
// it takes to tell the small numbers of ordinary text from identifiers.
func (s *scanner) codeLength(start int) int {
	length := 0
	for i := start; length < shortestPhone; {
		end := ascii.Skip(s.text, i, ascii.IsAlnum)
		length += end - i
		i = ascii.Skip(ascii.Window(s.text, end, 3), end, func(c byte) bool { return !ascii.IsAlnum(c) && c != ',' && c != '\n' })
		if next := ascii.At(s.text, i); !ascii.IsAlnum(next) || ascii.IsLower(next) && s.text[end] == ' ' && !ascii.IsLetter(s.text[start]) {
			break
		}
	}
	return length
}

// compoundEnd skips the rest of a UUID, a version or a slug, so that no part
// of one is judged alone.
func (s *scanner) compoundEnd(end int) int {
	for ascii.OneOf(ascii.At(s.text, end), "-._") && ascii.IsAlnum(ascii.At(s.text, end+1)) {
		end = ascii.Skip(s.text, end+1, ascii.IsAlnum)
	}
	return end
}

// endsCleanly reports whether a value that stops at end is not the head of something longer.
func (s *scanner) endsCleanly(end int) bool {
	c, next := ascii.At(s.text, end), ascii.At(s.text, end+1)
	return !ascii.IsAlnum(c) && c != '_' && (!ascii.OneOf(c, "-.") || !ascii.IsDigit(next))
}

// inSlug reports whether the value at start is the tail of a name or a path.
func (s *scanner) inSlug(start int) bool {
	return ascii.OneOf(ascii.At(s.text, start-1), "-_./") && ascii.IsAlnum(ascii.At(s.text, start-2))
}

func (s *scanner) followsNumber(start int) bool {
	return ascii.At(s.text, start-1) == ' ' && ascii.IsDigit(ascii.At(s.text, start-2))
}

// continuesGroups reports whether two groups of a longer number come before start.
func (s *scanner) continuesGroups(start int) bool {
	group := s.before(start)
	earlier := s.before(group.start)
	return s.text[group.end:start] == " " && group.numeric() && group.size() == 4 && earlier.numeric() && s.spaced(earlier, group)
}

// labelled matches a code of any form that its label names: "Passport no. X1234567".
func (s *scanner) labelled(c candidate) (Span, bool) {
	var kind Kind
	shortest := 6
	switch {
	case c.label.Has(lexicon.SSNCue):
		kind, shortest = SSN, 9
	case c.label.Has(lexicon.IDCue):
		kind = NationalID
	case c.label.Has(lexicon.RecordCue):
		kind, shortest = Record, 4
	case c.label.Has(lexicon.AccountCue):
		kind = Account
	case c.label.Has(lexicon.SecurityCodeCue):
		kind, shortest = Card, 3
	default:
		return Span{}, false
	}
	const longest = 24
	text := ascii.Window(s.text, c.start, longest)
	end := ascii.Skip(text, c.start, ascii.IsAlnum)
	for ascii.OneOf(ascii.At(text, end), "-./") && ascii.IsAlnum(ascii.At(text, end+1)) ||
		ascii.At(text, end) == ' ' && ascii.IsDigit(ascii.At(text, end+1)) {
		end = ascii.Skip(text, end+1, ascii.IsAlnum)
	}
	value := text[c.start:end]
	isAmount := strings.Count(value, ".") == 1 || isYear(value) || isYearRange(value) || strings.HasPrefix(value, "0x")
	ok := ascii.Count(value, ascii.IsDigit) >= shortest && !isAmount && s.endsCleanly(end) && !s.isBareConstant(c.start)
	return Span{c.start, end, kind}, ok
}

// isBareConstant reports whether the number at start is an unquoted one in source code.
func (s *scanner) isBareConstant(start int) bool {
	return !ascii.OneOf(ascii.At(s.text, start-1), `"'`) && s.code.contains(start)
}
