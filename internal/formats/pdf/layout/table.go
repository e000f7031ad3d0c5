package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"picket/internal/page"
)

// table is rows of cells. A place that a cell above or before spans has no cell.
type table struct {
	rows [][]cell
}

type cell struct {
	fragments     []*fragment
	columns, rows int
}

// maxPlaces bounds the grid of one table, which can be far larger than its text.
const maxPlaces = 40_000

// flow reads one column from top to bottom.
func (p *plane) flow(bands []band, em float64) (blocks []*block) {
	margin, start := boundsOf(fragmentsIn(bands)).Right(), 0
	for i := 0; i < len(bands); i++ {
		end := tableEnd(bands, i, em)
		if t := p.unruledTable(bands[i:end], em); t != nil {
			blocks = append(append(blocks, p.paragraphs(linesOf(fragmentsIn(bands[start:i])), margin)...), &block{table: t})
			start, i = end, end-1
		} else if end-i > 8 {
			i += (end - i) / 4 // so that a long run that is no table is not tried from every line
		}
	}
	blocks = append(blocks, p.paragraphs(linesOf(fragmentsIn(bands[start:])), margin)...)
	blocks[0].opensFlow = true
	return blocks
}

func holdsTable(fragments []*fragment) bool {
	return slices.ContainsFunc(fragments, func(f *fragment) bool { return f.table != nil })
}

func innerGaps(b band, em float64) []interval {
	return gapsIn(b.fragments, interval{b.box.Left(), b.box.Right()}, 0.4*em)
}

// tableEnd returns the end of the bands, from start on, that leave the same gaps open.
func tableEnd(bands []band, start int, em float64) (end int) {
	const widestRowGap, longestCell = 2.6, 8 // ems; lines
	open, bounds := innerGaps(bands[start], em), bands[start].box
	size := usualSize(bands[start].fragments)
	end = start + 1
	for i := end; i < len(bands) && len(open) > 0 && i-end < longestCell; i++ {
		b := bands[i]
		gap := b.box.Top() - bands[i-1].box.Bottom()
		if gap > widestRowGap*em || b.fragments[0].size > 1.2*size || size > 1.3*b.fragments[0].size && size > 1.3*em || holdsTable(b.fragments) || opensTable(b, bands[i-1]) {
			break
		}
		var left []interval
		survivors := 0
		for _, g := range open {
			parts := gapsIn(b.fragments, g, 0.4*em)
			left, survivors = append(left, parts...), survivors+min(1, len(parts))
		}
		isRow := len(innerGaps(b, em)) > 0
		if 2*survivors < len(open) || !isRow && survivors < len(open) || survivors < len(open) && gap > em && i > start+1 {
			break
		}
		// A line alone belongs to the table if a row follows it, or if it runs on from a later cell.
		if open = left; isRow || end == i && gap < 0.6*em && b.box.Left() > bounds.Left()+2*em {
			end = i + 1
		}
	}
	return end
}

// opensTable reports whether a band is the bold header of another table than the one above it.
func opensTable(b, above band) bool {
	isPlain := func(f *fragment) bool { return !f.text.is(Bold) || !unicode.IsLetter(firstRune(f.text.plain())) }
	return len(b.fragments) > max(2, len(above.fragments)) && b.box.Top()-above.box.Bottom() > 0.8*b.fragments[0].size &&
		!slices.ContainsFunc(b.fragments, isPlain) && slices.ContainsFunc(above.fragments, isPlain)
}

// columnsOf returns the stretches that text fills in most rows. A few cells may span several.
func columnsOf(rows [][]*fragment, em float64) (columns []interval) {
	var plain []*fragment
	for i, row := range rows {
		for _, f := range row {
			// It spans if it reaches over a gap in most of the rows near it that have text on both sides.
			spans, near := 0, rows[max(0, i-3):min(len(rows), i+4)]
			for _, other := range near {
				if bridges(f, other, em) {
					spans++
				}
			}
			headsColumns := i+1 < len(rows) && len(rows[i+1]) > len(row) && bridges(f, rows[i+1], em)
			if (2*spans < len(near)-1 || spans == 0) && !headsColumns {
				plain = append(plain, f)
			}
		}
	}
	if len(plain) == 0 {
		return nil
	}
	slices.SortFunc(plain, byLeft)
	bounds := boundsOf(plain)
	edge := bounds.Left()
	for _, gap := range gapsIn(plain, interval{edge, bounds.Right()}, 0.3*em) {
		columns, edge = append(columns, interval{edge, gap.left}), gap.right
	}
	return joinHeaderColumns(append(columns, interval{edge, bounds.Right()}), rows)
}

