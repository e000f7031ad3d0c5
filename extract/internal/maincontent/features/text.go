package features

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/extract/internal/passage"
	"picket/internal/ascii"
)

const (
	// proseSize is the size from which unlinked text counts as prose.
	proseSize = 60
	// leadingWords is how many words of a passage are looked up.
	leadingWords = 12
	// ideographSize is how many letters one Chinese, Japanese or Korean character is worth.
	ideographSize = 2.5
)

// text is what is known of the passage with the same position.
type text struct {
	holder int // the innermost element that holds all of it
	words  []Word
	topics Topic

	// These are in characters, without white space.
	size, linked, pageLinked, strong, emphasised, prose float32
	digits, capitals, stops, commas                     float32

	links         int
	last          rune
	opensWithMore bool
	hasPrice      bool
	startsLink    bool
	endsLink      bool

	copies, earlierCopies int     // of the same text on the page
	inTitle, ofTitle      float32 // shares of its words that the title has, and the reverse
}

func (s *Survey) surveyTexts(title string) {
	s.texts = make([]text, len(s.Passages))
	titleWords := appendTextWords(nil, title, 2*leadingWords)
	words := make([]Word, 0, len(s.Passages)*leadingWords/2)
	copies, keys := make(map[Word]int, len(s.texts)), make([]Word, len(s.texts))
	for i := range s.Passages {
		t, start := &s.texts[i], len(words)
		s.measure(t, &s.Passages[i])
		for _, run := range s.Passages[i].Runs {
			words = appendTextWords(words, run.Node.Text, start+leadingWords)
		}
		t.words = words[start:len(words):len(words)]
		t.readWords(titleWords)

		keys[i] = Word(t.size)
		for _, word := range t.words {
			keys[i] = pairOf(keys[i], word)
		}
		t.earlierCopies = copies[keys[i]]
		copies[keys[i]]++
	}
	for i := range s.texts {
		s.texts[i].copies = copies[keys[i]]
	}
	s.findHeadline()
	s.isForum = s.callsItselfForum(titleWords)
}

func (s *Survey) measure(t *text, p *passage.Passage) {
	t.holder = p.Block
	if len(p.Runs) == 0 {
		return
	}
	for _, run := range p.Runs {
		holder, size := &s.elements[run.Holder], t.count(run.Node.Text)
		t.linked += size * one(holder.inLink)
		t.pageLinked += size * one(holder.inPageLink)
		t.strong += size * one(holder.inStrong)
		t.emphasised += size * one(holder.inEmphasis)
		if holder.inLink && (!t.endsLink || run.Spaced) {
			t.links++
		}
		t.endsLink = holder.inLink
	}
	first, last := p.Runs[0], p.Runs[len(p.Runs)-1]
	t.startsLink = s.elements[first.Holder].inLink
	t.last, _ = utf8.DecodeLastRuneInString(strings.TrimRightFunc(last.Node.Text, isTrailer))
	if strings.HasSuffix(strings.TrimRight(last.Node.Text, " \n\t]"), "...") {
		t.last = '…'
	}
	for t.holder = last.Holder; t.holder > first.Holder || s.elements[t.holder].last < first.Holder; {
		t.holder = s.Elements[t.holder].Parent
	}
	if unlinked := t.size - t.linked; unlinked >= proseSize && s.elements[t.holder].inherited&(NavTag|ControlTag) == 0 {
		t.prose = unlinked
	}
}

func isTrailer(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"')]”’»`, r) }

// count adds up the characters of a run, and returns its size.
func (t *text) count(run string) float32 {
	var size, digits, capitals, stops, commas float32
	for _, r := range run {
		switch {
		case r <= ' ':
			continue
		case r < utf8.RuneSelf && ascii.IsLower(byte(r)):
		case '0' <= r && r <= '9':
			digits++
		case r == '.' || r == '?' || r == '!' || r == '。':
			stops++
		case r == ',' || r == '，' || r == '、':
			commas++
		case r == '$' || r == '€' || r == '£' || r == '₹' || r == '¥':
			t.hasPrice = true
		case r == '©':
			t.topics |= topicLegal
		case r >= '\u3040' && r < '\ud7b0':
			size += ideographSize - 1
		case unicode.IsUpper(r):
			capitals++
		}
		size++
	}
	t.size += size
	t.digits += digits
	t.capitals += capitals
	t.stops += stops
	t.commas += commas
	return size
}

func (t *text) readWords(titleWords []Word) {
	topics := topicWords()
	shared := 0
	for i, word := range t.words {
		t.topics |= topics[word]
		if i > 0 {
			t.topics |= topics[pairOf(t.words[i-1], word)]
		}
		t.opensWithMore = t.opensWithMore || i < 2 && t.topics&topicMore != 0
		if slices.Contains(titleWords, word) {
			shared++
		}
	}
	t.inTitle = ratio(float32(shared), float32(len(t.words)))
	t.ofTitle = ratio(float32(shared), float32(min(len(titleWords), leadingWords)))
}

// callsItselfForum looks at the title and at the trail of links that leads to the headline.
func (s *Survey) callsItselfForum(titleWords []Word) bool {
	const trail, longCrumb = 5, 40
	words := slices.Clone(titleWords[max(len(titleWords)-trail, 0):])
	for i := max(s.title-trail, 0); i < s.title; i++ {
		if t := &s.texts[i]; t.size < longCrumb || s.elements[t.holder].inherited&Breadcrumb != 0 {
			words = append(words, t.words...)
		}
	}
	return slices.Contains(words, wordOf("forum")) || slices.Contains(words, wordOf("forums"))
}

func (s *Survey) findHeadline() {
	const longest = 200
	var bestScore float32
	for i := range s.texts {
		t, holder := &s.texts[i], &s.elements[s.texts[i].holder]
		if t.size > longest {
			continue
		}
		score := t.inTitle*t.ofTitle + 0.6*one(holder.heading == 1) + 0.2*one(holder.heading > 0) -
			0.2*one(holder.inLink) - 0.3*one(holder.inherited&(NavTag|FooterTag|Breadcrumb) != 0)
		if score > bestScore {
			s.title, s.titleHolder, bestScore = i, t.holder, score
		}
	}
}
