package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/cordon/internal/lexicon"
)

// This file holds the addresses that are known by something other than a street's name.

// postBox matches "P.O. Box 12", its kin in other languages, and military boxes.
func (s *scanner) postBox(house word) street {
	box := s.before(house.start)
	owner := s.before(box.start)
	line := street{box.start, house.end, certain}
	if gap := s.gap(box, house); gap != " " && gap != " #" {
		return street{}
	}
	switch strings.ToLower(s.spelling(box)) {
	case "postfach", "postbus", "postboks", "apartado", "pobox":
		return line
	case "box", "bag", "postal", "postale":
		switch strings.ToLower(s.spelling(owner)) {
		case "po", "gpo", "post", "private", "locked", "caixa", "casella", "boîte":
			line.start = owner.start
			return line
		case "o", "office":
			if post := s.before(owner.start); strings.EqualFold(s.spelling(post), "p") || strings.EqualFold(s.spelling(post), "post") {
				line.start = post.start
				return line
			}
		}
		if branch := s.before(owner.start); owner.shape == number && isMilitaryUnit(s.spelling(branch)) {
			line.start = branch.start
			return line
		}
	}
	if office := strings.ToUpper(s.spelling(owner)); (office == "APO" || office == "FPO" || office == "DPO") && box.size() == len("AE") {
		line.start = s.shipStart(owner)
		return line
	}
	return street{}
}

func isMilitaryUnit(name string) bool {
	return strings.EqualFold(name, "psc") || strings.EqualFold(name, "unit") || strings.EqualFold(name, "cmr")
}

// shipStart takes in the vessel that is named before a fleet post office.
func (s *scanner) shipStart(office word) int {
	w := office
	for range 3 {
		w = s.before(w.start)
		switch strings.ToUpper(s.spelling(w)) {
		case "USS", "USNS", "USNV", "USCGC":
			return w.start
		}
	}
	return office.start
}

// townAndZIP matches "Cupertino, CA 95014", with the capitalised words that lead up to it.
func (s *scanner) townAndZIP(zip word) street {
	if zip.size() != len("95014") && zip.size() != len("95014-2083") {
		return street{}
	}
	state := s.before(zip.start)
	town := s.before(state.start)
	if state.shape != upper || state.size() != 2 || !s.spaced(state, zip) || s.gap(town, state) != ", " || town.shape != title {
		return street{}
	}
	if state.is(lexicon.OtherNumber) {
		return street{} // "Alice, ID 12345"
	}
	first := town
	for range longestStreetName {
		w := s.before(first.start)
		if w.shape != title || w.is(lexicon.Function) || strings.Trim(s.gap(w, first), ", ") != "" {
			break
		}
		first = w
	}
	return street{first.start, zip.end, certain}
}

// unspacedAddress matches an address in Chinese or Japanese, which runs from
// the province to the house without a space.
func (s *scanner) unspacedAddress(house word) (Span, bool) {
	const divisions, longest = "都道府県省市区區町村郡路街", 20
	start, marks := house.start, 0
	for range longest {
		r, size := utf8.DecodeLastRuneInString(s.text[:start])
		if !unicode.Is(unicode.Han, r) {
			break
		}
		if strings.ContainsRune(divisions, r) {
			marks++
		}
		start -= size
	}
	if marks < 2 {
		return Span{}, false
	}
	if postcode := start - len("〒100-0001 "); postcode >= 0 && strings.HasPrefix(s.text[postcode:], "〒") {
		start = postcode
	}
	end := house.start
	for _, r := range s.text[house.start:] {
		if !unicode.IsDigit(r) && !strings.ContainsRune("-丁目番地号號楼樓栋室单元", r) {
			break
		}
		end += utf8.RuneLen(r)
	}
	return Span{start, end, Address}, true
}
