// Package blocks reads a screened tree as a reader would: as headings,
// paragraphs, lists, quotations, code and tables. It knows no output format.
package blocks

import (
	"slices"

	"picket/internal/page"
)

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

// Followed returns the line with one of Picket's markers after it.
func (l Line) Followed(marker string) Line {
	runs := slices.Clone(l.Runs)
	if len(runs) > 0 {
		l.Text += " "
		runs[len(runs)-1].End++
	}
	l.Text += marker
	return Line{Text: l.Text, Runs: append(runs, Run{End: len(l.Text), Style: Own})}
}

// from returns the line without its first bytes.
func (l Line) from(start int) Line {
	var runs []Run
	for _, run := range l.Runs {
		if run.End -= start; run.End > 0 {
			runs = append(runs, run)
		}
	}
	return Line{Text: l.Text[start:], Runs: runs}
}

// after returns the line with a word of Picket's before it.
func (l Line) after(word string) Line {
	if l.Text != "" {
		word += " "
	}
	runs := []Run{{End: len(word), Style: Own}}
	for _, run := range l.Runs {
		run.End += len(word)
		runs = append(runs, run)
	}
	return Line{Text: word + l.Text, Runs: runs}
}

// Unlinked returns the line without its links.
func (l Line) Unlinked() Line {
	var runs []Run
	for _, run := range l.Runs {
		if last := len(runs) - 1; last >= 0 && runs[last].Style == run.Style {
			runs = runs[:last]
		}
		runs = append(runs, Run{End: run.End, Style: run.Style})
	}
	return Line{Text: l.Text, Runs: runs}
}
