package control

import (
	"cmp"
	"slices"

	"picket/browser/internal/sight"
	"picket/internal/page"
)

// seenControls are the candidates that a person can see, or reach by their label.
type seenControls struct {
	inOrder []*candidate
	at      map[*page.Node]*candidate // by element
}

func chooseSeen(root *page.Node, candidates []*candidate) *seenControls {
	s := &seenControls{at: map[*page.Node]*candidate{}}
	var unseen []*candidate
	for _, c := range candidates {
		c.presence = c.frame.Presence(cmp.Or(c.Picture, c.Node))
		if holdsSeenText(c.element) {
			c.presence = sight.Painted
		}
		// A field that is faded out usually lies over the picture that stands for it.
		if c.presence >= sight.Blank || c.presence == sight.Transparent && c.Native && c.isStyledByPage() {
			s.at[c.element] = c
		} else {
			unseen = append(unseen, c)
		}
	}
	for _, c := range unseen {
		s.moveToLabel(c)
	}
	s.dropRedundant(root, nil)
	for n := range root.All() {
		if c := s.at[n]; c != nil {
			s.inOrder = append(s.inOrder, c)
		}
	}
	return s
}

// isStyledByPage reports whether c is a kind of field that pages hide, to draw their own in its place.
func (c *candidate) isStyledByPage() bool {
	return c.Role != "textbox" && c.Role != "searchbox" && c.Role != "spinbutton"
}

// moveToLabel lets a seen label stand for a field that is not drawn.
func (s *seenControls) moveToLabel(c *candidate) {
	if !c.Native || !c.isStyledByPage() {
		return
	}
	for _, number := range c.Labels {
		label := c.frame.Element(number)
		if label == nil || s.at[label] != nil {
			continue
		}
		if presence := c.frame.Presence(number); holdsSeenText(label) || presence == sight.Painted {
			c.element, c.Node, c.Native, c.Labels, c.presence = label, number, false, nil, presence
			s.at[label] = c
			return
		}
	}
}

// dropRedundant drops the guesses that add nothing: one in a button or a label, and
// one that only wraps other controls. It reports what is left in n.
func (s *seenControls) dropRedundant(n *page.Node, outer *candidate) (hasControl, hasText bool) {
	c := s.at[n]
	if c != nil && outer != nil && (outer.holdsItsValue() || c.Guessed != "" && c.Guessed != "scroll" && outer.isAtomic()) {
		delete(s.at, n)
		c = nil
	}
	if c != nil {
		outer = c
	}
	for _, child := range n.Children {
		control, text := s.dropRedundant(child, outer)
		hasControl, hasText = hasControl || control, hasText || text
	}
	hasText = hasText || isSeenText(n)
	if c == nil {
		return hasControl, hasText
	}
	if hasControl && (c.Guessed == "listen" || c.Guessed == "click" && !hasText) {
		delete(s.at, n)
		return true, hasText
	}
	return true, false
}

func (c *candidate) isAtomic() bool {
	return c.Guessed == "" && slices.Contains([]string{"button", "link", "checkbox", "radio", "switch"}, c.Role)
}

// takesValue reports whether the text in a control is its value, and not its name.
func (c *candidate) takesValue() bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton", "slider"}, c.Role) && c.element.Tag != "label"
}

// holdsItsValue reports whether all that is in a control is the text that was typed there.
func (c *candidate) holdsItsValue() bool { return c.Role == "textbox" && c.Guessed == "" }
