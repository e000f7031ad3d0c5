package layout

import (
	"slices"

	"picket/internal/static/style"
)

// justification returns the share of spare room on the main axis that comes before the items.
func (b *Box) justification() float64 {
	if b.Style.Flex.Reversed {
		return 1 - b.Style.Flex.Justify
	}
	return b.Style.Flex.Justify
}

// item is a flex item or a table cell while its width is settled.
type item struct {
	*Box
	width, least, margins, grow float64
}

func (b *Box) asItem(in space, isCell bool) item {
	s := b.Style
	edges, _ := b.edges(in)
	it := item{Box: b, width: b.widest + edges, least: b.narrowest + edges, grow: s.Flex.Grow}
	it.margins, _ = b.margins(in)
	if s.Width.Set {
		it.width = b.outer(s.Width, in.width, edges)
	}
	switch {
	case isCell && s.Width.Set && s.OverflowX != style.Spills: // a fixed layout can hold it to that
		it.least, it.grow, it.margins = edges, 0, 0
	case isCell:
		it.grow, it.margins = it.width+1, 0
	case s.MinWidth.Set || s.OverflowX != style.Spills:
		it.least = edges
	default:
		it.least = min(it.least, it.width)
	}
	if s.Flex.Basis.Set && !isCell {
		it.width = b.outer(s.Flex.Basis, in.width, edges)
	}
	it.least = b.limitWidth(it.least, in)
	if it.width = max(it.least, b.limitWidth(it.width, in)); s.Flex.Rigid {
		it.least = it.width
	}
	return it
}

// arrangeRows places the items of a flex row or the cells of a table row.
func (b *Box) arrangeRows(inner space, x, y float64) float64 {
	isTable := b.Style.Display.Flow == style.TableRow
	row := make([]item, 0, len(b.Children))
	height, used := 0.0, 0.0
	for _, child := range b.Children {
		if !child.inFlow() {
			child.moveTo(x, y)
			continue
		}
		it := child.asItem(inner, isTable)
		if len(row) > 0 {
			row[len(row)-1].margins, used = row[len(row)-1].margins+b.Style.ColumnGap, used+b.Style.ColumnGap
		}
		if used += it.width + it.margins; b.Style.Flex.Wraps && !isTable && len(row) > 0 && used > inner.width+1 {
			height += b.placeRow(row, inner, x, y+height) + b.Style.RowGap
			row, used = row[:0], it.width+it.margins
		}
		row = append(row, it)
	}
	return height + b.placeRow(row, inner, x, y+height)
}

func (b *Box) placeRow(row []item, inner space, x, y float64) float64 {
	spare, growth, slack := inner.width, 0.0, 0.0
	for _, it := range row {
		spare, growth, slack = spare-it.width-it.margins, growth+it.grow, slack+it.width-it.least
	}
	left, height := inner.width, 0.0
	for _, it := range row {
		switch {
		case spare > 0 && growth > 0:
			it.width = it.limitWidth(it.width+spare*it.grow/growth, inner)
		case spare < 0 && slack > 0:
			it.width -= min(-spare, slack) * (it.width - it.least) / slack
		}
		it.sizeTo(it.width, it.givenHeight(it.width, inner), inner)
		it.overlaps = it.overlaps || it.narrowest > it.width+1 && it.Style.OverflowX == style.Spills
		_, down := it.Box.margins(inner)
		left, height = left-it.width-it.margins, max(height, it.area.height()+down)
	}
	x += left * b.justification()
	for _, it := range row {
		_, down := it.Box.margins(inner)
		spareHeight := height - down - it.area.height()
		it.leeway = spareHeight * (1 - b.Style.Flex.Align)
		if b.Style.Flex.Align == 0 && !it.Style.Height.Set {
			it.leeway = 0
			for _, child := range it.Children {
				child.leeway += spareHeight
			}
			it.area.bottom = it.limitHeight(height-down, inner)
		}
		it.moveTo(x+it.margin(style.Left, inner), y+it.margin(style.Top, inner)+spareHeight*b.Style.Flex.Align)
		x += it.area.width() + it.margins
	}
	return height
}

// shrinkColumn takes the height that a flex column lacks from the items that
// can scroll or clip, and returns how much it took.
func (b *Box) shrinkColumn(lacking float64) (taken float64) {
	for _, child := range b.Children {
		child.area = child.area.moved(0, -taken)
		if s := child.Style; child.inFlow() && s.OverflowY != style.Spills && !s.Flex.Rigid {
			share := max(0, min(lacking-taken, child.area.height()-s.MinHeight.Pixels))
			child.area.bottom, taken = child.area.bottom-share, taken+share
		}
	}
	return taken
}

// arrangeGrid fills equal columns. Items that name their place get a row to
// themselves, and those that may name the same place share it.
func (b *Box) arrangeGrid(inner space, x, y float64) float64 {
	grid := &b.Style.Grid
	columns := max(1, grid.Columns.Count)
	if slices.ContainsFunc(b.Children, func(child *Box) bool { return child.Style.Grid.Column != "" }) {
		columns = 1
	}
	cell := space{inner.width / float64(columns), unknownHeight}
	track := grid.Columns.Fixed.Of(inner.width) / float64(max(1, grid.Columns.Count))
	if grid.Across && grid.Rows.Count <= 1 && track > 0 {
		columns, cell.width = len(b.Children), track
	} else if columns > 1 {
		cell.width = max(cell.width, track)
	}
	rows := grid.Rows.Fixed.Of(max(0, inner.height))
	named := slices.ContainsFunc(b.Children, func(child *Box) bool { return child.Style.Grid.Row >= "A" })
	numbered := slices.ContainsFunc(b.Children, func(child *Box) bool { return child.Style.Grid.Row != "" && child.Style.Grid.Row < "A" })
	taken := map[[2]string]*Box{}
	column, top, bottom := 0, 0.0, 0.0
	for _, child := range b.Children {
		if !child.inFlow() {
			child.moveTo(x, y)
			continue
		}
		left := grid.Columns.Offset(child.Style.Grid.Column, inner.width)
		child.size(space{max(cell.width-left, min(track, cell.width)), unknownHeight}, false)
		squeezed := grid.Rows.Squeezed || grid.Columns.Squeezed
		child.Doubtful = child.Doubtful || squeezed && (child.Style.OverflowY != style.Spills || b.Style.OverflowY != style.Spills)
		_, down := child.margins(cell)
		place := [2]string{child.Style.Grid.Row, child.Style.Grid.Column}
		if named && numbered && place[0] != "" {
			place = [2]string{"any", "any"}
		}
		if other := taken[place]; other != nil && place[0] != "" && place[1] != "" {
			child.stackOn(other)
			bottom = max(bottom, child.area.bottom-y)
			continue
		}
		if column == 0 {
			top = bottom + min(bottom, 1)*b.Style.RowGap
		}
		top = max(top, grid.Rows.Offset(child.Style.Grid.Row, max(0, inner.height)))
		child.moveTo(x+left+float64(column)*cell.width+child.margin(style.Left, cell), y+top+child.margin(style.Top, cell))
		child.leeway = max(0, rows-top-child.area.height())
		taken[place], column, bottom = child, (column+1)%columns, max(bottom, top+child.area.height()+down)
	}
	return max(bottom, rows)
}

// stackOn puts b in the same grid area as other. Both stretch to fill it.
func (b *Box) stackOn(other *Box) {
	b.moveTo(other.area.left, other.area.top)
	b.area.bottom = max(b.area.bottom, other.area.bottom)
	other.area.bottom, b.overlaps = b.area.bottom, true
}
