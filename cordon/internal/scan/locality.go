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
	lines := 0 // since the last word that is sure to belong
	for range longestLocality {
		w := s.after(previous.end)
		gap := strings.ReplaceAll(s.gap(previous, w), `\n`, "\n")
		if !s.continuesAddress(previous, w, gap) {
			break
		}
		lines += strings.Count(gap, "\n")
		if end, ok := s.unitEnd(w, gap); ok {
			w.end, l.end, l.hasUnit, lines = end, end, true, 0
		} else if end, ok := s.postcodeEnd(w, previous.end == l.end && lines == 0 && !strings.Contains(gap, ",")); ok && !l.hasPostcode {
			w.end, l.end, l.hasPostcode, lines = end, end, true, 0
		} else if !s.isLocalityWord(w, plain) || l.hasPostcode && lines > 0 && !w.is(lexicon.Place) && !s.after(w.end).is(lexicon.Place) {
			break
		} else if s.closesLocality(w, lines) {
			l.end, l.hasPlace = w.end, l.hasPlace || w.is(lexicon.Place)
		}
		previous = w
	}
	return l
}

// continuesAddress reports whether the gap before w can lie inside an address.
func (s *scanner) continuesAddress(previous, w word, gap string) bool {
	if w.shape == absent || ascii.At(s.text, w.end) == ':' && !w.is(lexicon.Unit) {
		return false
	}
	if rest, ok := strings.CutPrefix(gap, "."); ok {
		isAbbreviation := previous.size() <= 4 && !previous.numeric() && w.shape != title || previous.size() <= 2 && !previous.is(lexicon.Street) && !previous.numeric()
		if !isAbbreviation && !strings.ContainsAny(rest, ",\n") && !w.is(lexicon.Unit) {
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
func (s *scanner) unitEnd(w word, gap string) (int, bool) {
	next := s.after(w.end)
	switch {
	case w.numeric() && strings.HasSuffix(gap, "#"):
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
		return end, !(direct && countsSomething) && !(isYear(s.text[w.start:end]) && !next.capitalised())
	}
	return 0, false
}

func (s *scanner) isLocalityWord(w word, plain bool) bool {
	switch w.shape {
	case upper, caseless:
		return true
	case title, initial:
		return !w.is(lexicon.Function|lexicon.PhoneCue) || w.is(lexicon.Particle)
	case number:
		return w.size() <= 3
	case lower:
		return w.size() <= 3 && !w.is(lexicon.Function) || !w.is(lexicon.Common) || plain && !w.is(lexicon.Function) || w.is(lexicon.Street)
	}
	return false
}

// closesLocality reports whether an address can end with w, which is some line breaks on from the rest.
func (s *scanner) closesLocality(w word, lines int) bool {
	if w.is(lexicon.Place) {
		return true
	}
	if w.shape == number || w.shape == initial && w.is(lexicon.Function) || w.shape == lower && w.is(lexicon.Common) && !w.is(lexicon.Street) {
		return false
	}
	next := s.after(w.end)
	if lines == 0 {
		return w.shape != lower || !s.spaced(w, next)
	}
	return !s.spaced(w, next) && !w.is(lexicon.Common) && !strings.Contains(s.gap(s.before(w.start), w), "\n\n")
}