// bridges reports whether a fragment reaches over a gap in another row.
func bridges(f *fragment, row []*fragment, em float64) bool {
	first := slices.IndexFunc(row, func(o *fragment) bool { return o.box.Right() > f.box.Left() })
	return first >= 0 && first+1 < len(row) && row[first+1].box.Left() < f.box.Right() && row[first+1].box.Left()-row[first].box.Right() > 0.4*em
}

// joinHeaderColumns joins a column that holds only a heading to a neighbour that has none,
// as where the heading is set left and the numbers right.
func joinHeaderColumns(columns []interval, rows [][]*fragment) []interval {
	headed, filled := make([]bool, len(columns)), make([]bool, len(columns))
	for i, row := range rows {
		for _, f := range row {
			first, last := columnsUnder(columns, f.box)
			for at := first; at <= last; at++ {
				headed[at], filled[at] = headed[at] || i == 0, filled[at] || i > 0
			}
		}
	}
	var joined []interval
	for i := 0; i < len(columns); i++ {
		column := columns[i]
		if i+1 < len(columns) && headed[i] != filled[i] && headed[i+1] == filled[i] && filled[i+1] == headed[i] {
			column.right, i = columns[i+1].right, i+1
		}
		joined = append(joined, column)
	}
	return joined
}

// columnsUnder returns the first and last column that a box touches, or else the nearest.
func columnsUnder(columns []interval, box page.Rect) (first, last int) {
	first, _ = slices.BinarySearchFunc(columns, box.Left(), func(c interval, x float64) int { return cmp.Compare(c.right, x) })
	first = min(first, len(columns)-1)
	for last = first; last+1 < len(columns) && columns[last+1].left < box.Right(); {
		last++
	}
	return first, last
}

// placed puts the fragments of a row into cells.
func placed(row []*fragment, columns []interval) []cell {
	cells := slices.Repeat([]cell{{columns: 1, rows: 1}}, len(columns))
	owner := -1
	for _, f := range row {
		first, last := columnsUnder(columns, f.box)
		if owner < 0 || first >= owner+cells[owner].columns {
			owner = first
		}
		cells[owner].fragments, cells[owner].columns = append(cells[owner].fragments, f), max(cells[owner].columns, last-owner+1)
		for at := owner + 1; at <= last; at++ {
			cells[at].columns = 0
		}
	}
	return cells
}

func rowsOf(bands []band) (rows [][]*fragment) {
	for _, b := range bands {
		rows = append(rows, b.fragments)
	}
	return rows
}

// unruledTable returns the table that some bands form, or nil.
func (p *plane) unruledTable(bands []band, em float64) *table {
	if len(bands) < 2 || isCode(bands) || isContents(bands) || holdsTable(bands[0].fragments) {
		return nil
	}
	columns := columnsOf(rowsOf(bands), em)
	if len(columns) < 2 || len(columns)*len(bands) > maxPlaces {
		return nil
	}
	var lines [][]cell
	full, widestGap := 0, 0.0
	for _, b := range bands {
		if lines = append(lines, placed(b.fragments, columns)); filledCells(lines[len(lines)-1]) > 1 {
			full++
		}
	}
	for i := 1; i < len(columns); i++ {
		widestGap = max(widestGap, columns[i].left-columns[i-1].right)
	}
	// Wide spaces in justified text line up by chance, but only narrowly and not for long.
	if full < 2 || full == 2 && widestGap < 1.6*em && (len(columns) < 3 || widestGap < em) || widestGap < 0.7*em {
		return nil
	}
	return &table{p.joinWrapped(lines, bands)}
}

func isCode(bands []band) bool {
	code := 0
	for _, b := range bands {
		if !slices.ContainsFunc(b.fragments, func(f *fragment) bool { return !f.text.is(Monospace) }) {
			code++
		}
	}
	return 3*code > 2*len(bands)
}

func isContents(bands []band) bool {
	return slices.ContainsFunc(bands, func(b band) bool {
		return len(b.fragments) <= 4 && isEntry(line{fragments: b.fragments, size: 1}.text().plain())
	})
}

