package scan

import (
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// longestName is the most words in one name.
const longestName = 6

const (
	listedName   = lexicon.Given | lexicon.Surname
	otherMeaning = lexicon.Common | lexicon.Proper | lexicon.Place | lexicon.Month
)

// name is a run of words that may be someone's name.
type name struct {
	words    []word
	earlier  word // the two words before it
	previous word
	next     word
	lead     lead
}

func (n name) first() word { return n.words[0] }
func (n name) last() word  { return n.words[len(n.words)-1] }

// findNames reads every word, and weighs each run that could be a name.
func (s *scanner) findNames() {
	var words [longestName]word
	var previous, earlier word
	for i := wordStart(s.text, 0); i < len(s.text); i = wordStart(s.text, previous.end) {
		w := s.read(s.text, i)
		if isWorthWeighing(w) && !s.isPathSegment(w) {
			if span, ok := s.nameAt(name{words: append(words[:0], w), earlier: earlier, previous: previous}); ok {
				s.add(span)
				w.end = span.End
			}
		}
		previous, earlier = w, previous
	}
	s.dropNonPersons()
}

// isWorthWeighing passes over numbers and words of grammar, and ordinary words in lower case.
func isWorthWeighing(w word) bool {
	switch w.shape {
	case lower:
		return w.tags == 0 || w.is(listedName)
	case title:
		return !w.is(lexicon.Function) || w.is(listedName)
	}
	return w.shape == upper || w.shape == initial || w.shape == caseless
}

// isPathSegment spares the words of URLs and user agents the weighing, which would refuse them.
func (s *scanner) isPathSegment(w word) bool {
	return ascii.At(s.text, w.end) == '/' && w.shape != initial
}

func (s *scanner) nameAt(n name) (Span, bool) {
	if n.first().shape == title && n.previous.is(lexicon.Function) && n.previous.shape == lower {
		if span, ok := s.namedStreet(n.first()); ok && !s.code.contains(span.Start) {
			return span, true
		}
	}
	n.lead = s.leadOf(n.earlier, n.previous, n.first())
	if !s.canStartName(n) {
		s.countLowerCaseUse(n.first())
		return Span{}, false
	}
	s.extendName(&n)
	span := Span{n.first().start, n.last().end, Person}
	if n.next.is(lexicon.NameSuffix) && n.next.shape != lower && len(s.gap(n.last(), n.next)) <= 2 {
		span.End = n.next.end
	}
	isInitials := n.first().shape == initial && n.last().shape == initial
	isIdentifier := (len(n.words) == 1 || n.first().shape == lower) && s.isGlued(span.Start, span.End)
	if isInitials || isIdentifier {
		return Span{}, false
	}
	weight := s.weigh(n)
	s.countUse(n, weight)
	return span, weight >= nameThreshold
}

// isUnlisted reports whether nothing is known of a word, or only that it is a name.
func (s *scanner) isUnlisted(w word) bool {
	return w.tags&^(listedName|lexicon.Attested) == 0 && (w.is(listedName) || w.tags == 0 && !s.lexicon.IsInflected(s.spelling(w)))
}

func (s *scanner) canStartName(n name) bool {
	w := n.first()
	if w.is(lexicon.Title) {
		return false
	}
	switch w.shape {
	case title:
		return w.is(listedName|lexicon.Particle) || n.lead == certainLead || s.isUnlisted(w) || s.isBeforeInitial(w)
	case initial:
		isCountry := strings.HasPrefix(s.text[w.start:], "U.S.") || strings.HasPrefix(s.text[w.start:], "U.K.")
		return ascii.At(s.text, w.end) == '.' && ascii.At(s.text, w.start-1) != '.' && !isCountry
	case upper:
		return w.size() > 2 && (w.is(listedName) || n.lead != noLead && w.tags == 0)
	case lower:
		return w.size() > 2 && !w.is(lexicon.Function) && s.mayBeLowerCaseName(n)
	case caseless:
		return n.lead != noLead && w.size() <= 24
	}
	return false
}

// isBeforeInitial reports whether w is the first of three words such as "Sunny K Adeyemi".
func (s *scanner) isBeforeInitial(w word) bool {
	if ascii.At(s.text, w.end) != ' ' || !ascii.IsUpper(ascii.At(s.text, w.end+1)) || !ascii.OneOf(ascii.At(s.text, w.end+2), " .") {
		return false
	}
	last := s.after(w.end + 2)
	return last.shape == title && s.isUnlisted(last) && !s.startsSentence(w)
}

// mayBeLowerCaseName is true where capitals are missing from the whole passage,
// so that their absence says nothing.
func (s *scanner) mayBeLowerCaseName(n name) bool {
	w := n.first()
	if n.lead == certainLead || w.is(lexicon.Given) && !w.is(lexicon.Common) {
		return true
	}
	const reach = 200
	isPlain := func(c byte) bool { return !ascii.IsUpper(c) }
	lead := s.text[max(0, w.start-reach):w.start]
	return ascii.SkipBack(lead, len(lead), isPlain) == 0 && ascii.All(ascii.Window(s.text, w.end, reach)[w.end:], isPlain) &&
		(w.is(lexicon.Given) || s.isUnlisted(w))
}

// extendName adds the words that continue the name, and notes the one after them.
func (s *scanner) extendName(n *name) {
	for {
		n.next = s.after(n.last().end)
		if len(n.words) == longestName || !s.joinsName(n.last(), n.next) || !s.continuesName(*n, n.next) {
			break
		}
		n.words = append(n.words, n.next)
	}
	// A particle needs a word after it, and a last capital may be "I" or "A".
	for len(n.words) > 1 && (n.last().is(lexicon.Particle) && n.last().shape == lower ||
		n.last().size() == 1 && (ascii.At(s.text, n.last().end) != '.' || n.last().shape == lower)) {
		n.next, n.words = n.last(), n.words[:len(n.words)-1]
	}
}

func (s *scanner) joinsName(left, right word) bool {
	switch s.gap(left, right) {
	case "-":
		return right.shape == title || s.isSyllable(right)
	case ", ":
		// Records write "SMITH, JOHN".
		return left.shape == upper && left.is(lexicon.Surname) && right.shape == upper && right.is(lexicon.Given)
	case ". ", ".":
		return left.shape == initial || left.size() == 1
	}
	return s.spaced(left, right)
}

// isSyllable reports whether w can be the second half of a Korean or Chinese given name: Eun-ji.
func (s *scanner) isSyllable(w word) bool {
	return w.shape == lower && w.size() <= 5 && !w.is(lexicon.Function) && (s.isUnlisted(w) || w.size() <= 3)
}

func (s *scanner) continuesName(n name, w word) bool {
	last, first := n.last(), n.first()
	if first.shape == caseless || w.shape == caseless {
		return first.shape == w.shape && len(n.words) == 1
	}
	switch w.shape {
	case initial:
		return true
	case title:
		if w.is(lexicon.Function|lexicon.Title|lexicon.NameSuffix) && !w.is(listedName|lexicon.Particle) || w.is(lexicon.Organisation|lexicon.Product) {
			return false
		}
		// After a given name or an initial, any capitalised word can be a family name.
		awaitsSurname := len(n.words) == 1 && (last.is(lexicon.Given) && last.shape == title || n.lead == certainLead) || last.shape == initial && len(n.words) > 1
		return w.is(listedName|lexicon.Particle) || s.isUnlisted(w) || awaitsSurname && !w.is(lexicon.Month) && s.gap(last, w) != "-"
	case upper:
		return w.size() > 2 && s.isUnlisted(w) && (w.is(listedName) || last.is(lexicon.Given) || n.lead != noLead)
	case lower:
		if first.shape != lower {
			return s.gap(last, w) == "-" || w.is(lexicon.Particle) && s.spelling(w) != "do" && s.spelling(w) != "ten"
		}
		isInitial := w.size() == 1 && !w.is(lexicon.Function)
		isSurname := w.is(lexicon.Surname) && (last.is(lexicon.Given) || last.size() == 1)
		return isInitial || isSurname || w.size() > 2 && s.isUnlisted(w)
	}
	return false
}
