package control

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/page"
)

// longName is the size in bytes past which a control's text is content, of which only the start names it.
const longName = 120

// passage is the seen runs of an element up to a line's end.
type passage struct {
	runs []*page.Node
	text string
}

// readNames gives each control the name and the value that it shows. Text that
// becomes a name is taken out of the tree, unless it also says something in its own place.
func (s *seenControls) readNames() {
	var taken []passage
	for _, c := range s.inOrder {
		taken = append(taken, s.readName(c)...)
	}
	for _, p := range taken {
		for _, run := range p.runs {
			run.Text = ""
		}
	}
}

func (s *seenControls) readName(c *candidate) (taken []passage) {
	if c.Guessed == "scroll" || c.Guessed == "editor" {
		return nil
	}
	own, inner := s.passagesOf(c.element)
	switch {
	case c.Role == "listbox":
	case len(own) == 0 && s.nameAfterInner(c, inner):
		return nil
	case c.Native && (c.Role == "checkbox" || c.Role == "radio"): // Any text is a drawing of its tick.
		taken = own
	case c.takesValue() || c.Value != nil:
		taken = own
		c.readValue(own)
	case len(own) > 0:
		if taken = own; len(joined(own, " ")) > longName || c.element.Tag == "tr" || c.element.Attr("role") == "row" {
			taken = own[:1]
		}
		c.name, c.place = oneLine(joined(taken, " ")), taken[0].runs[0]
		if len(c.name) > longName {
			c.name, c.place, taken = cut(c.name), nil, nil
		}
		if !c.Native || c.element.Attr("type") != "file" || len(c.Labels) == 0 {
			return taken
		}
		c.value = c.name
	}
	label, labelRuns := s.readLabel(c)
	if c.name = label; label == "" {
		c.name, c.placeholder = c.placeholder, ""
	}
	return append(taken, labelRuns...)
}

// nameAfterInner gives a tab or an item the name of the link or the like that holds its words.
func (s *seenControls) nameAfterInner(c *candidate, inner []*candidate) bool {
	if !slices.Contains([]string{"tab", "option", "treeitem", "menuitem", "menuitemcheckbox", "menuitemradio"}, c.Role) {
		return false
	}
	for _, holder := range inner {
		if words, _ := s.passagesOf(holder.element); len(words) > 0 && holder.Role != c.Role && !holder.takesValue() && holder.document == c.document {
			c.name, c.inner = cut(oneLine(joined(words, " "))), holder.ID
			return true
		}
	}
	return false
}

func (c *candidate) readValue(own []passage) {
	switch {
	case c.Value != nil:
		c.value = *c.Value
	case c.Empty:
		c.placeholder = oneLine(joined(own, " "))
	case c.Native:
		c.value = joined(own, "\n")
	default:
		for i := range own {
			own[i].text = oneLine(own[i].text)
		}
		c.value = joined(own, "\n")
	}
}

// readLabel returns the seen text that labels a control, and the passages that then say nothing more.
func (s *seenControls) readLabel(c *candidate) (label string, taken []passage) {
	for kind, numbers := range [][]int{c.Labels, c.Namers, c.LooseLabels} {
		var all []passage
		alone := kind == 0
		for _, number := range numbers {
			if element := c.frame.Element(number); element != nil {
				passages, others := s.passagesOf(element)
				all, alone = append(all, passages...), alone && !slices.ContainsFunc(others, func(other *candidate) bool { return other != c })
			}
		}
		switch label = oneLine(joined(all, " ")); {
		case label == "":
		case len(label) <= longName && alone:
			return label, all
		default:
			return cut(label), nil
		}
	}
	return "", nil
}

