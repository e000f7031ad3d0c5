package scan

import (
	"slices"
	"strings"

	"picket/cordon/internal/lexicon"
)

// lead is what the words before a candidate say about it.
type lead int

const (
	noLead      lead = iota
	fieldLead        // "name:", which things have too
	certainLead      // a title, "my name is", "last_name:"
)

// leadOf reads the two words before w.
func (s *scanner) leadOf(earlier, previous, w word) lead {
	if previous.shape == absent || w.start-previous.end > longestGap {
		return noLead
	}
	gap := s.gap(previous, w)
	switch {
	case previous.is(lexicon.Title):
		endsSentence := gap != " " && previous.shape == lower && w.shape == title && w.is(lexicon.Common) && !w.is(listedName) // "a miss. Combine"
		if previous.shape != upper && (gap == " " || gap == ". " || gap == ".") && !earlier.numeric() && !endsSentence {
			return certainLead
		}
	case earlier.is(lexicon.NameLabel) && (previous.is(lexicon.Filler) || s.spelling(previous) == "s"):
		// "The names of suppliers" says whose they are, and gives none.
		if s.spelling(previous) != "of" || w.shape != lower {
			return s.ownedLead(earlier)
		}
	case previous.is(lexicon.Function) && gap == " " && earlier.is(lexicon.PhoneCue):
		// "They call me Ishmael", but not "call me Monday".
		isPronoun := s.spelling(previous) == "me" || previous.is(lexicon.Pronoun)
		if isPronoun && strings.HasPrefix(s.spelling(earlier), "call") && !w.is(lexicon.Proper|lexicon.Month) && w.shape != upper {
			return certainLead
		}
	case previous.is(lexicon.NameLabel):
		isVerb := w.shape == lower && w.is(lexicon.Common) // "names will change"
		if gap == " " && !isVerb || isFieldGap(gap) {
			return s.ownedLead(previous)
		}
	case previous.shape == mixed && isFieldGap(gap):
		return s.fieldNameLead(s.spelling(previous))
	}
	return noLead
}

func isFieldGap(gap string) bool {
	return strings.ContainsAny(gap, ":=?>：") && strings.Trim(gap, " :=?>：\"'\\*") == ""
}

// ownedLead tells a person's name from a file's by the word before the label.
func (s *scanner) ownedLead(label word) lead {
	owner := s.before(label.start)
	if s.spelling(owner) == "s" {
		owner = s.before(owner.start)
	}
	if !strings.EqualFold(s.spelling(label), "name") || isPersonalOwner(s.spelling(owner), owner.tags) {
		return certainLead
	}
	return fieldLead
}

func (s *scanner) fieldNameLead(field string) lead {
	parts := slices.Collect(partsOf(field))
	if len(parts) == 0 || !s.lexicon.Lookup(parts[len(parts)-1]).Has(lexicon.NameLabel) {
		return noLead
	}
	if owner := parts[max(0, len(parts)-2)]; isPersonalOwner(owner, s.lexicon.Lookup(owner)) {
		return certainLead
	}
	return fieldLead
}

func isPersonalOwner(owner string, tags lexicon.Tags) bool {
	switch strings.ToLower(owner) {
	case "my", "your", "first", "last", "middle", "full", "given", "family", "maiden", "legal":
		return true
	}
	return tags.Has(lexicon.Pronoun|lexicon.PersonBefore) && !tags.Has(lexicon.Function)
}
