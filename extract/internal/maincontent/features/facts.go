package features

import "picket/extract/internal/passage"

// These are the facts that rules may ask of a Survey. Unless it says otherwise,
// each takes the position of a passage.

// Size returns the number of characters in passages first to end, without white space.
func (s *Survey) Size(first, end int) float32 { return s.size.between(first, end) }

// LinkShare returns how much of those passages' text is in links.
func (s *Survey) LinkShare(first, end int) float32 {
	return ratio(s.linked.between(first, end), s.size.between(first, end))
}

// StorySize returns the size of the prose that is no comment, caption or part of the surroundings.
func (s *Survey) StorySize() float32 { return s.story.all() }

// IsForum reports whether the page calls itself a forum.
func (s *Survey) IsForum() bool { return s.isForum }

// Headline returns the position of the passage that is most like the page's title.
func (s *Survey) Headline() int { return s.title }

// Holder returns the position of the innermost element that holds all of a passage.
func (s *Survey) Holder(i int) int { return s.texts[i].holder }

// HeadingLevel returns the level of the heading that a passage is, or 0.
func (s *Survey) HeadingLevel(i int) int { return s.elements[s.texts[i].holder].heading }

// IsInTitle reports whether the page's title has most of a passage's words.
func (s *Survey) IsInTitle(i int) bool { return s.texts[i].inTitle > 0.5 }

// IsAdvertLabel reports whether a passage is no more than a word such as "Advertisement".
func (s *Survey) IsAdvertLabel(i int) bool {
	t := &s.texts[i]
	return len(t.words) == 1 && t.topics&topicAdvert != 0 && s.elements[t.holder].inherited&(ListTag|TableTag) == 0
}

// IsPointer reports whether a passage is a link that says "Read also" or the like.
func (s *Survey) IsPointer(i int) bool {
	t := &s.texts[i]
	return t.opensWithMore && t.linked > t.size/2
}

// IsRepeated reports whether the page has a passage's text more than once.
func (s *Survey) IsRepeated(i int) bool { return s.texts[i].copies > 1 }

// IsInRecord reports whether a passage is part of a post, a product or the like.
func (s *Survey) IsInRecord(i int) bool { return s.elements[s.texts[i].holder].innerRecord > 0 }

// ShapeOf returns a number below ShapeCount, shared by passages that are nested and named alike.
func (s *Survey) ShapeOf(i int) int { return s.shapes.of[i] }

// ShapeCount returns how many shapes the page's passages have.
func (s *Survey) ShapeCount() int { return s.shapes.count }

// CuesOf returns an element's own cues, without those from an id that may be an author's words.
func (s *Survey) CuesOf(element int) Cues { return s.elements[element].firmCues }

// IsOneOfSeveral reports whether an element has several passages, and a sibling of its kind.
func (s *Survey) IsOneOfSeveral(element int) bool {
	return s.elements[element].twins > 1 && s.count(element) > 1
}

// LayoutKinds returns how many kinds of div there are in a region, outside tables and code.
func (s *Survey) LayoutKinds(region *passage.Element) int {
	kinds := map[Word]bool{}
	for i := range s.Elements {
		source, e := &s.Elements[i], &s.elements[i]
		if source.Node.Tag == "div" && region.First <= source.First && source.End <= region.End && e.inherited&(CodeTag|TableTag) == 0 {
			kinds[e.kind] = true
		}
	}
	return len(kinds)
}
