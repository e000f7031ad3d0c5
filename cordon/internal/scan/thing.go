package scan

import (
	"strings"

	"picket/cordon/internal/lexicon"
)

// isUsedAsThing reports whether a name stands where a product's, a firm's or a place's would.
func (s *scanner) isUsedAsThing(n name) bool {
	return n.lead != certainLead && (s.followsThingCue(n) || s.precedesThingCue(n))
}

// followsThingCue matches "the Orrin", "the new Orrin", "near Orrin" and "Yamaha Orrin".
func (s *scanner) followsThingCue(n name) bool {
	previous := n.previous
	if !s.spaced(previous, n.first()) || previous.shape == initial || previous.is(lexicon.PersonBefore|lexicon.Title) {
		return false
	}
	isAdjective := previous.is(lexicon.ProductAdjective) && n.earlier.is(lexicon.Determiner)
	isMaker := previous.capitalised() && previous.is(lexicon.Proper) && !previous.is(lexicon.Common|listedName)
	isPlace := previous.is(lexicon.PlaceBefore) && !n.first().is(lexicon.Given) // not "look at Maria"
	return previous.is(lexicon.Determiner) || isPlace || isAdjective || isMaker
}

// precedesThingCue matches "Orrin Motors", "Orrin™" and "Orrin X200".
func (s *scanner) precedesThingCue(n name) bool {
	next, rest := n.next, s.text[n.last().end:]
	switch {
	case strings.HasPrefix(rest, "®"), strings.HasPrefix(rest, "™"):
		return true
	case s.spaced(n.last(), next):
		isModel := (next.shape == coded || next.shape == upper) && !n.first().is(lexicon.Given)
		return next.is(lexicon.Organisation) || isModel && !next.is(lexicon.NameSuffix|lexicon.PersonBefore)
	}
	return false
}
