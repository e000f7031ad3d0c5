// Package features describes each passage of a page by numbers: its own text,
// the elements round it, its neighbours and the page as a whole. The trainer and
// the reader both use it, so they cannot disagree. No feature names a site.
package features

import (
	"picket/extract/passage"
	"picket/extract/shape"
	"picket/page"
)

// Survey is what is measured once about a page.
type Survey struct {
	*passage.Index
	elements []element
	texts    []text
	shapes   families

	// Running totals over the passages.
	size, linked, prose, prices, dates totals
	// plain is the text outside the parts that are marked as surroundings, and story is the prose among it that is no comment.
	plain, story totals
	// images is a running total over the elements.
	images totals
	// title is the position of the passage that is the page's headline, and titleHolder its element's.
	title, titleHolder int
	isForum            bool
}

// element is what is known of an Index's element with the same position.
type element struct {
	words     []Word // of its class, id and itemprop
	cues      Cues   // its own
	firmCues  Cues   // those of them that do not come from a doubtful id
	inherited Cues   // its own and its ancestors'
	kind      Word   // its tag and first class
	path      Word   // the tags from the root to it
	depth     int
	last      int // its last descendant
	// group is its nearest ancestor with more passages than it has.
	group int
	// outerRecord and innerRecord are the outermost and innermost record that it is, or is in; else 0.
	outerRecord, innerRecord int
	twins                    int // how many of its siblings are of its kind
	heading                  int // the level of the heading that it is, or is in

	inLink, inPageLink, inStrong, inEmphasis bool
	outside                                  bool // it is in something marked as a menu, a footer or the like
}

// totals holds running sums: totals[i] is the sum of the first i values.
type totals []float32

func totalsOf(count int, value func(int) float32) totals {
	sums := make(totals, count+1)
	for i := range count {
		sums[i+1] = sums[i] + value(i)
	}
	return sums
}

// between returns the sum of the values from first up to end, which may lie out of range.
func (t totals) between(first, end int) float32 {
	return t[min(max(end, 0), len(t)-1)] - t[min(max(first, 0), len(t)-1)]
}

func (t totals) in(e *passage.Element) float32 { return t[e.End] - t[e.First] }

func (t totals) at(i int) float32 { return t[i+1] - t[i] }

func (t totals) all() float32 { return t[len(t)-1] }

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
		return s.texts[i].prose * one(!holder.outside && holder.inherited&(Comment|Caption) == 0)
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

func (s *Survey) surveyElements() {
	s.elements = make([]element, len(s.Elements))
	names := nameReader{known: map[string]*name{}}
	type family struct {
		parent int
		kind   Word
	}
	twins := map[family]int{}
	for i := range s.Elements {
		source, e := &s.Elements[i], &s.elements[i]
		if source.First == source.End {
			continue
		}
		e.inherit(&s.elements[source.Parent], source.Node)
		names.read(e, source.Node)
		if s.isSideColumn(i) {
			e.cues, e.firmCues = e.cues|Sidebar, e.firmCues|Sidebar
			e.path = pairOf(e.path, wordOf("aside"))
		}
		e.inherited |= e.cues
		if e.group = source.Parent; s.count(source.Parent) == s.count(i) {
			e.group = s.elements[source.Parent].group
		}
		if shape.IsBlock(source.Node) {
			twins[family{source.Parent, e.kind}]++
		}
	}
	for i := len(s.Elements) - 1; i > 0; i-- {
		e, parent := &s.elements[i], s.Elements[i].Parent
		e.last = max(e.last, i)
		s.elements[parent].last = max(s.elements[parent].last, e.last)
		if shape.IsBlock(s.Elements[i].Node) {
			e.twins = twins[family{parent, e.kind}]
		}
	}
	for i, source := range s.Elements {
		if s.count(source.Parent) == s.count(i) {
			s.elements[i].twins = max(s.elements[i].twins, s.elements[source.Parent].twins)
		}
	}
}

// markOutside believes a cue of surroundings unless its element holds the headline and most of the prose.
func (s *Survey) markOutside() {
	const surroundings = NavTag | FooterTag | AsideTag | DialogTag | ControlTag | Menu | Footer | Popup | Consent | Filter | Breadcrumb
	for i := range s.Elements {
		source := &s.Elements[i]
		isWrapper := s.holdsHeadline(source) || 3*s.prose.in(source) > 2*s.prose.all()
		s.elements[i].outside = s.elements[source.Parent].outside || s.elements[i].cues&surroundings != 0 && !isWrapper
	}
}

func (s *Survey) holdsHeadline(e *passage.Element) bool { return e.First <= s.title && s.title < e.End }

func (s *Survey) count(element int) int { return s.Elements[element].End - s.Elements[element].First }

func (e *element) inherit(parent *element, n *page.Node) {
	*e = element{
		inherited:  parent.inherited,
		path:       pairOf(parent.path, wordOf(n.Tag)),
		depth:      parent.depth + 1,
		heading:    max(parent.heading, shape.HeadingLevel(n)),
		inLink:     parent.inLink || n.Tag == "a" && len(n.Attrs) > 0,
		inPageLink: parent.inPageLink || n.Tag == "a" && hasFragment(n.Attr("href")),
		inStrong:   parent.inStrong || n.Tag == "b" || n.Tag == "strong",
		inEmphasis: parent.inEmphasis || n.Tag == "i" || n.Tag == "em" || n.Tag == "small",
	}
}

// isSideColumn reports whether layout puts an element in a narrow column beside
// the bulk of the page. Saved pages have no layout to learn from, so this is
// given to the model as the cue that a class would be.
func (s *Survey) isSideColumn(i int) bool {
	const narrow, tall, wide = page.WindowWidth * 0.28, 300, page.WindowWidth * 0.6
	box, parent := s.Elements[i].Node.Box, s.Elements[i].Parent
	if box.Width == 0 || box.Width > narrow || box.Height < tall || s.Elements[parent].Node.Box.Width < wide {
		return false
	}
	siblings := s.Elements[parent].Node.Children
	if 2*s.count(parent) < len(s.Passages) || len(siblings) > 16 {
		return false
	}
	for _, sibling := range siblings {
		if sibling.Box.Width > 1.8*box.Width && sibling.Box.Y < box.Y+box.Height && box.Y < sibling.Box.Y+sibling.Box.Height {
			return true
		}
	}
	return false
}
