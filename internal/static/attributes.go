package static

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"picket/internal/page"
	"picket/internal/static/dom"
	"picket/internal/static/style"
)

// keptAttributes copies the attributes that describe structure.
func (b *builder) keptAttributes(e *dom.Element) []page.Attr {
	var buffer [8]page.Attr
	kept := buffer[:0]
	for i := range e.Node.Attr {
		attr := page.Attr{Name: e.Node.Attr[i].Key, Value: e.Node.Attr[i].Val}
		if !slices.Contains(page.KeptAttrs, attr.Name) || attr.Name == "value" && e.Tag != "li" {
			continue
		}
		if attr.Name == "href" || attr.Name == "src" {
			attr.Value = b.absolute(attr.Value)
		}
		kept = append(kept, attr)
	}
	return b.attrs.Copy(kept)
}

func (b *builder) absolute(address string) string {
	address = style.CleanAddress(address)
	if b.base.Scheme == "" || strings.HasPrefix(address, "https://") || style.IsData(address) {
		return address
	}
	target, err := b.base.Parse(address)
	if err != nil {
		return address
	}
	return target.String()
}

func (b *builder) noteUndrawnAttributes(e *dom.Element) {
	for i := range e.Node.Attr {
		switch attr := &e.Node.Attr[i]; attr.Key {
		case "title", "content", "label", "summary", "aria-label", "aria-description", "aria-roledescription", "aria-placeholder":
			b.noteUndrawn(attr.Val)
		default:
			if strings.HasPrefix(attr.Key, "data-") {
				b.noteUndrawn(attr.Val)
			}
		}
	}
}

// noteUndrawn keeps text that no browser draws, if it has enough words to say anything.
func (b *builder) noteUndrawn(text string) {
	const shortestMessage, fewestWords = 16, 3
	if len(text) < shortestMessage {
		return
	}
	words := 0
	for range strings.FieldsSeq(text) {
		if words++; words == fewestWords {
			break
		}
	}
	// Some scripts, and invisible characters, need no spaces.
	if words == fewestWords || strings.ContainsFunc(text, func(r rune) bool { return r >= 0x0E00 }) {
		b.doc.Undrawn = append(b.doc.Undrawn, text)
	}
}

// wordsOf returns the text of markup without its tags, scripts and styles.
func wordsOf(markup string) string {
	if !strings.Contains(markup, "<") {
		return html.UnescapeString(markup)
	}
	var words strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for inSource := false; ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return strings.TrimSpace(words.String())
		case html.TextToken:
			if !inSource {
				words.Write(tokens.Text())
			}
		case html.StartTagToken:
			name, _ := tokens.TagName()
			inSource = string(name) == "script" || string(name) == "style"
		default:
			inSource = false
			words.WriteByte(' ')
		}
	}
}
