package scan

import (
	"slices"
	"strings"

	"picket/cordon/internal/lexicon"
)

// A brand or a town can pass for a name in one sentence, and rarely does in all
// of them. So all the uses of a word in a text are counted before it is taken for a name.

// manyThings is how many products and places make a text one about things, as a
// review or a catalogue is. In a letter or a roster, the benefit of a doubt goes to a person.
const manyThings = 4

// wordKey is a word, whatever the case of its first letter.
type wordKey struct {
	first byte
	rest  string
}

func wordKeyOf(spelling string) wordKey { return wordKey{spelling[0] | 0x20, spelling[1:]} }

// usage is what the uses of one word add up to.
type usage struct {
	uses     int
	asPerson int // uses whose neighbours speak of a person
	asThing  int // uses whose neighbours speak of a product, a firm or a place
	weight   float32
	proved   bool // one use leaves no doubt
	cued     bool // one use has more than its spelling for it
}

// countUse counts a weighed name for each of its capitalised words.
func (s *scanner) countUse(n name, weight float32) {
	size := float32(len(n.words))
	isName, isThing := weight >= nameThreshold, s.isUsedAsThing(n)
	followsInitial := n.previous.shape == initial && s.spaced(n.previous, n.first()) // "G Okafor", as papers are cited
	// The neighbours' share of the weight is what the words themselves do not explain.
	hasCue := isName && (followsInitial || weight-s.weighWords(n) >= weak)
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

// countLowerCaseUse counts a use in lower case, among words that have their capitals.
func (s *scanner) countLowerCaseUse(w word) {
	if w.tags == 0 && w.shape == lower && !s.isGlued(w.start, w.end) {
		s.count(w, -nameThreshold)
	}
}

func (s *scanner) count(w word, weight float32) *usage {
	key := wordKeyOf(s.spelling(w))
	t := s.usages[key]
	if t == nil {
		t = new(usage)
		s.usages[key] = t
	}
	t.uses, t.weight = t.uses+1, t.weight+weight
	return t
}

// dropNonPersons removes the names that the rest of the text speaks against.
func (s *scanner) dropNonPersons() {
	things := 0
	for _, t := range s.usages {
		if t.asThing > t.asPerson {
			things++
		}
	}
	s.found = slices.DeleteFunc(s.found, func(span Span) bool {
		return span.Kind == Person && s.isNonPerson(s.text[span.Start:span.End], things >= manyThings)
	})
}

// isNonPerson never doubts a given name with a family name, even if a firm bears them.
func (s *scanner) isNonPerson(name string, amongThings bool) bool {
	var tags lexicon.Tags
	var isProved, isUnlikely, isThing bool
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '-' })
	for _, part := range parts {
		own := s.lexicon.Lookup(part)
		if tags.Has(lexicon.Given) && (own.Has(lexicon.Surname) || !own.Has(otherMeaning)) {
			return false
		}
		tags |= own
		if t := s.usages[wordKeyOf(part)]; t != nil {
			isProved = isProved || t.proved
			isUnlikely = isUnlikely || own == 0 && (t.isUnlikely() || t.isThing())
			isThing = isThing || t.makesThing(own, len(parts) == 1)
		}
	}
	return !isProved && (amongThings && isThing || isUnlikely && !tags.Has(listedName))
}

// makesThing judges one word of a name, in a text about things.
func (t *usage) makesThing(tags lexicon.Tags, isAlone bool) bool {
	if !isAlone {
		return t.isThing() && !tags.Has(lexicon.Common)
	}
	return t.isThing() || tags == 0 && !t.isOften(t.asPerson)
}

// isOften reports whether count is at least a quarter of the uses.
func (t *usage) isOften(count int) bool { return 4*count >= t.uses }

// isThing asks for a repeated cue, and twice as many as speak of a person.
func (t *usage) isThing() bool {
	return t.asThing >= 2 && t.asThing > 2*t.asPerson && t.isOften(t.asThing)
}

// isUnlikely asks more of a word that is used often: a person gets a cue sooner or later.
func (t *usage) isUnlikely() bool {
	const often = 4
	needed := float32(nameThreshold - slight)
	if t.uses >= often {
		needed = nameThreshold + slight
	}
	return t.uses > 1 && t.weight/float32(t.uses) < needed || t.uses >= often && !t.cued
}
