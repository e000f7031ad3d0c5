package scan

import (
	"slices"
	"strings"

	"picket/cordon/internal/lexicon"
)

// A brand or a town can pass for a name in one sentence, and rarely does in all
// of them. So the uses of a word vote on what it is.

// manyThings is how many products and places make a text one about things, as a
// review or a catalogue is. In a letter or a roster, the benefit of a doubt goes to a person.
const manyThings = 4

// ballot is a word, whatever the case of its first letter.
type ballot struct {
	first byte
	rest  string
}

func ballotOf(spelling string) ballot { return ballot{spelling[0] | 0x20, spelling[1:]} }

// tally is what the uses of one word add up to.
type tally struct {
	uses     int
	asPerson int // uses whose neighbours speak of a person
	asThing  int // uses whose neighbours speak of a product, a firm or a place
	weight   float32
	proved   bool // one use leaves no doubt
	cued     bool // one use has more than its spelling for it
}

// vote counts a weighed name for each of its capitalised words.
func (s *scanner) vote(n name, weight float32) {
	size := float32(len(n.words))
	isName, isThing := weight >= nameThreshold, s.isUsedAsThing(n)
	followsInitial := n.previous.shape == initial && s.spaced(n.previous, n.first()) // "G Okafor", as papers are cited
	hasCue := isName && (followsInitial || weight-s.weighWords(n) >= 1)
	for _, w := range n.words {
		if w.shape != title {
			continue
		}
		t := s.count(w, weight/size)
		t.proved = t.proved || n.lead == certainLead || w.tags == 0 && !isThing && weight >= 2*nameThreshold+size-1
		t.cued = t.cued || hasCue || isName && size > 1
		if isThing {
			t.asThing++
		} else if hasCue {
			t.asPerson++
		}
	}
}

// voteAgainst counts a use in lower case, among words that have their capitals.
func (s *scanner) voteAgainst(w word) {
	if w.tags == 0 && w.shape == lower && !s.isGlued(w.start, w.end) {
		s.count(w, -nameThreshold)
	}
}

func (s *scanner) count(w word, weight float32) *tally {
	key := ballotOf(s.spelling(w))
	t := s.votes[key]
	if t == nil {
		t = new(tally)
		s.votes[key] = t
	}
	t.uses, t.weight = t.uses+1, t.weight+weight
	return t
}

// dropOutvoted removes the names that the rest of the text speaks against.
func (s *scanner) dropOutvoted() {
	things := 0
	for _, t := range s.votes {
		if t.asThing > t.asPerson {
			things++
		}
	}
	s.found = slices.DeleteFunc(s.found, func(span Span) bool {
		return span.Kind == Person && s.isOutvoted(s.text[span.Start:span.End], things >= manyThings)
	})
}

// isOutvoted never doubts a given name with a family name, even if a firm bears them.
func (s *scanner) isOutvoted(name string, amongThings bool) bool {
	var tags lexicon.Tags
	var isProved, isUnlikely, isThing bool
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '-' })
	for _, part := range parts {
		own := s.lexicon.Lookup(part)
		if tags.Has(lexicon.Given) && (own.Has(lexicon.Surname) || !own.Has(otherMeaning)) {
			return false
		}
		tags |= own
		if t := s.votes[ballotOf(part)]; t != nil {
			isProved = isProved || t.proved
			isUnlikely = isUnlikely || own == 0 && (t.isUnlikely() || t.isThing())
			isThing = isThing || t.makesThing(own, len(parts) == 1)
		}
	}
	return !isProved && (amongThings && isThing || isUnlikely && !tags.Has(listedName))
}

// makesThing judges one word of a name, in a text about things.
func (t *tally) makesThing(tags lexicon.Tags, isAlone bool) bool {
	if !isAlone {
		return t.isThing() && !tags.Has(lexicon.Common)
	}
	return t.isThing() || tags == 0 && 4*t.asPerson < t.uses
}

func (t *tally) isThing() bool {
	return t.asThing >= 2 && t.asThing > 2*t.asPerson && 4*t.asThing >= t.uses
}

// isUnlikely asks more of a word that is used often: a person gets a cue sooner or later.
func (t *tally) isUnlikely() bool {
	const often = 4
	needed := float32(nameThreshold - 0.5)
	if t.uses >= often {
		needed = nameThreshold + 0.5
	}
	return t.uses > 1 && t.weight/float32(t.uses) < needed || t.uses >= often && !t.cued
}
