// Package blocks reads a screened tree as a reader would: as headings,
// paragraphs, lists, quotations, code and tables. It knows no output format.
package blocks

import "picket/page"

// Kind says what a Block is.
type Kind uint8

// The kinds of block.
const (
	Paragraph  Kind = iota // Line
	Heading                // Line, Level and Source
	Code                   // Line.Text and Language
	Quote                  // Children
	List                   // Children, which are all Items, and Ordered
	Item                   // Children and Number
	Term                   // Line
	Definition             // Children
	Table                  // Rows, of which the first is the header if HasHeader
	Rule
)

// Block is one unit of a page. Its Kind says which fields are set.
type Block struct {
	Kind      Kind
	Ordered   bool
	HasHeader bool
	Level     int
	Number    int
	Line      Line
	Language  string
	Children  []Block
	Rows      [][]Cell
	Source    *page.Node
}

// Cell is one place in a table's grid.
type Cell struct {
	Line    Line
	Header  bool
	Columns int // how many columns and rows it spans, if it is not Covered
	Rows    int

	// Covered marks a place that an earlier cell spans. Its Line repeats that
	// cell's where a reader needs it and it is short.
	Covered bool
}

// Line is running text, with white space collapsed and "\n" for a line break.
// It neither starts nor ends with white space.
type Line struct {
	Text string
	Runs []Run // they cover Text, in order
}

// Run is a stretch of a Line in one style.
type Run struct {
	End   int // byte offset in the Line's text
	Style Style
	Href  string // an address of a harmless scheme, or ""
}

// Style is a set of ways in which a Run is drawn.
type Style uint8

// The styles.
const (
	Bold Style = 1 << iota
	Italic
	Struck
	Monospace
	Superscript
	Subscript
	// Own marks text that Picket wrote, which needs no escaping.
	Own
)
