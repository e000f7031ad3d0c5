package shape

import (
	"slices"
	"strconv"
	"strings"

	"picket/internal/page"
)

const longestNumber = 8

// ListingLine is a line of code that a table draws in a cell of its own, as code hosts do for files and diffs.
type ListingLine struct {
	Numbers []*page.Node // the cells before it that hold line numbers
	Sign    string       // "+" or "-" in a diff
	Code    *page.Node
}

// ListingLines returns the lines of code in a row: two if a diff is side by side, and none if it holds anything else.
func (r Row) ListingLines() []ListingLine {
	var lines []ListingLine
	var next ListingLine
	for _, cell := range r.Cells {
		switch label := Label(cell, longestNumber); {
		case label == "+" && !isCodeCell(cell), label == "-" && !isCodeCell(cell):
			next.Sign = label
		case label != "" && strings.Trim(label, "0123456789") == "" && (!isCodeCell(cell) || len(next.Numbers) == 0 && cell != r.Cells[len(r.Cells)-1]):
			next.Numbers = append(next.Numbers, cell)
		case isCodeCell(cell):
			next.Code = cell
			lines, next = append(lines, next), ListingLine{}
		case Find(cell, IsContent) != nil:
			return nil
		}
	}
	return lines
}

// isCodeCell reports whether a cell has nothing but one line of text whose spaces are kept.
func isCodeCell(cell *page.Node) bool {
	code := cell
	for !code.Style.KeepsSpaces || !code.Style.Monospace {
		var only *page.Node
		for _, child := range code.Children {
			if child.Kind == page.Element && child.Style.KeepsSpaces || Find(child, IsContent) != nil {
				if only != nil {
					return false
				}
				only = child
			}
		}
		if code = only; code == nil || code.Kind != page.Element {
			return false
		}
	}
	return Find(code, spansLines) == nil && Find(cell, func(n *page.Node) bool { return n.Control != nil }) == nil
}

// IsListing reports whether a table is mostly lines of code, after a column for their numbers.
func (t Table) IsListing() bool {
	numbered, others := 0, 0
	for _, row := range t.Rows {
		switch lines := row.ListingLines(); {
		case row.InHead || len(lines) > 2 || slices.ContainsFunc(row.Cells, IsHeaderCell):
			return false
		case len(lines) == 0:
			others++
		case lines[0].Code != row.Cells[0]: // its number may have been left out
			numbered++
		}
		if others > numbered+2 {
			return false
		}
	}
	return numbered > others && t.countsLines()
}

// countsLines reports whether the numbers before the code mostly go up by one. Other numbers are data.
func (t Table) countsLines() bool {
	seen, steps, jumps := map[int]bool{0: true}, 0, 0
	for _, row := range t.Rows {
		for _, line := range row.ListingLines() {
			for _, cell := range line.Numbers {
				number, _ := strconv.Atoi(Label(cell, longestNumber))
				if seen[number] = true; seen[number-1] {
					steps++
				} else {
					jumps++
				}
			}
		}
	}
	return steps >= jumps
}
