package layout

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"picket/internal/page"
)

// ruleSlack is how far apart, in points, lines may be and still meet.
const ruleSlack = 2.5

// grid is level and upright lines that meet.
type grid struct {
	rules [2][]page.Rect // by the axis that they run along
	edges [2][]float64   // the places of the lines on each axis, in order
}

// joinedRules returns the lines that run along an axis, with those that continue one another joined.
func joinedRules(rules []page.Rect, along int) (joined []page.Rect) {
	across := 1 - along
	rules = slices.DeleteFunc(slices.Clone(rules), func(r page.Rect) bool { return r.Size()[along] < r.Size()[across] })
	slices.SortFunc(rules, func(a, b page.Rect) int { return cmp.Compare(a.Middle(across), b.Middle(across)) })
	for start, end := 0, 1; start < len(rules); start, end = end, end+1 {
		for end < len(rules) && rules[end].Middle(across)-rules[start].Middle(across) < 1.2 {
			end++
		}
		slices.SortFunc(rules[start:end], func(a, b page.Rect) int { return cmp.Compare(a.Min[along], b.Min[along]) })
		for i, rule := range rules[start:end] {
			if i > 0 && rule.Min[along] < joined[len(joined)-1].Max[along]+ruleSlack {
				joined[len(joined)-1] = joined[len(joined)-1].Union(rule)
			} else {
				joined = append(joined, rule)
			}
		}
	}
	return joined
}

func gridsOf(level, upright []page.Rect) (grids []grid) {
	unplaced := [2][]page.Rect{slices.Clone(level), upright}
	for len(unplaced[page.Y]) > 0 && len(level)*len(upright) < maxPairings {
		var g grid
		g.rules[page.Y], unplaced[page.Y] = unplaced[page.Y][:1:1], unplaced[page.Y][1:]
		for done := [2]int{}; done != [2]int{len(g.rules[0]), len(g.rules[1])}; {
			for axis := range 2 {
				for ; done[axis] < len(g.rules[axis]); done[axis]++ {
					reach := g.rules[axis][done[axis]].Grown(ruleSlack / 2)
					unplaced[1-axis] = slices.DeleteFunc(unplaced[1-axis], func(rule page.Rect) bool {
						meets := reach.Overlaps(rule.Grown(ruleSlack / 2))
						if meets {
							g.rules[1-axis] = append(g.rules[1-axis], rule)
						}
						return meets
					})
				}
			}
		}
		if g.findEdges(); len(g.edges[page.X]) > 2 && len(g.edges[page.Y]) > 1 && g.isCrossed() && len(g.edges[page.X])*len(g.edges[page.Y]) < maxPlaces {
			grids = append(grids, g)
		}
	}
	return grids
}

// isCrossed reports whether there are level lines, and one runs most of the way across, as none does among a diagram's boxes.
func (g *grid) isCrossed() bool {
	width := g.edges[page.X][len(g.edges[page.X])-1] - g.edges[page.X][0]
	return len(g.rules[page.X]) > 1 && slices.ContainsFunc(g.rules[page.X], func(rule page.Rect) bool { return rule.Width() > 0.7*width })
}

func (g *grid) findEdges() {
	const narrowestCell = 4.5
	var bounds page.Rect
	for _, rule := range slices.Concat(g.rules[:]...) {
		bounds = bounds.Union(rule)
	}
	for axis := range 2 {
		places := []float64{bounds.Min[axis], bounds.Max[axis]}
		for _, rule := range g.rules[1-axis] {
			places = append(places, rule.Middle(axis))
		}
		slices.Sort(places)
		for i, place := range places {
			if i == 0 || place-places[i-1] > narrowestCell {
				g.edges[axis] = append(g.edges[axis], place)
			}
		}
	}
}

// walls says, for each place of the grid, whether a line closes it off from the one before it on each axis.
func (g *grid) walls() [][2]bool {
	columns := len(g.edges[page.X])
	walls := make([][2]bool, columns*len(g.edges[page.Y]))
	for axis := range 2 {
		others := g.edges[1-axis]
		for _, rule := range g.rules[1-axis] {
			var at [2]int
			at[axis] = max(0, sort.SearchFloat64s(g.edges[axis], rule.Middle(axis)+0.01)-1)
			for at[1-axis] = 0; at[1-axis]+1 < len(others); at[1-axis]++ {
				if middle := (others[at[1-axis]] + others[at[1-axis]+1]) / 2; rule.Min[1-axis] < middle && rule.Max[1-axis] > middle {
					walls[at[page.Y]*columns+at[page.X]][axis] = true
				}
			}
		}
	}
	return walls
}

