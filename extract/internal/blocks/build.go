package blocks

import (
	"slices"
	"strings"

	"picket/extract/internal/shape"
	"picket/internal/page"
)

const (
	// maxNesting bounds the indentation of a line. Deeper lists and quotations are flattened.
	maxNesting = 12
	// longHeading is the size in bytes past which a heading is taken for a tag left open.
	longHeading = 600
)

// Options are what Build needs besides the tree.
type Options struct {
	URL    string // of the page, whose links to its own parts are plain text
	Images bool   // name each image, with its address
}

// Page is a tree as blocks.
type Page struct {
	Blocks    []Block
	Collapsed int // how many tabs, accordions and details are marked as not opened
	Pictured  int // how many formulas are marked as drawn by an image
}

// Build reads a screened tree.
func Build(root *page.Node, options Options) Page {
	b := builder{options: options, root: root}
	b.visit(root, scope{parent: &page.Node{}})
	b.endParagraph()
	return b.page
}

type builder struct {
	options   Options
	root      *page.Node
	page      Page
	firstOpen int // the page's blocks from here on are those of the innermost open container
	line      lineBuilder

	lines         int             // how many have been taken
	takesCodeLine bool            // the last block is code that the page draws line by line
	codeLines     strings.Builder // its text
	shownIDs      map[string]bool // of the elements with text in them; built on first use
}

// scope is what a node inherits from its ancestors.
type scope struct {
	parent     *page.Node
	style      Style // Struck and Monospace; the rest is read from the parent
	plain      bool  // emphasis says nothing here, as in a heading
	joiner     gap   // if set, blocks do not end the line but leave this gap in it
	nesting    int
	cell       *page.Node // of a table of data
	link       *link
	list       *listState
	language   string // named by a wrapper of code
	inMenu     bool
	inForm     bool
	label      *page.Node // the one that it is in, if any
	inSelected bool
}

func (b *builder) visit(n *page.Node, s scope) {
	switch n.Kind {
	case page.Text:
		b.addText(n.Text, s)
	case page.Withheld:
		b.addWithheld(n)
	case page.Element:
		b.visitElement(n, s)
	}
}

func (b *builder) visitChildren(n *page.Node, s scope) {
	s.parent = n
	for _, child := range n.Children {
		b.visit(child, s)
	}
}

func (b *builder) visitElement(n *page.Node, s scope) {
	if b.addLeaf(n, s) {
		return
	}
	// Matches of a selector stand apart, or those in one paragraph would run together.
	standsApart := shape.IsBlock(n) || n.Selected && !s.inSelected
	// So does a grid's row that has no box of its own, as under display: contents.
	standsApart = standsApart || n.Style.Display == page.Inline && startsSideBySide(n)
	if n.IsFigure() {
		b.markFigure(n, s)
	}
	s = b.enter(n, s)
	switch {
	case shape.IsCodeBlock(n):
		b.addCode(n, s)
	case s.joiner == noGap && b.addStructure(n, s):
	case standsApart:
		b.visitBlock(n, s)
	default:
		b.visitInline(n, s)
	}
}

// enter returns the scope of n's own content.
func (b *builder) enter(n *page.Node, s scope) scope {
	if n.Style.Struck || n.Tag == "del" || n.Tag == "s" || n.Tag == "strike" {
		s.style |= Struck
	}
	if isInlineCode(n, s.parent) && s.style&Monospace == 0 {
		s.style |= Monospace
		b.line.apart = b.line.pending != noGap // two pieces of code are not one with a space in it
	}
	if n.Attr("role") == "tab" {
		b.line.separate(lineGap)
	}
	s.inSelected = s.inSelected || n.Selected
	switch n.Tag {
	case "a":
		s.link = b.linkOf(n)
	case "label":
		s.label = n
	}
	if s.link != nil && s.link.carrier == n {
		s.link.carrier = nil
	}
	if shape.IsBlock(n) {
		s.inMenu = s.inMenu || n.Tag == "nav" || n.Attr("role") == "navigation"
		s.inForm = s.inForm || n.Tag == "form" || n.Tag == "fieldset"
		s.language = inheritedLanguage(n, s.language)
	}
	return s
}

