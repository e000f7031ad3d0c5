package shape

import (
	"strings"

	"picket/internal/ascii"
	"picket/internal/page"
)

// longCell is the size in bytes from which a cell with several blocks in it is
// taken for a column of the page.
const longCell = 1200

// Table is the parts of a table, by tag or by role.
type Table struct {
	Rows []Row
	// Loose is what lies in the table but in no cell, such as its caption.
	Loose []*page.Node

	presentational bool
}

// Row is the cells of one row.
type Row struct {
	Cells  []*page.Node
	Group  *page.Node // the thead, tbody or tfoot; spans end with it
	InHead bool
}

// IsTable reports whether n is a table, by tag or by role.
func IsTable(n *page.Node) bool {
	role := n.Attr("role")
	return n.Tag == "table" || role == "table" || role == "grid" || role == "treegrid"
}

// IsRow reports whether n is a row of a table.
func IsRow(n *page.Node) bool { return n.Tag == "tr" || n.Attr("role") == "row" }

// IsCell reports whether n is a cell of a table.
func IsCell(n *page.Node) bool {
	role := n.Attr("role")
	return n.Tag == "td" || role == "cell" || role == "gridcell" || role == "rowheader" || IsHeaderCell(n)
}

// IsHeaderCell reports whether n is a cell that names others.
func IsHeaderCell(n *page.Node) bool { return n.Tag == "th" || n.Attr("role") == "columnheader" }

// TableOf takes a table apart. It visits what lies outside the cells once.
func TableOf(n *page.Node) Table {
	role := n.Attr("role")
	t := Table{presentational: role == "presentation" || role == "none"}
	t.addRows(n)
	return t
}

func (t *Table) addRows(group *page.Node) {
	for _, child := range group.Children {
		switch {
		case IsRow(child):
			t.Rows = append(t.Rows, Row{Cells: make([]*page.Node, 0, len(child.Children)), Group: group, InHead: group.Tag == "thead"})
			t.addCells(child)
		case child.Kind == page.Element && !IsTable(child) && Find(child, IsRow) != nil:
			t.addRows(child)
		default:
			t.addLoose(child)
		}
	}
}

func (t *Table) addCells(parent *page.Node) {
	for _, child := range parent.Children {
		switch {
		case IsCell(child):
			row := &t.Rows[len(t.Rows)-1]
			row.Cells = append(row.Cells, child)
		case child.Kind == page.Element && !IsTable(child) && Find(child, IsCell) != nil:
			t.addCells(child)
		default:
			t.addLoose(child)
		}
	}
}

func (t *Table) addLoose(n *page.Node) {
	if n.Kind != page.Text || IsText(n) {
		t.Loose = append(t.Loose, n)
	}
}

// HoldsData tells a table of data from one that only lays out a page.
func (t Table) HoldsData() bool {
	if t.presentational || len(t.Rows) == 0 {
		return false
	}
	widest, headers, layoutCells := 0, 0, 0
	for _, row := range t.Rows {
		filled := 0
		for _, cell := range row.Cells {
			if Find(cell, IsContent) == nil {
				continue
			}
			filled++
			if IsHeaderCell(cell) || row.InHead {
				headers++
			} else if isLayoutCell(cell) {
				layoutCells++
			}
		}
		widest = max(widest, filled)
	}
	if widest < 2 {
		return false
	}
	return headers >= 2 || layoutCells == 0 && (len(t.Rows) > 1 || headers > 0)
}

// IsContent reports whether n is text, or something that a marker or a control stands for.
func IsContent(n *page.Node) bool {
	return IsText(n) || n.Kind == page.Withheld || n.Control != nil || n.IsFigure()
}

func isLayoutCell(cell *page.Node) bool {
	size, breaks := 0, 0
	return Find(cell, func(n *page.Node) bool {
		size += trimmedSize(n)
		if n.Tag == "br" || n != cell && IsBlock(n) {
			breaks++
		}
		isMajorHeading := n.Tag == "h1" || n.Tag == "h2"
		return IsTable(n) || isMajorHeading || n.Tag == "pre" && spansManyLines(n) || size > longCell && breaks > 1
	}) != nil
}

func spansManyLines(n *page.Node) bool {
	lines := 0
	return Find(n, func(node *page.Node) bool {
		lines += strings.Count(ascii.Window(node.Text, 0, longLine), "\n")
		return lines > 3
	}) != nil
}
