package scan

import (
	"strings"
	"unicode/utf8"

	"picket/cordon/internal/lexicon"
)

// longestStreetName is the most words in the name of a street.
const longestStreetName = 6

const streetTypes = lexicon.Street | lexicon.StreetWord | lexicon.StreetBefore | lexicon.StreetAfter

// joinsStreet reports whether two words can follow each other in a street's name.
func (s *scanner) joinsStreet(left, right word) bool {
	switch s.gap(left, right) {
	case " ", "\u00a0", "-", "'", "’":
		return true
	case ". ", ".":
		return left.size() <= 2 || left.size() <= 4 && left.is(streetTypes|lexicon.Title) && !left.is(lexicon.Street|lexicon.StreetWord)
	}
	return false
}

// isStreetNameWord accepts lower case only where no ordinary word could be meant.
func (s *scanner) isStreetNameWord(w word) bool {
	switch w.shape {
	case title, upper, caseless:
		return !w.is(lexicon.Function) || w.is(lexicon.Particle)
	case initial:
		return true
	case coded:
		return isOrdinal(s.spelling(w))
	case lower:
		return w.is(streetTypes|lexicon.Particle) || !w.is(lexicon.Common) || w.size() <= 3 && !w.is(lexicon.Function)
	}
	return false
}

// isUnusual reports whether a word is more likely a proper name than anything else.
func (s *scanner) isUnusual(w word) bool {
	return w.size() > 2 && w.shape == title && !w.is(lexicon.Common|lexicon.Proper|lexicon.Attested|lexicon.Place) &&
		!s.lexicon.IsInflected(s.spelling(w))
}

// numberFirst matches "221B Baker Street" and "12, rue de la Paix".
func (s *scanner) numberFirst(house word) street {
	first := s.after(house.end)
	afterComma := s.gap(house, first) == ", " && first.is(lexicon.StreetBefore)
	if !s.spaced(house, first) && !afterComma {
		return street{}
	}
	line := street{start: house.start}
	plain := true // all in lower case
	for count, w := 0, first; count < longestStreetName && !w.is(lexicon.Unit); count++ {
		mayBePlainName := plain && count <= 1 && w.shape == lower && !w.is(lexicon.Function)
		if !s.isStreetNameWord(w) && !mayBePlainName {
			break
		}
		plain = plain && !w.capitalised()
		level := s.numberFirstConfidence(first, w, plain)
		if line.grows(level, w.capitalised()) {
			line.end, line.confidence = w.end, max(level, line.confidence)
		}
		next := s.after(w.end)
		if !s.joinsStreet(w, next) || s.endsStreet(w, next) {
			break
		}
		w = next
	}
	return s.doubtYear(line, house)
}

// grows reports whether a word belongs to the line: it proves as much as the
// words before it, or it continues a name that they have proved.
func (line street) grows(level confidence, continuesName bool) bool {
	return level > noStreet && level >= line.confidence || continuesName && line.confidence > noStreet
}

// endsStreet reports whether a street's name stops between w and next.
func (s *scanner) endsStreet(w, next word) bool {
	if w.is(lexicon.Street) && next.is(lexicon.Street) && next.size() <= 2 {
		return true
	}
	return w.capitalised() && next.shape == lower && !next.is(lexicon.Particle|lexicon.Street) && !s.isLink(next)
}

// doubtYear asks more of a line whose number could be a year: "Oktoberfest 2019".
func (s *scanner) doubtYear(line street, house word) street {
	if isYear(s.spelling(house)) && line.confidence == likely {
		line.confidence = faint
	}
	return line
}

// isLink reports whether w is a short word that joins two capitalised ones.
func (s *scanner) isLink(w word) bool {
	return w.size() <= 5 && !w.is(lexicon.Common) && s.after(w.end).capitalised()
}

// numberFirstConfidence judges the street's name that runs from first to last.
func (s *scanner) numberFirstConfidence(first, last word, plain bool) confidence {
	named := last != first
	switch {
	case named && last.is(lexicon.Street) && !plain && first.shape != lower:
		// "2 TB Hard Drive" has the form of an address too.
		if isAlsoNoun(s.spelling(last)) && first.shape == upper && last.shape != upper {
			return faint
		}
		return certain
	case named && last.is(lexicon.Street) && plain:
		if isAlsoNoun(s.spelling(last)) || first.is(lexicon.Common) && strings.HasSuffix(s.spelling(first), "s") {
			return faint
		}
		return likely
	case named && first.is(lexicon.StreetBefore) && !first.is(lexicon.Common) && !last.is(lexicon.Particle):
		return certain
	case named && last.is(lexicon.StreetWord) && last.capitalised(), s.lexicon.IsStreet(s.spelling(last)):
		return likely
	case named && first.is(lexicon.StreetBefore) && (last.capitalised() || !last.is(lexicon.Common|lexicon.Particle)):
		return likely
	case s.isUnusual(last):
		return likely
	case last.shape == title && !last.is(lexicon.Month|lexicon.Proper), last.shape == lower && s.isUnlisted(last):
		return faint
	}
	return noStreet
}

