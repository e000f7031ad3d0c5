package features

import (
	"picket/extract/internal/passage"
	"picket/extract/internal/shape"
	"picket/internal/page"
)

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

func (s *Survey) surveyElements() {
	s.elements = make([]element, len(s.Elements))
	names := nameReader{known: map[string]*name{}}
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
	}
	for i := len(s.Elements) - 1; i > 0; i-- {
		e, parent := &s.elements[i], s.Elements[i].Parent
		e.last = max(e.last, i)
		s.elements[parent].last = max(s.elements[parent].last, e.last)
	}
	s.countTwins()
}

// countTwins counts the sibling blocks of each kind. An element that fills its parent has its parent's count too.
func (s *Survey) countTwins() {
	type family struct {
		parent int
		kind   Word
	}
	twins := map[family]int{}
	for i, source := range s.Elements {
		if s.count(i) > 0 && shape.IsBlock(source.Node) {
			twins[family{source.Parent, s.elements[i].kind}]++
		}
	}
	for i, source := range s.Elements {
		if s.count(i) > 0 && shape.IsBlock(source.Node) {
			s.elements[i].twins = twins[family{source.Parent, s.elements[i].kind}]
		}
		if s.count(source.Parent) == s.count(i) {
			s.elements[i].twins = max(s.elements[i].twins, s.elements[source.Parent].twins)
		}
	}
}

// markOutside believes a cue of surroundings unless its element holds the headline or most of the prose.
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
	const mostColumns = 16
	box, parent := s.Elements[i].Node.Box, s.Elements[i].Parent
	if box.Width() == 0 || box.Width() > narrow || box.Height() < tall || s.Elements[parent].Node.Box.Width() < wide {
		return false
	}
	siblings := s.Elements[parent].Node.Children
	if 2*s.count(parent) < len(s.Passages) || len(siblings) > mostColumns {
		return false
	}
	for _, sibling := range siblings {
		if sibling.Box.Width() > 1.8*box.Width() && sibling.Box.Top() < box.Bottom() && box.Top() < sibling.Box.Bottom() {
			return true
		}
	}
	return false
}