func filledCells(row []cell) (filled int) {
	for _, c := range row {
		filled += min(1, len(c.fragments))
	}
	return filled
}

// joinWrapped joins the lines that are one row, whose cells wrap.
func (p *plane) joinWrapped(lines [][]cell, bands []band) (rows [][]cell) {
	gaps, ruled, rules := make([]float64, len(bands)), make([]bool, len(bands)), 0
	for i := 1; i < len(bands); i++ {
		above, b := bands[i-1].box, bands[i].box
		gaps[i] = (b.Top() - above.Bottom()) / bands[i].fragments[0].size
		ruled[i] = slices.ContainsFunc(p.rules, func(r page.Rect) bool {
			return r.Top() > above.Bottom()-1 && r.Bottom() < b.Top()+1 && r.Left() < b.Left()+1 && r.Right() > bands[i].fragments[0].box.Right()+2
		})
		if ruled[i] {
			rules++
		}
	}
	usual := slices.Sorted(slices.Values(gaps[1:]))[(len(gaps)-1)*3/4]
	for i, cells := range lines {
		isTight := gaps[i] < 0.7 && (gaps[i] < usual-0.2 || rules >= 3 && 4*rules > len(bands))
		if i == 0 || ruled[i] || !runsOn(rows[len(rows)-1], cells, isTight, gaps[i]) {
			rows = append(rows, cells)
			continue
		}
		row := rows[len(rows)-1]
		for at := range cells {
			owner := at
			for row[owner].columns == 0 {
				owner--
			}
			row[owner].fragments = append(row[owner].fragments, cells[at].fragments...)
		}
	}
	return rows
}

// runsOn reports whether a line holds the rest of the cells of the row above it.
func runsOn(above, cells []cell, isTight bool, gap float64) bool {
	evident := true
	for i, c := range cells {
		if len(c.fragments) == 0 {
			continue
		}
		words := c.fragments[0].text.plain()
		if len(above[i].fragments) == 0 {
			evident = false
			continue
		}
		before := above[i].fragments[len(above[i].fragments)-1].text.plain()
		if !strings.ContainsFunc(words, unicode.IsLetter) && !strings.ContainsFunc(before, unicode.IsLetter) {
			return false // one number under another
		}
		evident = evident && (hasWords(before, 4) || hasWords(before, 2) && !unicode.IsUpper(firstRune(words)) || lastRune(before) == '-')
	}
	if len(cells[0].fragments) > 0 {
		startsLower := unicode.IsLower(firstRune(cells[0].fragments[0].text.plain())) && len(above[0].fragments) > 0 && !unicode.IsLower(firstRune(above[0].fragments[0].text.plain()))
		return isTight && (filledCells(cells) < filledCells(above) || evident) || evident && startsLower && gap < 0.7
	}
	return isTight || evident && gap < 0.7
}

// alignUnder gives a table that goes on from the page before those columns of it that are empty here.
func (t *table) alignUnder(above *table) {
	if t == nil || above == nil {
		return
	}
	theirs, ours := above.extents(), t.extents()
	if len(ours) == 0 || len(ours) >= len(theirs) || len(theirs)*len(t.rows) > maxPlaces {
		return
	}
	places := make([]int, len(ours))
	for i, own := range ours {
		places[i] = slices.IndexFunc(theirs, func(other interval) bool { return own.left < other.right && own.right > other.left })
		if places[i] < 0 || i > 0 && places[i] <= places[i-1] {
			return
		}
	}
	for y, row := range t.rows {
		t.rows[y] = slices.Repeat([]cell{{columns: 1, rows: 1}}, len(theirs))
		for x, c := range row {
			t.rows[y][places[x]].fragments = c.fragments
		}
	}
}

// extents returns the stretch that the text of each column fills, apart from cells that span.
func (t *table) extents() (columns []interval) {
	var bounds []page.Rect
	for _, row := range t.rows {
		for x, c := range row {
			if x == len(bounds) {
				bounds = append(bounds, page.Rect{})
			}
			if c.columns == 1 {
				bounds[x] = bounds[x].Union(boundsOf(c.fragments))
			}
		}
	}
	for _, box := range bounds {
		columns = append(columns, interval{box.Left(), box.Right()})
	}
	return columns
}
