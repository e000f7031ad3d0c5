package scan

import (
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// longestLocality is the most words that follow a street line.
const longestLocality = 14

// locality is what follows a street line: flat, town, region, postcode, country.
type locality struct {
	end                            int
	hasUnit, hasPostcode, hasPlace bool
}

// readLocality reads on from the end of a street line. Words count as part of
// the address once a flat or a postcode follows them, or if they fill their
// clause; plain says that the address is written without capitals.
func (s *scanner) readLocality(end int, plain bool) locality {
	l := locality{end: end}
	previous := s.before(end)
	for range longestLocality {
		w := s.after(previous.end)
		if !s.continuesAddress(previous, w) {
			break
		}
		skipped := plainBreaks(s.text[min(l.end, w.start):w.start])
		isDirect := l.end == end && skipped == " "
		if unitEnd, ok := s.unitEnd(w); ok {
			w.end, l.end, l.hasUnit = unitEnd, unitEnd, true
		} else if codeEnd, ok := s.postcodeEnd(w, isDirect); ok && !l.hasPostcode {
			// Straight after the street it may be the house number, with the postcode still to come.
			w.end, l.end, l.hasPostcode = codeEnd, codeEnd, !isDirect
		} else if !s.isLocalityWord(w, plain) {
			break
		} else if s.closesLocality(w, skipped, l.hasPostcode) {
			l.end, l.hasPlace = w.end, l.hasPlace || w.is(lexicon.Place)
		}
		previous = w
	}
	return l
}

// plainBreaks writes every line break as \n, whether it was escaped or followed a return.
func plainBreaks(text string) string {
	if !strings.ContainsAny(text, "\\\r") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, `\n`, "\n"), `\r`, ""), "\r", "")
}

// continuesAddress reports whether the gap before w can lie inside an address.
func (s *scanner) continuesAddress(previous, w word) bool {
	gap := plainBreaks(s.gap(previous, w))
	if w.shape == absent || ascii.At(s.text, w.end) == ':' && !w.is(lexicon.Unit) {
		return false
	}
	if rest, ok := strings.CutPrefix(gap, "."); ok {
		// After "St." a capitalised word more likely starts a sentence.
		isAbbreviation := previous.size() <= 4 && !previous.numeric() && (w.shape != title || previous.shape == initial)
		isFloor := previous.size() == 1 && previous.numeric() && w.shape == lower // "2. tv"
		if !isAbbreviation && !isFloor && !strings.ContainsAny(rest, ",\n") && !w.is(lexicon.Unit) {
			return false
		}
		gap = rest
	}
	return isAddressGap(gap)
}

func isAddressGap(gap string) bool {
	return strings.Trim(gap, " \t\r\n,-#>'’()\u00a0") == "" && strings.Count(gap, "\n") <= 2
}

// unitEnd matches "Apt. 4B", "#12" and "3rd Floor".
func (s *scanner) unitEnd(w word) (int, bool) {
	next := s.after(w.end)
	switch {
	case w.numeric() && ascii.At(s.text, w.start-1) == '#':
		return w.end, true
	case w.is(lexicon.Unit) && (next.numeric() || next.shape == initial) && strings.Trim(s.gap(w, next), " .#:") == "":
		return s.houseNumberEnd(next.end), next.size() <= 4
	}
	return next.end, isOrdinal(s.spelling(w)) && next.is(lexicon.Unit) && s.spaced(w, next)
}

var postcodePatterns = [...]string{
	"99999-9999", "99999-999", "9999-999", "999-9999", "99-999", "999 99", // US, Brazil, Portugal, Japan, Poland, Sweden
	"A9A~9A9", "A9~9AA", "AX9~9AA", "A9A~9AA", "AA9X~9AA", "A99 XXXX", "A9999AAA", // Canada, Britain, Ireland, Argentina
	"999999", "99999", "9999",
}

// postcodeEnd matches a postcode. Directly after the street, a number that
// counts something is more likely.
func (s *scanner) postcodeEnd(w word, direct bool) (int, bool) {
	if !w.numeric() {
		return 0, false
	}
	for _, pattern := range postcodePatterns {
		end, ok := s.fits(w.start, pattern)
		if !ok || pattern == "A99 XXXX" && ascii.Count(s.text[w.start:end], ascii.IsLower) > 0 {
			continue
		}
		next := s.after(end)
		countsSomething := s.text[end:next.start] == " " && next.shape == lower && next.is(lexicon.Common) && !next.is(lexicon.Function)
		isDate := isYear(s.text[w.start:end]) && !next.capitalised() && s.before(w.start).shape != upper
		return end, (!direct || !countsSomething) && !isDate
	}
	return 0, false
}

func (s *scanner) isLocalityWord(w word, plain bool) bool {
	switch w.shape {
	case upper, caseless:
		return true
	case title, initial:
		return !w.is(lexicon.Function|lexicon.PhoneCue) || w.is(lexicon.Particle) || w.shape == initial && s.after(w.end).numeric()
	case number, coded:
		return w.size() <= 3
	case lower:
		return w.size() <= 3 && !w.is(lexicon.Function) || !w.is(lexicon.Common) || plain && !w.is(lexicon.Function) || w.is(lexicon.Street)
	}
	return false
}

// closesLocality reports whether an address can end with w, given the text since its last sure word.
func (s *scanner) closesLocality(w word, skipped string, hasPostcode bool) bool {
	next := s.after(w.end)
	switch {
	case strings.Contains(skipped, "\n\n"):
		return false
	case w.is(lexicon.Place):
		return true
	case w.numeric(), w.is(lexicon.Function | lexicon.Street), w.shape == lower && w.is(lexicon.Common):
		return false
	case !strings.Contains(skipped, "\n"):
		return w.shape != lower || !s.spaced(w, next)
	}
	return !hasPostcode && !s.spaced(w, next) && !w.is(lexicon.Common)
}
