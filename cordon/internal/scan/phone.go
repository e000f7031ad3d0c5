package scan

import (
	"slices"
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// The fewest and the most digits in a telephone number, prefixes included.
const (
	shortestPhone = 7
	longestPhone  = 16
)

// encodedPlus starts an international number in a query string.
const encodedPlus = "%2B"

// dialled is a run of digit groups, as telephone numbers are written.
type dialled struct {
	start, end int
	groups     []int // their lengths
	digits     int
	first      byte
	plus       bool
	bracketed  bool
	separators string
}

// phone matches a number by its form where that is telling, and otherwise by
// the words round it. Numbering plans are not consulted: a mistyped number
// identifies its owner nearly as well as the right one.
func (s *scanner) phone(c candidate) (Span, bool) {
	d := s.readDialled(c.start)
	if d.digits < shortestPhone || d.digits > longestPhone || s.isQuantity(d) || s.isDigitAlphabet(d) {
		return Span{}, false
	}
	span := Span{d.start, s.extensionEnd(d.end), Phone}
	if !s.endsCleanly(span.End) || s.inSlug(d.start) && (s.text[d.start-1] == '-' || !c.label.Has(lexicon.PhoneCue)) {
		return Span{}, false
	}
	isInternational := d.plus && d.digits >= 8 && d.first != '0'
	switch {
	case d.isNorthAmerican():
		return span, true
	case c.label.Has(lexicon.PhoneCue), isInternational:
		return span, !s.isBareConstant(d.start)
	case c.label.Has(lexicon.OtherNumber | lexicon.VersionCue), s.continuesGroups(d.start):
		return Span{}, false
	}
	isPhone := d.hasNationalForm() && !s.isBeforeStreet(d) || s.standsAlone(d, span.End) || s.isCalled(d, span.End)
	return span, isPhone && !s.code.contains(d.start)
}

// isDigitAlphabet matches the ten digits in order among other characters, as programs list them.
func (s *scanner) isDigitAlphabet(d dialled) bool {
	digits := s.text[d.start:d.end]
	return (digits == "0123456789" || digits == "1234567890") && ascii.OneOf(ascii.At(s.text, d.end), ":#+-_")
}

// isBeforeStreet reports whether two numbers are a flat's and a house's.
func (s *scanner) isBeforeStreet(d dialled) bool {
	next := s.after(d.end)
	return d.separators == " " && s.text[d.end:next.start] == " " && next.shape == title
}

func (s *scanner) readDialled(start int) dialled {
	d := dialled{start: start, end: start, first: s.text[start], groups: make([]int, 0, 8)}
	if ascii.At(s.text, d.start-1) == '+' {
		d.start, d.plus = d.start-1, true
	} else if strings.HasSuffix(s.text[:start], encodedPlus) {
		d.start, d.plus = d.start-len(encodedPlus), true
	}
	text := ascii.Window(s.text, start, 3*longestPhone)
	for i := start; ; {
		end := ascii.Skip(text, i, ascii.IsDigit)
		if end == i || ascii.At(text, end) == ':' && ascii.IsDigit(ascii.At(text, end+1)) {
			return d
		}
		if d.end > start {
			// A complete number ends before a count or a second number.
			if text[d.end:i] == " " && (d.digits+end-i > 15 || d.isNorthAmerican()) {
				return d
			}
			d.separators += text[d.end:i]
		}
		d.groups, d.digits, d.end = append(d.groups, end-i), d.digits+end-i, end
		i = d.skipSeparator(text)
	}
}

// skipSeparator returns where the group after the latest one would start, and notes an area code's brackets.
func (d *dialled) skipSeparator(text string) int {
	i := d.end
	opening := d.end - d.groups[len(d.groups)-1] - 1
	if d.plus && len(d.groups) == 1 {
		opening--
	}
	if ascii.At(text, i) == ')' && ascii.At(text, opening) == '(' && d.digits <= 8 {
		i, d.bracketed, d.start = i+1, true, min(d.start, opening)
	}
	separators := " -."
	if d.plus || d.first == '0' {
		if d.digits <= 8 && (strings.HasPrefix(text[i:], " - ") || strings.HasPrefix(text[i:], " / ")) {
			return i + len(" - ")
		}
		separators = " -./"
	}
	i += separatorSize(text[i:], separators)
	if ascii.At(text, i) == '(' && d.digits <= 3 {
		i++
	}
	return i
}

// extensionEnd takes in "x123" or " ext. 123".
func (s *scanner) extensionEnd(end int) int {
	for _, mark := range [...]string{"x", " x", " ext. ", " ext ", " ext.", ", ext. "} {
		if strings.HasPrefix(s.text[end:], mark) && ascii.IsDigit(ascii.At(s.text, end+len(mark))) {
			return ascii.Skip(ascii.Window(s.text, end+len(mark), 6), end+len(mark), ascii.IsDigit)
		}
	}
	return end
}

// isQuantity reports whether the digits are a price, a decimal, a range or a part of a longer number.
func (s *scanner) isQuantity(d dialled) bool {
	before := s.text[:d.start]
	isPrice := strings.HasSuffix(before, "$") || strings.HasSuffix(before, "€") || strings.HasSuffix(before, "£")
	continues := ascii.OneOf(ascii.At(s.text, d.start-1), ".:") && ascii.IsDigit(ascii.At(s.text, d.start-2))
	isDecimal := d.separators == "." && !d.bracketed && (!d.plus || d.groups[1] < 9)
	return isPrice || continues || isDecimal || ascii.At(s.text, d.end) == '%' || isYearRange(s.text[d.start:d.end])
}

func (d dialled) isNorthAmerican() bool {
	groups := d.groups
	if len(groups) == 4 && (groups[0] == 1 && d.first == '1' || groups[0] == 3 && d.first == '0') {
		groups = groups[1:]
	}
	return slices.Equal(groups, []int{3, 3, 4}) && (d.bracketed || strings.ContainsAny(d.separators, "-.") || d.first > '1' && !d.plus)
}

// hasNationalForm reports whether the number has an area code in brackets, or
// the leading zero that most countries dial.
func (d dialled) hasNationalForm() bool {
	if len(d.groups) == 1 {
		return d.first == '0' && (d.digits == 10 || d.digits == 11)
	}
	if len(d.groups) > 6 || d.groups[len(d.groups)-1] < 2 {
		return false
	}
	return d.bracketed && d.digits >= 8 || d.first == '0' && d.groups[0] >= 2 && d.digits >= 9 && d.digits <= 14
}

// isCalled reports whether the words nearby speak of telephones.
func (s *scanner) isCalled(d dialled, end int) bool {
	// A long run without groups is more often a database's key.
	if len(d.groups) > 6 || len(d.groups) == 1 && d.digits > 11 {
		return false
	}
	next := s.after(end)
	isTyped := next.is(lexicon.PhoneAfter) && len(s.text[end:next.start]) <= 2 && !strings.Contains(s.text[end:next.start], "\n")
	return isTyped || s.cuesBefore(d.start, 6).Has(lexicon.PhoneCue) || s.isSomeonesNumber(d.start)
}

// isSomeonesNumber reports whether a phrase such as "my number is" comes before start.
func (s *scanner) isSomeonesNumber(start int) bool {
	w := s.before(start)
	if s.spelling(w) == "is" {
		w = s.before(w.start)
	}
	return s.spelling(w) == "number" && s.before(w.start).is(lexicon.Function)
}

// standsAlone reports whether digits are grouped as no amount is, and count nothing.
func (s *scanner) standsAlone(d dialled, end int) bool {
	// A range such as 300-1200 ends in a round number, and a local number seldom does.
	isLocal := slices.Equal(d.groups, []int{3, 4}) && d.separators == "-" && d.first > '1' && s.text[d.end-1] != '0'
	if !isLocal && (len(d.groups) < 3 || len(d.groups) > 5 || d.digits < 8 || d.digits > 12 || slices.Min(d.groups) < 2) {
		return false
	}
	isThousands := d.groups[0] <= 3 && !slices.ContainsFunc(d.groups[1:], func(size int) bool { return size != 3 })
	isList := slices.Max(d.groups) == 2 || slices.Min(d.groups) == 4
	isUniform := strings.Trim(d.separators, " ") == "" || strings.Trim(d.separators, "-") == ""
	next := s.after(end)
	countsSomething := s.text[end:next.start] == " " && !next.is(lexicon.Function)
	return isUniform && !isThousands && !isList && !countsSomething && !s.isGroupOfMore(d.start, end)
}
