package features

import (
	"strings"

	"picket/extract/internal/shape"
	"picket/internal/page"
)

// name is what one class attribute says. A page repeats a few of them many times.
type name struct {
	words []Word
	cues  Cues
	first Word
}

type nameReader struct {
	known map[string]*name
}

// read sets an element's words, cues and kind from its tag and attributes.
func (r nameReader) read(e *element, n *page.Node) {
	e.kind = wordOf(n.Tag)
	e.cues = tagCues()[e.kind]
	if n.Style.Pinned {
		e.cues |= Popup
	}
	if n.Tag == "html" || n.Tag == "body" {
		return // their classes describe the whole page
	}
	if shape.IsFormula(n) {
		e.firmCues = CodeTag // whatever a typesetter calls it
		return
	}
	if strings.Contains(n.Tag, "-") {
		e.add(r.nameOf(n.Tag))
	}
	for _, attr := range n.Attrs {
		switch attr.Name {
		case "class":
			class := r.nameOf(attr.Value)
			e.kind = pairOf(e.kind, class.first)
			e.add(class)
		case "itemprop", "itemtype":
			e.add(r.nameOf(attr.Value))
		case "role":
			e.cues |= tagCues()[wordOf(attr.Value)]
		case "aria-modal":
			e.cues |= DialogTag
		case "aria-hidden":
			if attr.Value == "true" {
				e.cues |= Hidden
			}
		}
	}
	e.readID(n)
}

// readID adds what an id says. That of a heading or a section is often made of
// the author's words, so only the id of a bare div is firm.
func (e *element) readID(n *page.Node) {
	e.firmCues = e.cues
	id := n.Attr("id")
	if id == "" || e.heading > 0 || n.Tag == "section" && strings.Contains(id, "-") || n.Style.Display != page.Block {
		return
	}
	e.add(parseName(id))
	if n.Tag == "div" && n.Attr("class") == "" {
		e.firmCues = e.cues
	}
}

func (e *element) add(n *name) {
	e.cues |= n.cues
	if e.words == nil {
		e.words = n.words
		return
	}
	e.words = append(e.words[:len(e.words):len(e.words)], n.words...)
}

func (r nameReader) nameOf(value string) *name {
	known := r.known[value]
	if known == nil {
		known = parseName(value)
		r.known[value] = known
	}
	return known
}

func parseName(value string) *name {
	const mostWords = 24
	n := &name{}
	for class := range strings.FieldsSeq(value) {
		if len(n.words) >= mostWords {
			break
		}
		if describesNoRole(class) {
			continue
		}
		n.words = appendNameWords(n.words, class)
		if n.first == 0 {
			for _, word := range n.words {
				n.first = pairOf(n.first, word)
			}
		}
	}
	for _, word := range n.words {
		n.cues |= nameCues()[word]
	}
	return n
}

// describesNoRole reports whether a class is a post's subject, a stripe, a state or a conditional style.
func describesNoRole(class string) bool {
	prefix, rest, found := strings.Cut(class, "-")
	if rest == "even" || rest == "odd" || rest == "alt" {
		return true
	}
	switch prefix {
	case "tag", "category", "has", "no", "with", "overflow", "text":
		return found
	}
	return strings.Contains(class, "[") || strings.Contains(class, ":") && !strings.HasPrefix(class, "http")
}

func hasFragment(href string) bool { return strings.Contains(href, "#") }
