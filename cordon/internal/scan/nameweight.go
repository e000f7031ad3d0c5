package scan

import (
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// Evidence for and against a name adds up. Each weight is set by what it must
// reach or outweigh, and testdata/cases.txt holds the sentences that need it.
const (
	nameThreshold = 2 // at which a run of words is a name

	slight     = 0.5               // only breaks a tie
	weak       = 1                 // two such signs make a name
	fair       = 1.5               // makes a name with any other sign
	sufficient = nameThreshold     // makes a name alone
	strong     = 3                 // a listed family name: it survives one weak sign against it
	veryStrong = 4                 // a listed given name: it survives any one sign but a place's or a firm's
	decisive   = 3 * nameThreshold // a title or "Inc": it outweighs any one word

	// A word of place ("in", "near") must sink a given name, and spare one with a family name.
	afterPlaceWord = nameThreshold - veryStrong - slight
	// In another language every word is unlisted, so spelling, which is at most strong, proves nothing.
	amongForeignWords = -strong - slight
)

// weigh adds up the words, then their neighbours, then the passage. Each step
// costs more than the last, and the passage only ever counts against.
func (s *scanner) weigh(n name) float32 {
	weight := s.weighWords(n) + s.weighLead(n) + s.weighBefore(n) + s.weighAfter(n)
	first := n.first()
	switch {
	case weight < nameThreshold:
	case s.code.contains(first.start):
		if !s.isNameInCode(n, weight) {
			return 0
		}
	case s.code.inDocstring(first.start):
		return 0
	case (!first.is(lexicon.Given) || first.shape == lower) && s.isForeign(first.start, n.last().end):
		weight += amongForeignWords
	}
	return weight
}

// isNameInCode accepts a whole name, or a string that a person's field is set
// to. Comments are left alone: the names in them credit authors and algorithms.
func (s *scanner) isNameInCode(n name, weight float32) bool {
	first, last := n.first(), n.last()
	if first.shape != title || last.shape != title || s.code.inComment(first.start) {
		return false
	}
	isString := ascii.OneOf(ascii.At(s.text, first.start-1), `"'`)
	if len(n.words) == 1 {
		return isString && n.lead == certainLead && s.isUnlisted(first)
	}
	return weight >= decisive && (isString || first.is(lexicon.Given)) || isString && n.lead != noLead && s.isUnlisted(last)
}

func (s *scanner) weighWords(n name) float32 {
	var weight float32
	for i, w := range n.words {
		weight += s.weighWord(w)
		if i > 0 && w.shape != initial && !w.is(lexicon.Month) && (s.isUnlisted(w) || w.is(listedName)) {
			weight += weak
		}
	}
	first := n.first()
	if len(n.words) > 1 && first.is(lexicon.Given) && n.last().is(lexicon.Surname) {
		weight += weak
	}
	switch {
	case first.shape == lower && !first.is(lexicon.Given):
		weight -= sufficient
	case first.shape == upper && len(n.words) == 1:
		weight -= strong
	case first.shape == lower:
		weight -= weak
	case first.is(lexicon.Common) && s.startsSentence(first) && (!first.is(lexicon.Given) || !s.isSpeakerOrAddressee(n)):
		weight -= weak
	}
	return weight
}

func (s *scanner) weighWord(w word) float32 {
	switch {
	case w.shape == initial || w.size() == 1:
		return slight
	case w.is(lexicon.Given) && w.tags&otherMeaning == lexicon.Common && w.shape == title:
		return fair
	case w.is(lexicon.Month):
		return slight
	case w.is(listedName) && w.is(otherMeaning):
		return weak
	case w.is(lexicon.Given):
		return veryStrong
	case w.is(lexicon.Surname):
		return strong
	case w.is(lexicon.Particle):
		return 0
	case w.tags != 0:
		return -slight
	case w.size() <= 2:
		return 0
	}
	// An unlisted word goes by its spelling. One that says nothing either way stays under the threshold.
	const neutralSpelling, perLikeness = 1.2, 2
	least := float32(-weak)
	if w.shape == title {
		least = slight
	}
	return min(max(neutralSpelling+perLikeness*s.lexicon.NameLikeness(s.spelling(w)), least), strong)
}

func (s *scanner) weighLead(n name) float32 {
	switch {
	case n.lead == certainLead:
		return decisive
	case n.lead == fieldLead && n.first().shape == caseless:
		return strong
	case n.lead == fieldLead && n.first().shape != lower:
		return weak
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
		return sufficient
	case s.isSaint(previous, gap):
		return -decisive
	case !isClose:
		return 0
	case previous.is(lexicon.PersonBefore), s.isIntroducedAsPerson(n):
		return fair
	case gap != " " && gap != "-":
		return 0
	case previous.is(lexicon.PlaceBefore) && previous.shape == title && !previous.is(lexicon.Function):
		return -decisive
	case previous.is(lexicon.PlaceBefore):
		return afterPlaceWord
	case previous.numeric():
		return -weak
	case previous.is(lexicon.Article):
		return -slight
	case previous.shape == title && !previous.is(lexicon.Function) && !s.startsSentence(previous), gap == "-":
		// Part of a heading or of a product's name.
		return -fair
	}
	return 0
}

// isSaint matches "St. " before a town, a school or a feast, and not at the end of a street.
func (s *scanner) isSaint(w word, gap string) bool {
	if gap != ". " || s.spelling(w) != "St" {
		return false
	}
	before := s.before(w.start)
	return before.shape != title || !s.spaced(before, w)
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

// isIntroducedAsPerson matches the cues of two words: "I am", "kids are", "spoke to".
func (s *scanner) isIntroducedAsPerson(n name) bool {
	switch s.spelling(n.previous) {
	case "m", "am":
		return strings.EqualFold(s.spelling(n.earlier), "i")
	case "is", "are", "was", "s":
		return n.earlier.is(lexicon.PersonBefore) || strings.EqualFold(s.spelling(n.earlier), "who")
	case "to", "of", "from":
		return n.earlier.is(lexicon.Addressing)
	}
	return false
}

func (s *scanner) weighAfter(n name) float32 {
	next := n.next
	gap := s.gap(n.last(), next)
	switch {
	case next.is(lexicon.NameSuffix) && next.capitalised() && s.text[next.start] != 'I':
		return sufficient
	case next.is(lexicon.Organisation|lexicon.Street) && next.shape != lower && (gap == " " || gap == ", " && next.size() <= 4):
		return -decisive
	case gap == " " && len(n.words) == 1 && next.is(lexicon.Product) && next.capitalised():
		return -decisive
	case gap == " " && next.is(lexicon.PersonAfter),
		isApostropheGap(gap) && s.after(next.end).is(lexicon.PersonBefore|lexicon.AddressCue):
		return fair
	case s.isSpeakerOrAddressee(n):
		return weak
	case len(n.words) == 1 && (s.isKey(n.last()) || gap == ", " && next.shape == upper && next.size() == 2):
		// A key, or a town before its state.
		return -sufficient
	case isApostropheGap(gap):
		return slight
	case gap == " " && (next.capitalised() && !next.is(lexicon.Function) || next.numeric() || next.shape == mixed), gap == "-":
		return -fair
	case gap == " " && s.spelling(next) == "and" && s.isOtherName(s.after(next.end)), s.isFollowedByPronoun(next):
		return weak
	}
	return 0
}

// isKey reports whether w ends a quoted key, as in JSON and Python.
func (s *scanner) isKey(w word) bool {
	rest := strings.TrimPrefix(s.text[w.end:], ";")
	return strings.HasPrefix(rest, `":`) || strings.HasPrefix(rest, "':")
}

// isSpeakerOrAddressee matches "Ann: ..." at the start of a line, and "..., Ann?".
func (s *scanner) isSpeakerOrAddressee(n name) bool {
	gap, mark := s.gap(n.previous, n.first()), ascii.At(s.text, n.last().end)
	return mark == ':' && strings.HasSuffix(gap, "\n") && !s.endsLine(n.last().end+1) || gap == ", " && (mark == '?' || mark == '!')
}

func (s *scanner) endsLine(i int) bool {
	return i == len(s.text) || s.text[i] == '\n' || s.text[i] == '\r'
}

func isApostropheGap(gap string) bool { return gap == "'" || gap == "’" }

// isOtherName reports whether w is someone else, as in "Orrin and I" or "Orrin and Maria".
func (s *scanner) isOtherName(w word) bool {
	return s.spelling(w) == "I" || w.shape == title && w.is(listedName) && s.isUnlisted(w)
}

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
	tags := lexicon.Load().Lookup(part)
	return len(part) > 2 && !strings.Contains(part, ".") && (tags == 0 || tags.Has(listedName) && tags&^(listedName|lexicon.Attested) == 0)
}

// IsOrdinary reports whether a word is in everyday use, or names a well-known product.
func IsOrdinary(word string) bool {
	return lexicon.Load().Lookup(word).Has(lexicon.Common | lexicon.Proper | lexicon.Function)
}
