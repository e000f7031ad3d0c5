package scan

import (
	"slices"
	"strings"
)

// A brand or a town can pass for a name in one sentence, and rarely does in all
// of them. So the uses of an unlisted word vote on what it is.

// ballot is a word, whatever the case of its first letter.
type ballot struct {
	first byte
	rest  string
}

func ballotOf(spelling string) ballot { return ballot{spelling[0] | 0x20, spelling[1:]} }

type tally struct {
	uses   int
	weight float32
	proved bool // one use leaves no doubt
	cued   bool // one use has more than its spelling for it
}

// vote counts a weighed name for each of its unlisted words.
func (s *scanner) vote(n name, weight float32) {
	for _, w := range n.words {
		if w.tags == 0 && w.shape == title {
			s.count(w, tally{
				weight: weight / float32(len(n.words)),
				proved: weight >= 2*nameThreshold+float32(len(n.words)-1),
				cued:   weight >= nameThreshold && (len(n.words) > 1 || weight-s.weighWords(n) >= 1),
			})
		}
	}
}

// voteAgainst counts a use in lower case, among words that have their capitals.
func (s *scanner) voteAgainst(w word) {
	if w.tags == 0 && w.shape == lower && !s.isGlued(w.start, w.end) {
		s.count(w, tally{weight: -nameThreshold})
	}
}

func (s *scanner) count(w word, use tally) {
	if s.votes == nil {
		s.votes = map[ballot]tally{}
	}
	key := ballotOf(s.spelling(w))
	t := s.votes[key]
	s.votes[key] = tally{t.uses + 1, t.weight + use.weight, t.proved || use.proved, t.cued || use.cued}
}

// dropOutvoted removes the names that have an outvoted word and no listed one.
func (s *scanner) dropOutvoted() {
	s.found = slices.DeleteFunc(s.found, func(span Span) bool {
		if span.Kind != Person {
			return false
		}
		outvoted := false
		for part := range strings.FieldsSeq(s.text[span.Start:span.End]) {
			if s.lexicon.Lookup(part).Has(listedName) {
				return false
			}
			outvoted = outvoted || s.votes[ballotOf(part)].isLost()
		}
		return outvoted
	})
}

// isLost asks more of a word that is used often: a person gets a cue sooner or later.
func (t tally) isLost() bool {
	const often = 4
	needed := float32(nameThreshold - 0.5)
	if t.uses >= often {
		needed = nameThreshold + 0.5
	}
	return !t.proved && (t.uses > 1 && t.weight/float32(t.uses) < needed || t.uses >= often && !t.cued)
}
