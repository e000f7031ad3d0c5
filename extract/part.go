package extract

import (
	"sort"
	"strings"
	"unicode/utf8"

	"picket/extract/internal/markup"
)

// Part is a stretch of content. The parts from offset 0, each starting at the
// Next of the one before, add up to the whole.
type Part struct {
	Text  string
	Total int // the length of the whole, in characters
	Next  int // the offset of the next part, or 0 after the last
}

// Part returns at most maxLength characters from offset start. It ends between
// two blocks, unless that would waste most of the part; then it ends after a
// line or a word. Past the end of the content it is empty.
func (c *Content) Part(start, maxLength int) Part {
	doc := c.document
	start, maxLength = max(start, 0), max(maxLength, 1)
	if start >= doc.Length {
		return Part{Total: doc.Length}
	}
	from := c.byteAt(start)
	if maxLength >= doc.Length-start {
		return Part{Text: doc.Text[from:], Total: doc.Length}
	}

	last := c.breakBefore(start + maxLength)
	nextBlockEnd := doc.Length
	if last+1 < len(doc.Breaks) {
		nextBlockEnd = doc.Breaks[last+1].Char
	}
	end := doc.Breaks[last]
	nextBlockFits := nextBlockEnd-end.Char <= maxLength
	if end.Char <= start || !nextBlockFits && end.Char-start < maxLength/4 {
		text := untilPause(doc.Text[from:c.byteAt(start+maxLength)])
		end = markup.Position{Byte: from + len(text), Char: start + utf8.RuneCountInString(text)}
	}
	return Part{Text: doc.Text[from:end.Byte], Total: doc.Length, Next: end.Char}
}

// breakBefore returns the index of the last break at or before an offset.
func (c *Content) breakBefore(offset int) int {
	breaks := c.document.Breaks
	return sort.Search(len(breaks), func(i int) bool { return breaks[i].Char > offset }) - 1
}

func (c *Content) byteAt(offset int) int {
	at := c.document.Breaks[c.breakBefore(offset)]
	for ; at.Char < offset; at.Char++ {
		_, size := utf8.DecodeRuneInString(c.document.Text[at.Byte:])
		at.Byte += size
	}
	return at.Byte
}

// untilPause cuts text after the last line, sentence or word that ends in its second half.
func untilPause(text string) string {
	for _, pause := range [...]string{"\n\n", "\n", ". ", "。", " "} {
		if i := strings.LastIndex(text, pause); i >= len(text)/2 {
			return text[:i+len(pause)]
		}
	}
	return text
}
