package recycled

import (
	"slices"
	"strconv"

	"picket/internal/page"
)

func isGrid(n *page.Node) bool {
	role := n.Attr("role")
	return role == "grid" || role == "treegrid" || role == "table"
}

func isRow(n *page.Node) bool { return n.Tag == "tr" || n.Attr("role") == "row" }

func isCell(n *page.Node) bool {
	role := n.Attr("role")
	return n.Tag == "td" || n.Tag == "th" || role == "gridcell" || role == "cell" || role == "rowheader" || role == "columnheader"
}

// outermost returns the drawn nodes below n that match, without looking inside those.
func outermost(n *page.Node, matches func(*page.Node) bool) (found []*page.Node) {
	for _, child := range n.Children {
		switch {
		case child.Kind != page.Element || child.Style.Display == page.None:
		case matches(child):
			found = append(found, child)
		default:
			found = append(found, outermost(child, matches)...)
		}
	}
	return found
}

// cellsOf returns the cells that a grid has now.
func cellsOf(grid *page.Node) (pieces []*piece) {
	for _, row := range outermost(grid, isRow) {
		cells := slices.DeleteFunc(outermost(row, isCell), func(cell *page.Node) bool { return cell.Box.Empty() })
		inHeader := !slices.ContainsFunc(cells, func(cell *page.Node) bool { return cell.Tag != "th" && cell.Attr("role") != "columnheader" })
		for _, cell := range cells {
			p := newPiece(cell)
			if p.inHeader = inHeader; !row.Box.Empty() {
				p.at[page.Y] = row.Box.Top()
			}
			p.row, _ = strconv.Atoi(row.Attr("aria-rowindex"))
			p.column, _ = strconv.Atoi(cell.Attr("aria-colindex"))
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// RowCount is the attribute in which a grid says how many rows it has. NoteUndrawnRows needs it kept.
const RowCount = "aria-rowcount"

const noteUndrawnRows page.Note = "A grid on the page has more rows than it draws at once. Scroll it, or turn its page, to see the others."

// NoteUndrawnRows is for a page whose grids are not walked, since the caller does the scrolling.
func NoteUndrawnRows(doc *page.Document) {
	for _, grid := range outermost(doc.Root, isGrid) {
		drawn := map[float64]bool{}
		for _, row := range outermost(grid, isRow) {
			drawn[row.Box.Top()] = true
		}
		if count, _ := strconv.Atoi(grid.Attr(RowCount)); count > len(drawn) && len(drawn) > 1 {
			doc.Notes = append(doc.Notes, noteUndrawnRows)
			return
		}
	}
}

// joinSplitGrids mends the grids that draw one row as several, side by side, to pin some columns.
func joinSplitGrids(root *page.Node) {
	for _, grid := range outermost(root, isGrid) {
		rows := outermost(grid, isRow)
		lefts, isSplit := map[float64]float64{}, false
		for _, row := range rows {
			if left, taken := lefts[row.Box.Top()]; !row.Box.Empty() {
				lefts[row.Box.Top()], isSplit = row.Box.Left(), isSplit || taken && left != row.Box.Left()
			}
		}
		// Cards that wrap are side by side too, but they share a parent.
		if isSplit && !slices.ContainsFunc(slices.Collect(grid.All()), holdsRowsAbreast) {
			var s sheet
			s.add(cellsOf(grid), page.Point{})
			s.fillGrid(grid)
		}
	}
}

// holdsRowsAbreast reports whether n has rows as children both side by side and one above another.
func holdsRowsAbreast(n *page.Node) bool {
	tops, rows := map[float64]bool{}, 0
	for _, child := range n.Children {
		if isRow(child) && !child.Box.Empty() {
			tops[child.Box.Top()] = true
			rows++
		}
	}
	return len(tops) > 1 && len(tops) < rows
}

// fillGrid puts a table of the sheet's cells in place of a grid's rows, and returns how many rows are not headers.
func (s *sheet) fillGrid(grid *page.Node) (count int) {
	columns, columnOf := s.lines(page.X), map[*piece]int{}
	for i, column := range columns {
		for _, p := range column {
			columnOf[p] = i
		}
	}
	table := element("table", grid)
	for _, line := range s.lines(page.Y) {
		tag := "th"
		if !line[0].inHeader {
			tag = "td"
			count++
		}
		row := element("tr", grid)
		for range columns {
			row.Children = append(row.Children, element(tag, grid))
		}
		for _, p := range line {
			cell := row.Children[columnOf[p]]
			cell.Children = append(cell.Children, p.node.Children...)
		}
		table.Children = append(table.Children, row)
	}
	for n := range grid.All() {
		n.Children = slices.DeleteFunc(n.Children, isRow)
	}
	grid.Tag, grid.Children = "div", append(grid.Children, table)
	grid.Attrs = slices.DeleteFunc(grid.Attrs, func(attr page.Attr) bool { return attr.Name == "role" })
	grid.Style.Row, table.Box = false, grid.Box
	return count
}

func element(tag string, like *page.Node) *page.Node {
	return &page.Node{Tag: tag, Style: page.Style{Display: page.Block, FontSize: like.Style.FontSize}}
}