func isAlsoNoun(streetType string) bool {
	switch strings.ToLower(streetType) {
	case "drive", "highway", "lane", "ct", "sq", "pl", "terrace":
		return true
	}
	return false
}

// numberLast matches "Hauptstraße 5", "Calle Mayor, 12" and "Kossuth u. 4".
func (s *scanner) numberLast(house word) street {
	last := s.before(house.start)
	next := house
	if mark := strings.ToLower(s.spelling(last)); mark == "no" || mark == "nr" || mark == "nº" || mark == "д" {
		last, next = s.before(last.start), last
	}
	gap := s.gap(last, next)
	isAdjacent := gap == " " || gap == ", " || gap == ". " && s.isAbbreviatedStreet(last)
	if !isAdjacent || last.is(lexicon.Unit) {
		return street{}
	}
	line := street{end: house.end}
	for count, w := 0, last; count < longestStreetName && s.isStreetNameWord(w); count++ {
		level := s.numberLastConfidence(w, last)
		if gap == ", " && level < certain {
			level = noStreet
		}
		if line.grows(level, w.capitalised() && !s.startsSentence(w)) || s.isUnusual(w) {
			line.start, line.confidence = w.start, max(level, line.confidence)
		}
		previous := s.before(w.start)
		if !s.joinsStreet(previous, w) || level == certain && w.is(lexicon.StreetBefore) {
			break
		}
		w = previous
	}
	return s.doubtYear(line, house)
}

func (s *scanner) isAbbreviatedStreet(w word) bool {
	return w.is(lexicon.StreetAfter) && w.size() <= 3 || strings.HasSuffix(s.spelling(w), "str")
}

// numberLastConfidence judges the street's name that runs from first to last.
func (s *scanner) numberLastConfidence(first, last word) confidence {
	named := last != first
	isOrdinary := first.is(lexicon.Common) && !first.capitalised() && s.text[first.end] != '.'
	switch {
	case named && isKoreanRoad(s.spelling(first), s.spelling(last)):
		return certain
	case named && first.is(lexicon.StreetBefore) && last.capitalised() && !isOrdinary:
		hasOtherUse := first.is(lexicon.StreetWord|lexicon.Particle) && s.text[first.end] != '.'
		if hasOtherUse || first.is(lexicon.Common) && last.is(lexicon.Common|lexicon.Proper|lexicon.Attested) {
			return likely
		}
		return certain
	case named && last.is(lexicon.StreetAfter) && first.shape == title:
		if last.is(lexicon.Common) && !s.isUnusual(first) {
			return faint
		}
		return certain
	case !named && s.lexicon.IsStreet(s.spelling(last)):
		if last.capitalised() && last.size() > 7 {
			return certain
		}
		return likely
	case s.isUnusual(first), named && first.is(lexicon.StreetBefore) && !isOrdinary, last.is(lexicon.Street) && first.shape == title:
		return likely
	case first.shape == title && !first.is(lexicon.Month|lexicon.Proper), first.shape == lower && s.isUnlisted(first):
		return faint
	}
	return noStreet
}

// isKoreanRoad reports whether two words end as a district's name and a road's do.
func isKoreanRoad(district, road string) bool {
	districtEnd, _ := utf8.DecodeLastRuneInString(district)
	roadEnd, _ := utf8.DecodeLastRuneInString(road)
	return strings.ContainsRune("시군구", districtEnd) && strings.ContainsRune("로길", roadEnd)
}

// namedStreet matches a street without a number, such as "Elm Street" in "she
// lives on Elm Street", from its first word.
func (s *scanner) namedStreet(first word) (Span, bool) {
	if first.is(lexicon.Street) {
		return Span{}, false
	}
	end, typed := 0, false
	for count, w := 0, first; count < longestStreetName && w.shape == title && !w.is(lexicon.Function); count++ {
		end, typed = w.end, count > 0 && w.is(lexicon.Street) || s.lexicon.IsStreet(s.spelling(w))
		next := s.after(w.end)
		if !s.spaced(w, next) || typed {
			break
		}
		w = next
	}
	return Span{first.start, end, Address}, end > 0 && (typed || s.isAtCorner(first.start)) && s.isIntroducedAsAddress(first.start)
}
