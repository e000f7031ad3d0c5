package markup

import (
	"strconv"
	"strings"

	"picket/extract/internal/blocks"
)

// Markdown writes GitHub Flavored Markdown.
func Markdown(page []blocks.Block) *Document { return writeLines(page, true) }

// Text writes plain text. It keeps the few signs without which text would
// mislead: list markers, superscripts and struck-out words.
func Text(page []blocks.Block) *Document { return writeLines(page, false) }

func writeLines(page []blocks.Block, markdown bool) *Document {
	w := lineWriter{markdown: markdown}
	w.writeBlocks(page, false)
	return w.document()
}

// lineWriter writes the formats in which nesting is shown at the start of each line.
type lineWriter struct {
	output
	markdown bool
	indent   string // starts each line of the open containers
	opening  string // starts the next line instead, if a container has just opened
}

func (w *lineWriter) writeBlocks(list []blocks.Block, inItem bool) {
	for i := range list {
		block := &list[i]
		if block.Kind == blocks.Rule && (!w.markdown || i == len(list)-1) {
			continue
		}
		if i > 0 {
			w.separate(!isTight(&list[i-1], block, inItem))
		}
		w.writeBlock(block, i > 0 && (list[i-1].Kind == blocks.Term || list[i-1].Kind == blocks.Definition))
	}
}

// isTight reports whether a block needs no blank line before it.
func isTight(previous, next *blocks.Block, inItem bool) bool {
	switch next.Kind {
	case blocks.Definition:
		return previous.Kind == blocks.Term && next.Children[0].Kind == blocks.Paragraph
	case blocks.List:
		return inItem && previous.Kind == blocks.Paragraph && (!next.Ordered || next.Children[0].Number == 1)
	default:
		return false
	}
}

// separate ends a block's last line.
func (w *lineWriter) separate(blankLine bool) {
	w.write("\n")
	if blankLine {
		w.write(strings.TrimRight(w.indent, " "))
		w.write("\n")
	}
	w.allowBreak()
}

func (w *lineWriter) startLine() {
	if w.opening == "" {
		w.write(w.indent)
	}
	w.write(w.opening)
	w.opening = ""
}

func (w *lineWriter) newLine() {
	w.write("\n")
	w.startLine()
}

// nest writes children with first before their first line and rest before the others.
func (w *lineWriter) nest(first, rest string, children []blocks.Block, inItem bool) {
	outer := w.indent
	if w.opening == "" {
		w.opening = outer
	}
	w.opening += first
	w.indent += rest
	w.writeBlocks(children, inItem)
	w.indent = outer
}

func (w *lineWriter) writeBlock(block *blocks.Block, afterTerm bool) {
	switch block.Kind {
	case blocks.Paragraph, blocks.Term:
		w.startLine()
		w.writeLine(block.Line, inParagraph)
		w.held = block.Kind == blocks.Term
	case blocks.Heading:
		w.writeHeading(block)
	case blocks.Code:
		w.writeCode(block)
	case blocks.Quote:
		w.nest("> ", "> ", block.Children, false)
	case blocks.List:
		w.writeList(block)
	case blocks.Definition:
		if w.markdown && afterTerm && block.Children[0].Kind == blocks.Paragraph {
			w.opening = w.indent + ": "
		}
		w.writeBlocks(block.Children, false)
	case blocks.Table:
		w.writeTable(block)
	case blocks.Rule:
		w.startLine()
		w.write("---")
	case blocks.Item: // written by its list
	}
}

func (w *lineWriter) writeHeading(block *blocks.Block) {
	w.addHeading(block)
	w.startLine()
	if w.markdown {
		w.write("###### "[6-block.Level:])
	}
	w.writeLine(block.Line, inHeading)
	w.held = true
}

func (w *lineWriter) writeList(list *blocks.Block) {
	for i, item := range list.Children {
		if i > 0 {
			w.separate(false)
		}
		marker := "- "
		if list.Ordered {
			marker = strconv.Itoa(item.Number) + ". "
		}
		w.nest(marker, strings.Repeat(" ", len(marker)), item.Children, true)
	}
}

func (w *lineWriter) writeCode(block *blocks.Block) {
	code := block.Line.Text
	if w.markdown {
		fence := strings.Repeat("`", max(3, longestRun(code, '`')+1))
		code = fence + block.Language + "\n" + code + "\n" + fence
	}
	for line := range strings.Lines(code) {
		if line == "\n" {
			w.write(strings.TrimRight(w.indent, " "))
		} else {
			w.startLine()
		}
		w.write(line)
	}
}

func (w *lineWriter) writeTable(table *blocks.Block) {
	rows := table.Rows
	if w.markdown {
		width := 0
		for _, row := range rows {
			width = max(width, len(row))
		}
		header := make([]blocks.Cell, width)
		if table.HasHeader {
			copy(header, rows[0])
			rows = rows[1:]
		}
		w.writeRow(header)
		w.newLine()
		w.write("|" + strings.Repeat("---|", width))
		w.held = len(rows) > 0
	}
	for i, row := range rows {
		if i > 0 || w.markdown {
			w.separate(false)
		}
		w.writeRow(row)
	}
}

func (w *lineWriter) writeRow(row []blocks.Cell) {
	w.startLine()
	for i, cell := range row {
		switch {
		case w.markdown:
			w.write("| ")
			if cell.Line.Text != "" {
				w.writeLine(cell.Line, inCell)
				w.write(" ")
			}
			continue
		case i > 0:
			w.write("\t")
		}
		if !cell.Covered {
			w.writeLine(cell.Line, inCell)
		}
	}
	if w.markdown {
		w.write("|")
	}
}

func longestRun(text string, c byte) int {
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != c {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