// addStructure adds n if it is a heading, list, table, quotation or definition.
func (b *builder) addStructure(n *page.Node, s scope) bool {
	canNest := s.nesting < maxNesting
	switch {
	case shape.IsHeading(n) && isHeadingSized(n):
		s.plain = true
		b.addLine(Block{Kind: Heading, Level: shape.HeadingLevel(n), Source: n}, n, s)
	case n.Tag == "dt" && isHeadingSized(n):
		b.addLine(Block{Kind: Term}, n, s)
	case n.Tag == "dd" && canNest:
		b.addContainer(Block{Kind: Definition}, n, s)
	case n.Tag == "blockquote" && canNest:
		b.addContainer(Block{Kind: Quote}, n, s)
	case shape.IsList(n) && canNest:
		b.addList(n, s)
	case shape.IsListItem(n) && s.list != nil:
		b.addItem(n, s)
	case shape.IsTable(n):
		return b.addTable(n, s)
	default:
		return false
	}
	return true
}

func isHeadingSized(n *page.Node) bool {
	return shape.IsShort(n, longHeading) || shape.Find(n, func(child *page.Node) bool { return child != n && shape.IsBlock(child) }) == nil
}

func (b *builder) visitBlock(n *page.Node, s scope) {
	b.endBlock(s)
	b.visitContent(n, s)
	b.endBlock(s)
}

func (b *builder) visitContent(n *page.Node, s scope) {
	if s.joiner != spaceGap && isOneLine(n) {
		b.visitRow(n, s)
	} else {
		b.visitChildren(n, s)
	}
	b.markIfCollapsed(n, s)
}

// addLine adds a block that holds one line, whatever blocks n has in it.
func (b *builder) addLine(block Block, n *page.Node, s scope) {
	b.endParagraph()
	s.joiner = spaceGap
	b.visitChildren(n, s)
	b.markIfCollapsed(n, s)
	if block.Line = b.takeLine(); block.Line.Text != "" {
		b.add(block)
	}
}

func (b *builder) addContainer(block Block, n *page.Node, s scope) {
	s.nesting++
	s.list = nil
	if block.Children = b.childrenOf(n, s); len(block.Children) > 0 {
		b.add(block)
	}
}

// childrenOf returns the blocks in n.
func (b *builder) childrenOf(n *page.Node, s scope) []Block {
	b.endParagraph()
	outer := b.firstOpen
	b.firstOpen, b.takesCodeLine = len(b.page.Blocks), false
	b.visitBlock(n, s)
	children := slices.Clone(b.page.Blocks[b.firstOpen:])
	b.page.Blocks, b.firstOpen, b.takesCodeLine = b.page.Blocks[:b.firstOpen], outer, false
	return children
}

// lastBlock returns the last block of the innermost open container, or nil.
func (b *builder) lastBlock() *Block {
	if len(b.page.Blocks) == b.firstOpen {
		return nil
	}
	return &b.page.Blocks[len(b.page.Blocks)-1]
}

// endBlock separates what came before from what comes next.
func (b *builder) endBlock(s scope) {
	if s.joiner != noGap {
		b.line.separate(s.joiner)
		return
	}
	if line := b.takeLine(); line.Text != "" {
		b.add(Block{Kind: Paragraph, Line: line})
	}
}

func (b *builder) endParagraph() { b.endBlock(scope{}) }

func (b *builder) takeLine() Line {
	if b.line.isEmpty() {
		return Line{}
	}
	b.lines++
	return b.line.take()
}

func (b *builder) add(block Block) {
	b.page.Blocks = append(b.page.Blocks, block)
	b.takesCodeLine = false
}
