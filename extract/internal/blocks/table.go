package blocks

import (
	"slices"
	"strconv"

	"picket/extract/internal/shape"
	"picket/internal/page"
)

const (
	// longRepeat is the size in bytes past which a merged cell is not repeated.
	longRepeat = 120
	// A table's grid may have this many places, and this many more for each
	// cell. Past that, spans are ignored, so that they cannot multiply the output.
	gridAllowance, placesPerCell = 64, 8
)

// addTable adds n if it is a table of data.
func (b *builder) addTable(n *page.Node, s scope) bool {
	table := shape.TableOf(n)
	isListing := table.IsListing()
	if !isListing && !table.HoldsData() {
		return false
	}
	s.parent, s.list = n, nil
	b.endParagraph()
	for _, loose := range table.Loose {
		b.visit(loose, s)
	}
	b.endParagraph()
	if isListing {
		b.addListing(table, s)
		return true
	}

	rows, hasSpans := make([][]Cell, len(table.Rows)), false
	for i, row := range table.Rows {
		isHeaderRow := row.InHead || !slices.ContainsFunc(row.Cells, isFilledDataCell)
		rows[i] = make([]Cell, len(row.Cells))
		for x, cell := range row.Cells {
			rows[i][x] = b.cellOf(cell, isHeaderRow, s)
			hasSpans = hasSpans || rows[i][x].Columns > 1 || rows[i][x].Rows > 1
		}
	}
	grid := rows
	if hasSpans {
		grid = spread(rows, table.Rows)
	}
	grid = slices.DeleteFunc(grid, isIdleRow)
	switch last := b.lastBlock(); {
	case len(grid) == 0:
	case last != nil && isHeaderOf(last, grid):
		last.Rows = append(last.Rows, grid...)
	default:
		b.add(Block{Kind: Table, Rows: grid, HasHeader: isHeader(grid[0])})
	}
	return true
}

// isHeaderOf reports whether a table is only the header of the rows after it, as where those scroll under it.
func isHeaderOf(table *Block, rows [][]Cell) bool {
	return table.HasHeader && len(table.Rows) == 1 && len(table.Rows[0]) == len(rows[0]) && !isHeader(rows[0])
}

func isFilledDataCell(cell *page.Node) bool {
	return !shape.IsHeaderCell(cell) && shape.Find(cell, shape.IsContent) != nil
}

func (b *builder) cellOf(n *page.Node, inHeaderRow bool, s scope) Cell {
	s = b.enter(n, s)
	s.cell, s.joiner, s.plain = n, lineGap, inHeaderRow || shape.IsHeaderCell(n)
	if shape.IsCodeBlock(n) {
		b.addCode(n, s)
	} else {
		b.visitContent(n, s)
	}
	return Cell{Line: b.takeLine(), Header: s.plain, Columns: spanOf(n, "colspan"), Rows: spanOf(n, "rowspan")}
}

func spanOf(cell *page.Node, name string) int {
	const widest = 1000 // as in HTML
	value := cell.Attr(name)
	if value == "" {
		return 1
	}
	span, err := strconv.Atoi(value)
	if err == nil && span == 0 && name == "rowspan" {
		return page.MaxNodes
	}
	return min(max(span, 1), widest)
}

// spread puts each cell in its place, and Covered cells in the places that it
// spans. It ignores spans that make a grid far larger than its cells.
func spread(rows [][]Cell, sources []shape.Row) [][]Cell {
	budget := gridAllowance
	for _, row := range rows {
		budget += placesPerCell * len(row)
	}
	grid := make([][]Cell, len(rows))
	for y, row := range rows {
		x := 0
		for _, cell := range row {
			for x < len(grid[y]) && grid[y][x].Covered {
				x++
			}
			height := 0
			for ; height < cell.Rows && y+height < len(rows) && sources[y+height].Group == sources[y].Group; height++ {
				budget -= max(cell.Columns, x+cell.Columns-len(grid[y+height]))
				if budget < 0 {
					return withoutSpans(rows)
				}
				grid[y+height] = cover(grid[y+height], x, cell, cell.Header && len(row) > 1)
			}
			cell.Rows = height
			grid[y][x] = cell
			x += cell.Columns
		}
	}
	return grid
}

// cover marks the places that cell spans in one row. It is repeated down its
// rows, and over each of its columns if it names them.
func cover(row []Cell, x int, cell Cell, namesColumns bool) []Cell {
	for len(row) < x+cell.Columns {
		row = append(row, Cell{Columns: 1, Rows: 1})
	}
	for i := range cell.Columns {
		row[x+i] = Cell{Covered: true, Header: cell.Header}
		if (i == 0 || namesColumns) && len(cell.Line.Text) <= longRepeat && len(cell.Line.Runs) <= 2 {
			row[x+i].Line = cell.Line
		}
	}
	return row
}

func withoutSpans(rows [][]Cell) [][]Cell {
	for _, row := range rows {
		for i := range row {
			row[i].Columns, row[i].Rows = 1, 1
		}
	}
	return rows
}

// isIdleRow reports whether a row has no text and no part in a span.
func isIdleRow(row []Cell) bool {
	return !slices.ContainsFunc(row, func(cell Cell) bool { return cell.Line.Text != "" || cell.Rows != 1 })
}

// isHeader reports whether a first row names the columns, by its tags or by being bold.
func isHeader(row []Cell) bool {
	return !slices.ContainsFunc(row, func(cell Cell) bool {
		return !cell.Header && slices.ContainsFunc(cell.Line.Runs, func(run Run) bool { return run.Style&Bold == 0 })
	})
}
