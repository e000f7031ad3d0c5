package quarantine

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"picket/internal/page"
	"picket/internal/slab"
)

// longBlock is the size in bytes from which a blank line ends a block. Short of
// it, text with blank lines in it is one paragraph and is withheld as one.
const longBlock = 2000

// block is a paragraph as it is read: the runs between two block boundaries.
type block struct {
	text    string
	runs    []run
	box     page.Rect  // of the element that holds it
	comment *page.Node // the comment, review or quotation that it is part of
	framed  bool       // some of it is in a frame
}

// run is a text node and its place in a block's text.
type run struct {
	node      *page.Node
	start     int
	opensLink bool
}

// runAt returns the position of the run that an offset in the text belongs to.
func (b *block) runAt(offset int) int {
	return sort.Search(len(b.runs), func(i int) bool { return b.runs[i].start > offset }) - 1
}

// opensLinkAt reports whether a link's text starts at an offset, but for white space.
func (b *block) opensLinkAt(offset int) bool {
	gap := len(strings.TrimRightFunc(b.text[:offset], unicode.IsSpace))
	for i := b.runAt(offset); i >= 0 && b.runs[i].start >= gap; i-- {
		if b.runs[i].opensLink {
			return true
		}
	}
	return false
}

// replace adds the edits that put one node, or none, in place of all the block's runs.
func (b *block) replace(node *page.Node, edits map[*page.Node]*page.Node) {
	for _, r := range b.runs {
		edits[r.node] = nil
	}
	edits[b.runs[0].node] = node
}

// blocksOf returns, in reading order, the paragraphs that the wanted runs form.
func blocksOf(root *page.Node, wanted func(*page.Node) bool) []block {
	splitter := blockSplitter{wanted: wanted}
	splitter.visit(root)
	splitter.endBlock()
	return slices.Concat(append(splitter.full, splitter.blocks)...)
}

const blocksPerList = 128

type blockSplitter struct {
	wanted func(*page.Node) bool
	full   [][]block // of the blocks so far: one growing list would be copied many times
	blocks []block
	slab   slab.Of[run]

	text      []byte
	runs      []run
	opensLink bool
	linkEnd   int // where in text the last link ended
	box       page.Rect
	comment   *page.Node
	frames    int // that are open
	framed    bool
}

func (s *blockSplitter) visit(n *page.Node) {
	if isFrame(n) {
		s.frames++
		defer func() { s.frames-- }()
	}
	switch {
	case n.Kind == page.Text:
		s.addRun(n)
	case n.Kind == page.Withheld:
		s.endBlock()
	case n.Tag == "br":
		s.addSpace('\n')
	case n.Style.Display >= page.Block:
		s.visitBlock(n)
	default:
		s.visitInline(n)
	}
}

func (s *blockSplitter) visitBlock(n *page.Node) {
	s.endBlock()
	box, comment := s.box, s.comment
	s.box = n.Box
	if isComment(n) {
		s.comment = n
	}
	for _, child := range n.Children {
		s.visit(child)
	}
	s.endBlock()
	s.box, s.comment = box, comment
}

func (s *blockSplitter) visitInline(n *page.Node) {
	if n.Style.Spaced || n.StandsApart() {
		s.addSpace(' ')
		defer s.addSpace(' ')
	}
	if n.Tag == "a" {
		if len(s.text) == s.linkEnd { // two links in a row are two words
			s.addSpace(' ')
		}
		s.opensLink = true
		defer func() { s.linkEnd = len(s.text) }()
	}
	for _, child := range n.Children {
		s.visit(child)
	}
}

func (s *blockSplitter) addRun(n *page.Node) {
	if !s.wanted(n) || len(s.text) == 0 && isBlank(n.Text) {
		return
	}
	if len(s.text) >= longBlock && endsInBlankLine(s.text) {
		s.endBlock()
	}
	s.runs = append(s.runs, run{node: n, start: len(s.text), opensLink: s.opensLink})
	s.text = append(s.text, n.Text...)
	s.opensLink, s.framed = false, s.framed || s.frames > 0
}

func (s *blockSplitter) addSpace(space byte) {
	if len(s.text) > 0 {
		s.text = append(s.text, space)
	}
}

func (s *blockSplitter) endBlock() {
	if len(s.text) == 0 {
		return
	}
	text := s.runs[0].node.Text
	if len(text) != len(s.text) {
		text = string(s.text)
	}
	if len(s.blocks) == blocksPerList {
		s.full, s.blocks = append(s.full, s.blocks), make([]block, 0, blocksPerList)
	}
	s.blocks = append(s.blocks, block{text: text, runs: s.slab.Copy(s.runs), box: s.box, comment: s.comment, framed: s.framed})
	s.text, s.runs, s.linkEnd, s.framed = s.text[:0], s.runs[:0], 0, false
}

func isFrame(n *page.Node) bool {
	return n.Tag == "iframe" || n.Tag == "frame" || n.Tag == "object" || n.Tag == "embed"
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func endsInBlankLine(text []byte) bool {
	lineEnds := 0
	for i := len(text) - 1; i >= 0 && text[i] <= ' ' && lineEnds < 2; i-- {
		if text[i] == '\n' {
			lineEnds++
		}
	}
	return lineEnds == 2
}

// isComment reports whether an element looks like one person's contribution.
func isComment(n *page.Node) bool {
	if n.Tag == "blockquote" {
		return true
	}
	for _, attr := range n.Attrs {
		if attr.Name != "class" && attr.Name != "itemprop" && attr.Name != "role" {
			continue
		}
		for name := range strings.FieldsSeq(attr.Value) {
			switch name[max(strings.LastIndexByte(name, '-'), strings.LastIndexByte(name, '_'))+1:] {
			case "comment", "review", "reply", "message", "answer":
				return true
			}
			switch name {
			case "comment-body", "comment-content", "comment-text", "review-body", "review-text",
				"message-body", "message-content", "post-body", "reviewBody":
				return true
			}
		}
	}
	return false
}

func textsOf(blocks []block) []string {
	texts := make([]string, len(blocks))
	for i := range blocks {
		texts[i] = blocks[i].text
	}
	return texts
}
