// Package markup writes blocks as Markdown, plain text or HTML. In Markdown and
// HTML, page text is always text: it cannot start a block, a link, an image or a tag.
package markup

import (
	"unicode/utf8"

	"picket/extract/internal/blocks"
	"picket/internal/page"
)

// Document is a written page.
type Document struct {
	Text   string
	Length int // in characters
	// Breaks are the places where a part may begin, in order, the start included.
	Breaks   []Position
	Headings []Heading
}

// Position is a place in a Document's text.
type Position struct {
	Byte, Char int
}

// Heading is a heading and the place where it begins.
type Heading struct {
	Level  int
	Line   blocks.Line
	Offset int // in characters
	Source *page.Node
}

// output collects a Document.
type output struct {
	bytes    []byte
	breaks   []Position
	headings []Heading
	counted  Position
	// held is set after a heading or a term, which must stay with what it introduces.
	held bool
}

func (o *output) write(text string) { o.bytes = append(o.bytes, text...) }

func (o *output) position() Position {
	o.counted = Position{len(o.bytes), o.counted.Char + utf8.RuneCount(o.bytes[o.counted.Byte:])}
	return o.counted
}

// allowBreak notes that a part may begin here.
func (o *output) allowBreak() {
	if !o.held && len(o.bytes) > 0 {
		o.breaks = append(o.breaks, o.position())
	}
	o.held = false
}

func (o *output) document() *Document {
	return &Document{
		Text:     string(o.bytes),
		Length:   o.position().Char,
		Breaks:   append([]Position{{}}, o.breaks...),
		Headings: o.headings,
	}
}

func (o *output) addHeading(block *blocks.Block) {
	o.headings = append(o.headings, Heading{block.Level, block.Line, o.position().Char, block.Source})
}