// cells returns the cell that covers each place.
func (g *grid) cells() (rows [][]cell, owners [][]*cell) {
	width, height, walls := len(g.edges[page.X])-1, len(g.edges[page.Y])-1, g.walls()
	for range height {
		rows, owners = append(rows, make([]cell, width)), append(owners, make([]*cell, width))
	}
	for y := range height {
		for x := range width {
			if owners[y][x] != nil {
				continue
			}
			c := &rows[y][x]
			for c.columns = 1; x+c.columns < width && owners[y][x+c.columns] == nil && !walls[y*(width+1)+x+c.columns][page.X]; {
				c.columns++
			}
			for c.rows = 1; y+c.rows < height && !walls[(y+c.rows)*(width+1)+x][page.Y]; {
				c.rows++
			}
			for i := range c.rows * c.columns {
				owners[y+i/c.columns][x+i%c.columns] = c
			}
		}
	}
	return rows, owners
}

// withRuledTables replaces the fragments in each grid of lines with one that holds their table.
func (p *plane) withRuledTables(fragments []*fragment) []*fragment {
	const mostGrids = 50
	level := joinedRules(p.rules, page.X)
	grids := gridsOf(level, joinedRules(p.rules, page.Y))
	p.rules = level
	for _, g := range grids[:min(len(grids), mostGrids)] {
		xs, ys := g.edges[page.X], g.edges[page.Y]
		bounds := page.Rect{Min: page.Point{xs[0], ys[0]}, Max: page.Point{xs[len(xs)-1], ys[len(ys)-1]}}
		rows, owners := g.cells()
		var inside, outside []*fragment
		for _, f := range fragments {
			x, y := sort.SearchFloat64s(xs, min(f.box.Left()+f.size/2, f.box.Middle(page.X)))-1, sort.SearchFloat64s(ys, f.box.Middle(page.Y))-1
			if x < 0 || y < 0 || y >= len(rows) || x >= len(rows[0]) || f.table != nil {
				outside = append(outside, f)
			} else {
				inside, owners[y][x].fragments = append(inside, f), append(owners[y][x].fragments, f)
			}
		}
		if t := p.ruledTable(rows, inside, xs); t != nil {
			fragments = slices.Concat(outside, []*fragment{{box: bounds, baseline: bounds.Top(), size: usualSize(inside), tag: -1, table: t}})
		}
	}
	return fragments
}

// ruledTable returns nil for a grid that is a chart or a page's frame, or whose lines part only some of its columns.
func (p *plane) ruledTable(rows [][]cell, inside []*fragment, edges []float64) *table {
	const longestCell = 25 // lines
	t, full, parted, filled, em := &table{}, 0, 0, 0, usualSize(inside)
	var columns []interval
	for i := range edges[1:] {
		columns = append(columns, interval{edges[i] + 1, edges[i+1] - 1})
	}
	for _, row := range rows {
		if filledCells(row) > 1 {
			full++
		}
		var fragments []*fragment
		for _, c := range row {
			if bands := bandsOf(c.fragments); len(bands) > 0 {
				filled, fragments = filled+1, append(fragments, c.fragments...)
				if len(gapsIn(bands[0].fragments, interval{bands[0].box.Left(), bands[0].box.Right()}, 1.5*em)) > 0 {
					parted++
				}
			}
		}
		bands := bandsOf(fragments)
		switch {
		case len(bands) > 1 && holdsRows(row):
			var lines [][]cell
			for _, b := range bands {
				lines = append(lines, placed(b.fragments, columns))
			}
			t.rows, full = append(t.rows, p.joinWrapped(lines, bands)...), full+1
		case len(rows) < 3 && len(linesOf(fragments)) > longestCell:
			return nil
		default:
			t.rows = append(t.rows, row)
		}
	}
	if full == 0 || len(t.rows) < 2 && len(inside) <= filled || 3*parted > filled || 12*filled < len(rows)*len(columns) && full < 2 {
		return nil
	}
	return t
}

// holdsRows reports whether a ruled row is many rows with no lines between them: a cell has numbers one under another.
func holdsRows(row []cell) bool {
	stacks, tall := 0, 0
	for _, c := range row {
		lines, numbers := linesOf(c.fragments), 0
		for _, l := range lines {
			if words := l.fragments[0].text.plain(); strings.ContainsFunc(words, unicode.IsDigit) && !hasWords(words, 2) && !unicode.IsLetter(firstRune(words)) {
				numbers++
			}
		}
		if c.rows > 1 {
			return false
		}
		if len(lines) > 1 {
			tall++
		}
		if numbers > 1 && 4*numbers >= 3*len(lines) {
			stacks++
		}
	}
	return stacks > 0 && tall > 1 && len(linesOf(row[0].fragments)) > 1
}
