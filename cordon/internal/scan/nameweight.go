package scan

import (
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// nameThreshold is the weight of evidence at which a run of words is a name.
const nameThreshold = 2

// isName weighs the words, then their neighbours, then the passage. Each step
// costs more than the last, and the passage only ever counts against.
func (s *scanner) isName(n name) bool {
	weight := s.weighWords(n) + s.weighLead(n) + s.weighBefore(n) + s.weighAfter(n)
	if weight < nameThreshold {
		return false
	}
	if s.code.holds(n.first().start) {
		return s.isNameInCode(n)
	}
	if !n.first().is(lexicon.Given) || n.first().shape == lower {
		if s.isForeign(n.first().start, n.last().end) {
			weight -= 3.5
		}
	}
	return weight >= nameThreshold
}

// isNameInCode accepts only a string that a person's field is set to, or that is a whole name.
func (s *scanner) isNameInCode(n name) bool {
	isString := ascii.OneOf(ascii.At(s.text, n.first().start-1), `"'`)
	isFull := len(n.words) > 1 && n.first().is(lexicon.Given) && n.first().shape == title && n.last().shape == title &&
		(n.last().is(lexicon.Surname) || s.isUnlisted(n.last()))
	return isString && (isFull || n.lead == certainLead && n.first().shape == title && s.isUnlisted(n.first()))
}

func (s *scanner) weighWords(n name) float32 {
	var weight float32
	for i, w := range n.words {
		weight += s.weighWord(w)
		if i > 0 && w.shape != initial && (s.isUnlisted(w) || w.is(listedName)) {
			weight++
		}
	}
	first := n.first()
	if len(n.words) > 1 && first.is(lexicon.Given) && n.last().is(lexicon.Surname) {
		weight++
	}
	switch {
	case first.shape == lower && !first.is(lexicon.Given):
		weight -= 2.5
	case first.shape == lower, first.shape == upper && len(n.words) == 1:
		weight--
	case first.is(lexicon.Common) && s.startsSentence(first):
		weight--
	}
	return weight
}

func (s *scanner) weighWord(w word) float32 {
	const otherMeaning = lexicon.Common | lexicon.Proper | lexicon.Place | lexicon.Month
	switch {
	case w.shape == initial || w.size() == 1:
		return 0.5
	case w.is(listedName) && w.is(otherMeaning):
		return 1
	case w.is(lexicon.Given):
		return 4
	case w.is(lexicon.Surname):
		return 3
	case w.is(lexicon.Particle):
		return 0
	case w.tags != 0:
		return -0.5
	case w.size() <= 2:
		return 0
	}
	likeness := s.lexicon.NameLikeness(s.spelling(w))
	return min(max(1.2+2*likeness, -1), 3)
}

func (s *scanner) weighLead(n name) float32 {
	switch {
	case n.lead == certainLead:
		return 6
	case n.lead == fieldLead && n.first().shape == caseless:
		return 3
	case n.lead == fieldLead && n.first().shape != lower:
		return 1
	}
	return 0
}

func (s *scanner) weighBefore(n name) float32 {
	previous, first := n.previous, n.first()
	if n.lead == certainLead || previous.shape == absent {
		return 0
	}
	gap := s.gap(previous, first)
	isClose := len(gap) <= 3 && !strings.ContainsAny(gap, ".!?\n")
	switch {
	case s.continuesListOfNames(first):
		return 2
	case !isClose:
		return 0
	case previous.is(lexicon.PersonBefore), s.isSelfIntroduction(previous):
		return 1.5
	case gap != " " && gap != "-":
		return 0
	case previous.is(lexicon.PlaceBefore):
		return -2.5
	case previous.is(lexicon.Article), previous.numeric():
		return -1
	case previous.shape == title && !previous.is(lexicon.Function) && !s.startsSentence(previous), gap == "-":
		// Part of a heading or of a product's name.
		return -1.5
	}
	return 0
}

// continuesListOfNames reports whether a name was found just before "and" or a comma.
func (s *scanner) continuesListOfNames(w word) bool {
	if len(s.found) == 0 {
		return false
	}
	switch s.text[s.found[len(s.found)-1].End:w.start] {
	case ", ", " and ", ", and ", " & ", " or ", " to ":
		return true
	}
	return false
}

// isSelfIntroduction reports whether w ends "I'm" or "I am".
func (s *scanner) isSelfIntroduction(w word) bool {
	verb := s.spelling(w)
	return (verb == "m" || verb == "am") && strings.EqualFold(s.spelling(s.before(w.start)), "i")
}

func (s *scanner) weighAfter(n name) float32 {
	next := n.next
	gap := s.gap(n.last(), next)
	switch {
	case next.is(lexicon.NameSuffix) && next.capitalised():
		return 2
	case next.is(lexicon.Organisation|lexicon.Street) && next.shape != lower && (gap == " " || gap == ", " && next.size() <= 4):
		return -6
	case gap == " " && next.is(lexicon.PersonAfter), isApostropheGap(gap) && s.after(next.end).is(lexicon.PersonBefore|lexicon.AddressCue):
		return 1.5
	case strings.HasPrefix(s.text[n.last().end:], ":") && strings.Contains(s.gap(n.previous, n.first()), "\n"):
		// A speaker in a dialogue.
		return 0.5
	case isApostropheGap(gap):
		return 0.5
	case gap == " " && (next.capitalised() && !next.is(lexicon.Function) || next.numeric() || next.shape == mixed), gap == "-":
		return -1.5
	case s.isFollowedByPronoun(next):
		return 1
	}
	return 0
}

func isApostropheGap(gap string) bool { return gap == "'" || gap == "’" }

func (s *scanner) isFollowedByPronoun(w word) bool {
	for range 8 {
		if w.is(lexicon.Pronoun) {
			return true
		}
		w = s.after(w.end)
	}
	return false
}

// IsDistinctive reports whether a word of a name can stand for that name
// wherever it appears, as "Okafor" can and "May" cannot.
func IsDistinctive(part string) bool {
	return len(part) > 2 && lexicon.Load().Lookup(part)&^(listedName|lexicon.Frequent) == 0
}
