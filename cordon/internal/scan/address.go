package scan

import (
	"strings"
	"unicode/utf8"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// confidence is how much a street line proves by itself.
type confidence int

const (
	noStreet confidence = iota
	faint               // any capitalised words beside a number
	likely              // needs one more sign: a cue, a flat or a postcode
	certain
)

// street is the line of an address that has the house number.
type street struct {
	start, end int
	confidence confidence
}

// findAddresses starts from each number, since nearly every address has one.
func (s *scanner) findAddresses() {
	text := s.text
	for i := 0; i < len(text); i++ {
		if !ascii.IsDigit(text[i]) || ascii.IsAlnum(ascii.At(text, i-1)) && !isEscape(text, i-2) || !s.isBesideWord(i) {
			continue
		}
		house := s.after(i)
		if span, ok := s.addressAt(house); ok {
			s.add(span)
			i = span.End
		}
		i = max(i, house.end-1)
	}
}

// isBesideWord passes over tables of numbers: in an address or a date, a number has a word on one side.
func (s *scanner) isBesideWord(start int) bool {
	isLetter := func(i int) bool { return ascii.IsLetter(ascii.At(s.text, i)) || ascii.At(s.text, i) >= utf8.RuneSelf }
	end := ascii.Skip(ascii.Window(s.text, start, 16), start, func(c byte) bool { return ascii.IsAlnum(c) || c == '-' || c == '/' })
	if ascii.At(s.text, end) == ',' {
		end++
	}
	if ascii.At(s.text, end) == ' ' && (isLetter(end+1) || isLetter(end+2) || isLetter(end+3) || isLetter(end+4)) || isLetter(end) {
		return true
	}
	return isLetter(start-1) || ascii.OneOf(ascii.At(s.text, start-1), " .#") && (isLetter(start-2) || isLetter(start-3))
}

func (s *scanner) addressAt(house word) (Span, bool) {
	if span, ok := s.unspacedAddress(house); ok {
		return span, true
	}
	if !s.isHouseNumber(house) {
		return Span{}, false
	}
	house.end = s.houseNumberEnd(house.end)
	line := s.postBox(house)
	for _, other := range [...]street{s.numberFirst(house), s.numberLast(house), s.townAndZIP(house)} {
		if other.confidence > line.confidence {
			line = other
		}
	}
	if line.confidence == noStreet {
		return Span{}, false
	}
	start := s.addressStart(line.start)
	rest := s.readLocality(line.end, ascii.Count(s.text[line.start:line.end], ascii.IsUpper) == 0)
	signs := 0
	for _, sign := range [...]bool{rest.hasUnit, rest.hasPostcode, rest.hasPlace, start < line.start, s.isIntroducedAsAddress(start)} {
		if sign {
			signs++
		}
	}
	if signs < int(certain-line.confidence) {
		return Span{}, false
	}
	// Licences give their publisher's address in a comment.
	isCode := s.isBareConstant(house.start) && (line.confidence < certain || s.code.inComment(house.start))
	return Span{start, rest.end, Address}, !isCode
}

// isHouseNumber accepts 221 and 221B, and refuses 4K and the parts of prices, times and versions.
func (s *scanner) isHouseNumber(w word) bool {
	digits := ascii.Skip(s.spelling(w), 0, ascii.IsDigit)
	letters := s.spelling(w)[digits:]
	if digits == 0 || digits > 6 || len(letters) > 1 || !ascii.All(letters, ascii.IsHex) {
		return false
	}
	isJoint := func(i int) bool {
		return ascii.OneOf(ascii.At(s.text, i), ".,:") && ascii.IsDigit(ascii.At(s.text, i-1)) && ascii.IsDigit(ascii.At(s.text, i+1))
	}
	return !ascii.OneOf(ascii.At(s.text, w.start-1), "$/_=") && ascii.At(s.text, w.end) != '%' && !isJoint(w.start-1) && !isJoint(w.end)
}

// houseNumberEnd takes in the rest of 12-14 or 12/3.
func (s *scanner) houseNumberEnd(end int) int {
	for range 2 {
		if ascii.OneOf(ascii.At(s.text, end), "-/") && ascii.IsDigit(ascii.At(s.text, end+1)) {
			end = ascii.Skip(ascii.Window(s.text, end, 6), end+1, ascii.IsAlnum)
		}
	}
	return end
}

// addressStart takes in the flat and block numbers before a street line.
func (s *scanner) addressStart(start int) int {
	for range 4 {
		w := s.before(start)
		gap := s.text[w.end:start]
		unit := s.before(w.start)
		switch {
		case w.is(lexicon.Unit) && w.shape == title && gap == " " && ascii.IsDigit(s.text[start]):
			return w.start
		case !w.numeric() || w.size() > 6:
			return start
		case unit.is(lexicon.Unit) && !unit.is(lexicon.Function) && len(s.gap(unit, w)) <= 2 && isAddressGap(gap):
			start = unit.start
		case gap == " " && s.isHouseNumber(w) && (!isYear(s.spelling(w)) || !strings.EqualFold(s.spelling(unit), "in")):
			start = w.start
		default:
			return start
		}
	}
	return start
}

// isIntroducedAsAddress reports whether the words before start lead up to a
// place: "lives at", "send it to", "Address:".
func (s *scanner) isIntroducedAsAddress(start int) bool {
	w := s.before(start)
	switch strings.ToLower(s.spelling(w)) {
	case "at", "on", "to", "is", "of", "in", "from":
		return s.cuesBefore(w.start, 7).Has(lexicon.AddressCue)
	case "and":
		return s.isAtCorner(start)
	}
	return strings.ContainsAny(s.text[w.end:start], ":?=") && s.cuesBefore(start, 3).Has(lexicon.AddressCue)
}

// isAtCorner reports whether start is the X or the Y of "corner of X and Y".
func (s *scanner) isAtCorner(start int) bool {
	lead := s.text[max(0, start-64):start]
	return (strings.HasSuffix(lead, " of ") || strings.HasSuffix(lead, " and ")) &&
		(strings.Contains(lead, "corner of ") || strings.Contains(lead, "intersection of "))
}