// passagesOf returns the seen text of an element, without that of the controls in it, and those controls.
func (s *seenControls) passagesOf(element *page.Node) (passages []passage, inner []*candidate) {
	var runs []*page.Node
	var text strings.Builder
	endLine := func() {
		if len(runs) > 0 && strings.TrimSpace(text.String()) != "" {
			passages = append(passages, passage{runs, text.String()})
		}
		runs = nil
		text.Reset()
	}
	var visit func(n *page.Node)
	visit = func(n *page.Node) {
		switch {
		case n.Kind == page.Text && n.Sight == page.Seen:
			runs = append(runs, n)
			text.WriteString(strings.Map(withoutIcons, n.Text))
			return
		case n != element && s.at[n] != nil:
			inner = append(inner, s.at[n])
			text.WriteByte(' ')
			return
		case n.Style.Display == page.None:
			return
		case n.Style.Display == page.Block || n.Tag == "br":
			endLine()
			defer endLine()
		case n != element && n.Style.Spaced:
			text.WriteByte(' ')
			defer text.WriteByte(' ')
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(element)
	endLine()
	return passages, inner
}

// withoutIcons drops the code points of icon fonts, which spell nothing.
func withoutIcons(r rune) rune {
	if unicode.Is(unicode.Co, r) {
		return -1
	}
	return r
}

func joined(passages []passage, between string) string {
	texts := make([]string, len(passages))
	for i, p := range passages {
		texts[i] = p.text
	}
	return strings.Join(texts, between)
}

// cut shortens text after a whole word, so that it leaves no half of a secret.
func cut(text string) string {
	if len(text) <= longName {
		return text
	}
	end := strings.LastIndexByte(text[:longName/2], ' ')
	if end < 0 && text[0] >= utf8.RuneSelf { // a script without spaces
		return strings.ToValidUTF8(text[:longName/2], "") + "…"
	}
	return text[:max(end, 0)] + "…"
}

func isSeenText(n *page.Node) bool {
	return n.Kind == page.Text && n.Sight == page.Seen && strings.TrimSpace(n.Text) != ""
}

func holdsSeenText(element *page.Node) bool {
	for n := range element.All() {
		if isSeenText(n) {
			return true
		}
	}
	return false
}

// insert puts the control into the tree: in the place of its name, or at the start of its element.
func (c *candidate) insert(ref int) {
	made := page.Node{
		Tag: "span", Style: page.Style{Spaced: true, FontSize: c.element.Style.FontSize},
		Control: &page.Control{Ref: ref, Role: c.Role, States: c.States},
	}
	addPart := func(part, text string) {
		if text != "" {
			made.Children = append(made.Children, &page.Node{
				Tag: "span", Style: page.Style{Spaced: true}, Attrs: []page.Attr{{Name: page.PartAttr, Value: part}},
				Children: []*page.Node{{Kind: page.Text, Sight: page.Seen, Text: text}},
			})
		}
	}
	addPart(page.NamePart, c.name)
	addPart("value", c.value)
	addPart("placeholder", c.placeholder)
	for _, option := range c.Options {
		addPart("option", option)
	}
	if href := c.element.Attr("href"); href != "" && c.element.Tag == "a" {
		made.Tag, made.Attrs = "a", []page.Attr{{Name: "href", Value: href}}
	}
	if c.takesValue() && c.Guessed == "" {
		c.element.Style.KeepsSpaces, c.element.Style.Monospace = false, false // or it would read as code
	}
	switch {
	case c.element.Tag == "input" || c.element.Tag == "img": // nothing in these is read
		made.Children = append(made.Children, c.element.Children...)
		c.element.Control, c.element.Children, c.element.Sight, c.element.Style.Spaced = made.Control, made.Children, page.Seen, true
	case c.place != nil:
		*c.place = made
	default:
		holder := firstCell(c.element)
		holder.Children = slices.Insert(holder.Children, 0, &made)
	}
}

// firstCell returns the element itself, unless it is a row, in which only cells are read.
func firstCell(element *page.Node) *page.Node {
	if element.Tag == "tr" {
		if i := slices.IndexFunc(element.Children, func(n *page.Node) bool { return n.Tag == "td" || n.Tag == "th" }); i >= 0 {
			return element.Children[i]
		}
	}
	return element
}
