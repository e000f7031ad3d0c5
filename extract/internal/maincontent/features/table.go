package features

import (
	"math/bits"
	"slices"
	"strings"

	"picket/extract/internal/maincontent/forest"
	"picket/internal/parallel"
)

// Table returns the features, a row for each passage.
func (s *Survey) Table(lexicon Lexicon) forest.Table {
	sections := []func(*table){
		s.addText, s.addTags, s.addTopics, s.addCues, s.addGroups, s.addPlace, s.addPage, s.addBulk,
		func(t *table) { s.addRecords(t, func(e *element) int { return e.outerRecord }) },
		func(t *table) { s.addRecords(t, func(e *element) int { return e.innerRecord }) },
		func(t *table) { s.addLookalikes(t, s.shapes) },
		func(t *table) {
			s.addLookalikes(t, s.familiesBy(func(i int) Word { return s.elements[s.Passages[i].Block].path }))
		},
		func(t *table) { s.addLexicon(t, lexicon) },
	}
	columns := make([][][]byte, len(sections))
	parallel.Each(len(sections), func(i int) {
		t := table{forest.Table{Rows: len(s.texts)}}
		sections[i](&t)
		columns[i] = t.Columns
	})
	return forest.Table{Rows: len(s.texts), Columns: slices.Concat(columns...)}
}

func (s *Survey) addText(t *table) {
	of := func(value func(*text) byte) { t.add(func(i int) byte { return value(&s.texts[i]) }) }
	withNeighbours := func(value func(*text) byte) {
		of(value)
		column := t.last()
		t.addShifted(column, -1)
		t.addShifted(column, 1)
	}
	withNeighbours(func(x *text) byte { return amount(x.size) })
	withNeighbours(func(x *text) byte { return share(ratio(x.linked, x.size)) })
	withNeighbours(func(x *text) byte { return flag(strings.ContainsRune(".!?。！？", x.last)) })
	withNeighbours(func(x *text) byte { return byte(s.elements[x.holder].heading) })
	of(func(x *text) byte { return share(ratio(x.pageLinked, x.size)) })
	of(func(x *text) byte { return share(ratio(x.strong, x.size)) })
	of(func(x *text) byte { return share(ratio(x.emphasised, x.size)) })
	of(func(x *text) byte { return share(2 * ratio(x.digits, x.size)) })
	of(func(x *text) byte { return share(2 * ratio(x.capitals, x.size)) })
	of(func(x *text) byte { return amount(x.stops) })
	of(func(x *text) byte { return amount(x.commas) })
	of(func(x *text) byte { return amount(x.links) })
	of(func(x *text) byte { return flag(x.last == '…') })
	of(func(x *text) byte { return flag(x.last == ':') + 2*flag(x.last == '?') })
	of(func(x *text) byte { return flag(x.hasPrice) })
	of(func(x *text) byte { return flag(x.startsLink) + 2*flag(x.endsLink) })
	of(func(x *text) byte { return amount(x.copies) })
	of(func(x *text) byte { return amount(x.earlierCopies) })
	of(func(x *text) byte { return share(x.inTitle) })
	of(func(x *text) byte { return share(x.ofTitle) })

	for _, reach := range []int{3, 12} {
		t.add(func(i int) byte { return share(s.LinkShare(i-reach, i+reach+1)) })
		t.add(func(i int) byte { return amount(s.prose.between(i-reach, i)) })
		t.add(func(i int) byte { return amount(s.prose.between(i+1, i+reach+1)) })
	}
	repeated := totalsOf(len(s.texts), func(i int) float32 { return s.texts[i].size * one(s.texts[i].earlierCopies > 0) })
	t.add(func(i int) byte { return share(ratio(repeated.between(i-3, i+4), s.Size(i-3, i+4))) })
}

func (s *Survey) addTags(t *table) {
	for _, tags := range [][]string{{"p"}, {"li"}, {"td", "th"}, {"div"}} {
		t.add(func(i int) byte { return flag(slices.Contains(tags, s.Elements[s.Passages[i].Block].Node.Tag)) })
	}
	t.add(func(i int) byte { return amount(s.elements[s.texts[i].holder].twins) })
	t.add(func(i int) byte { return amount(s.count(s.Passages[i].Block)) })
	// Elements are in document order, so these are the images between two passages.
	before := func(i int) int { return s.texts[max(i-1, 0)].holder }
	t.add(func(i int) byte { return amount(s.images.between(before(i), s.texts[i].holder)) })
	t.addShifted(t.last(), 1)
	t.add(func(i int) byte { return amount(s.texts[i].holder - before(i)) })
	t.addShifted(t.last(), 1)
}

// headingsAbove returns the position of the heading that each passage is, or is under.
func (s *Survey) headingsAbove() []int {
	above := make([]int, len(s.texts))
	for i := 1; i < len(above); i++ {
		if above[i] = above[i-1]; s.HeadingLevel(i) > 0 {
			above[i] = i
		}
	}
	return above
}

func (s *Survey) addTopics(t *table) {
	headings := s.headingsAbove()
	for bit := range topicCount {
		t.add(func(i int) byte { return byte(s.texts[i].topics >> bit & 1) })
	}
	for _, topics := range []Topic{topicMore, topicComments, topicShare | topicSignup, topicLegal | topicCredit, topicSources, topicQuestions} {
		t.add(func(i int) byte { return flag(s.texts[headings[i]].topics&topics != 0) })
	}
	t.add(func(i int) byte { return amount(i - headings[i]) })
	t.add(func(i int) byte { return share(s.LinkShare(headings[i], headings[i]+1)) })

	// A heading such as "Related" or "Comments" often ends the content.
	endings := totalsOf(len(s.texts), func(i int) float32 {
		return one(s.HeadingLevel(i) > 0 && s.texts[i].topics&(topicMore|topicComments) != 0)
	})
	t.add(func(i int) byte { return amount(endings.between(s.title, i+1)) })
}

// addCues adds, for each cue, how little of the page's prose is in the nearest
// element that has it. A cue on an element round everything says little.
func (s *Survey) addCues(t *table) {
	nearest := make([][cueCount]byte, len(s.elements))
	for i := range s.Elements {
		source := &s.Elements[i]
		nearest[i] = nearest[source.Parent]
		for cues := s.elements[i].cues; cues != 0; cues &= cues - 1 {
			nearest[i][bits.TrailingZeros64(uint64(cues))] = 1 + share(1-ratio(s.prose.in(source), s.prose.all()))/2
		}
	}
	for cue := range cueCount {
		t.add(func(i int) byte { return nearest[s.texts[i].holder][cue] })
	}
}

// addPage adds what hints at the type of page: an article, a thread, a shop or a list.
func (s *Survey) addPage(t *table) {
	t.addConstant(amount(s.prose.all()))
	t.addConstant(share(ratio(s.story.all(), s.plain.all())) / 2)
	t.addConstant(amount(s.story.all()))
	t.addConstant(flag(s.isForum))
	t.addConstant(amount(s.prices.all()))
	t.addConstant(amount(s.dates.all()))
	for _, cues := range []Cues{MainTag, ArticleTag, Thread, Comment, Product, Card} {
		var within float32
		for i := range s.texts {
			within += s.texts[i].prose * one(s.elements[s.texts[i].holder].inherited&cues != 0)
		}
		t.addConstant(share(ratio(within, s.prose.all())) / 4)
	}
}
