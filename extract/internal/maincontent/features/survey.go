// Package features describes each passage of a page by numbers: its own text,
// the elements round it, its neighbours and the page as a whole. The trainer and
// the reader both use it, so they cannot disagree. No feature names a site.
package features

import "picket/extract/internal/passage"

// Survey is what is measured once about a page.
type Survey struct {
	*passage.Index
	elements []element
	texts    []text
	shapes   families

	// Running totals over the passages.
	size, linked, prose, prices, dates totals
	// plain is the text outside the parts that are marked as surroundings,
	// and story is the prose among it that is no comment.
	plain, story totals
	// images is a running total over the elements.
	images totals
	// title is the position of the passage that is the page's headline, and titleHolder its element's.
	title, titleHolder int
	isForum            bool
}

// NewSurvey measures a page.
func NewSurvey(index *passage.Index, title string) *Survey {
	s := &Survey{Index: index}
	s.surveyElements()
	s.surveyTexts(title)

	count := len(s.texts)
	s.size = totalsOf(count, func(i int) float32 { return s.texts[i].size })
	s.linked = totalsOf(count, func(i int) float32 { return s.texts[i].linked })
	s.prose = totalsOf(count, func(i int) float32 { return s.texts[i].prose })
	s.markOutside()
	s.plain = totalsOf(count, func(i int) float32 { return s.texts[i].size * one(!s.elements[s.texts[i].holder].outside) })
	s.story = totalsOf(count, func(i int) float32 {
		holder := &s.elements[s.texts[i].holder]
		return s.texts[i].prose * one(!holder.outside && holder.inherited&(Comment|CaptionTag|Caption) == 0)
	})
	s.prices = totalsOf(count, func(i int) float32 { return one(s.texts[i].hasPrice) })
	s.dates = totalsOf(count, func(i int) float32 { return one(s.texts[i].topics&topicDate != 0 && s.texts[i].size < proseSize) })
	s.markRecords()
	s.shapes = s.familiesBy(func(i int) Word {
		block := s.Passages[i].Block
		return pairOf(pairOf(s.elements[block].path, s.elements[block].kind), s.elements[s.Elements[block].Parent].kind)
	})
	s.images = totalsOf(len(s.elements), func(i int) float32 { return one(s.Elements[i].Node.Tag == "img") })
	return s
}
