package layout

import (
	"math"
	"strconv"
	"strings"

	"picket/internal/static/style"
)

// The advance of a letter in ems: more than running text averages in any common font, and less.
const wideLetter, narrowLetter = 0.6, 0.3

// space is what a box is measured in.
type space struct {
	width, height float64 // what percentages refer to
	columns       float64 // how many boxes may share the width
}

// measure bounds the size of b and of every box inside it.
func (b *Box) measure(in space) {
	switch s := b.Style; {
	case b.Kind == Text:
		b.measureText(in.width)
	case b.Kind == Break:
		b.shortest, b.tallest = float32(s.Leading()), float32(2*s.Leading())
	case b.isInline():
		content := b.measureFlow(in)
		edges, _ := b.edges(in.width)
		b.narrowest, b.widest = float32(content.narrowest), float32(content.widest+edges)
		b.shortest, b.tallest = float32(content.shortest), float32(content.tallest)
	default:
		b.measureBlock(in)
	}
}

func (b *Box) measureText(room float64) {
	s, text := b.Style, b.Node.Text
	if s.Spaces == style.Collapses && isBlank(text) {
		return
	}
	letter := wideLetter*s.FontSize + max(0, s.LetterSpacing) + max(0, s.WordSpacing)
	var total, line, word, longestLine, longestWord, breaks float64
	for _, r := range text {
		advance := letter
		switch {
		case r == '\n' && s.Spaces != style.Collapses:
			breaks, line, word = breaks+1, 0, 0
			continue
		case r <= ' ' && word == 0 && s.Spaces != style.KeepsSpaces:
			continue
		case r <= ' ':
			word = 0
		case r >= '\u0e00': // mostly scripts that wrap anywhere, in letters that are an em wide
			advance = letter + (1-wideLetter)*s.FontSize
			word = advance
		default:
			word += advance
		}
		total, line = total+advance, line+advance
		longestLine, longestWord = max(longestLine, line), max(longestWord, word)
	}
	lines := breaks + 1
	b.widest, b.narrowest, b.tallest = float32(total), float32(longestWord), float32(lines*s.Leading())
	switch {
	case s.NoWrap:
		b.widest, b.narrowest = float32(longestLine), float32(longestLine)
	case s.BreaksWords:
		b.narrowest = float32(s.FontSize)
		fallthrough
	default:
		lines = max(lines, math.Floor(total*narrowLetter/wideLetter/max(room, longestWord, 1)))
	}
	b.shortest = float32(lines * s.Leading())
}

func isBlank(text string) bool { return strings.Trim(text, " \t\n\r\f") == "" }

// bounds are those of a box's content.
type bounds struct{ narrowest, widest, shortest, tallest float64 }

func (b *Box) measureBlock(in space) {
	s := b.Style
	across, down := b.edges(in.width)
	width := b.widthIn(in.width, in.width)
	height := b.givenHeight(width, in.height, down)
	inner := space{width: width - across, height: unknown, columns: in.columns}
	if height != unknown {
		inner.height = max(0, height-down)
	}
	if b.givenWidth().Set || s.OutOfFlow() {
		inner.columns = 1
	}
	var content bounds
	if b.isRow() {
		content = b.measureRow(inner)
	} else {
		content = b.measureFlow(inner)
	}
	if s.Display.Flow == style.Grid {
		b.measureGrid(inner, &content)
	}

	shortest, tallest := b.limitHeight(content.shortest+down, in.height, down), b.limitHeight(content.tallest+down, in.height, down)
	switch growsToFit := s.Display.Flow >= style.Table || !s.Height.Set && b.Kind == Element && s.AspectRatio > 0 && s.OverflowY == style.Spills; {
	case height != unknown && growsToFit:
		shortest, tallest = max(shortest, height), max(tallest, height)
	case height != unknown && s.AspectRatio > 0 && !s.Height.Set:
		shortest, tallest = height/inner.columns, height
	case height != unknown:
		shortest, tallest = height, height
	}
	if height != unknown && s.Height.Set { // Then the excess tells whether its floats fit.
		b.uncleared = 0
	}
	if b.scrollsToFit() {
		shortest, tallest = min(shortest, narrowestPort), min(tallest, narrowestPort)
	}
	if clamp := down + float64(s.LineClamp)*s.Leading(); s.LineClamp > 0 {
		shortest, tallest = min(shortest, clamp), min(tallest, clamp)
	}
	b.shortest, b.tallest, b.excess = float32(shortest), float32(tallest), float32(max(0, content.tallest+down-tallest))

	narrowest, widest := content.narrowest+across, content.widest+across
	switch given := b.givenWidth(); {
	case b.Kind != Element && !s.MaxWidth.Set && given.Percent == 0, given.Set && given.Percent == 0 && !s.InRow && s.Display.Flow < style.Table:
		narrowest, widest = width, width
	case s.OverflowX != style.Spills || b.Kind != Element:
		narrowest = across
	}
	if b.givenWidth().Set && s.Display.Flow < style.Table || b.Kind != Element {
		narrowest, widest = min(narrowest, width), width
	}
	b.narrowest, b.widest = float32(max(narrowest, s.MinWidth.Pixels)), float32(min(widest, max(width, narrowest)))
}

// measureFlow bounds blocks that are stacked, and the lines between them.
func (b *Box) measureFlow(in space) (all bounds) {
	s, leading := b.Style, b.Style.Leading()
	var line struct{ width, unbroken, excess float64 } // of the run of inline boxes so far
	stack := cursor{parent: b}
	endLines := func() {
		// A fifth more allows for the room that wrapping at words leaves empty.
		const raggedness = 1.2
		lines := math.Ceil(raggedness * line.width / max(in.width/in.columns, 5*s.FontSize, 1))
		if s.NoWrap || b.isInline() || line.width <= in.width/in.columns {
			lines = min(1, lines)
		}
		all.tallest += lines*leading + line.excess
		all.widest, all.narrowest = max(all.widest, line.width), max(all.narrowest, line.unbroken)
		b.unbroken = max(b.unbroken, float32(line.unbroken))
		line.width, line.unbroken, line.excess = 0, 0, 0
	}
	for _, child := range b.Children {
		if child.measure(in); !child.inFlow() {
			continue
		}
		stack.advance(child, in.width)
		across, down := child.margins(in.width)
		if child.isInline() {
			down = 0
		}
		if child.sitsInLine() && !b.stacksItems() {
			line.width, line.excess = line.width+float64(child.widest)+max(0, across), line.excess+max(0, float64(child.tallest)+down-leading)
			if s.NoWrap && s.Spaces == style.Collapses {
				line.unbroken += float64(child.widest) + max(0, across)
			} else {
				line.unbroken = max(line.unbroken, float64(child.narrowest))
			}
			continue
		}
		endLines()
		b.Gapped = b.Gapped || b.isInline()
		all.tallest += max(float64(child.tallest), child.Style.Flex.Basis.Of(max(0, in.height))) + max(0, down) + s.RowGap
		all.narrowest, all.widest = max(all.narrowest, float64(child.narrowest)), max(all.widest, float64(child.widest)+across)
	}
	endLines()
	if !b.holdsFloats() {
		b.uncleared = stack.uncleared
	}
	all.shortest = max(stack.bottom, stack.floatBottom)
	all.tallest = max(all.tallest, all.shortest)
	b.Gapped = b.Gapped || stack.floatBottom > stack.bottom && s.Display.Flow == style.Block && s.OverflowY == style.Spills
	return all
}

// stacksItems reports whether each child of b has a line to itself.
func (b *Box) stacksItems() bool {
	return b.Style.Display.Flow == style.Flex || b.Style.Display.Flow == style.Grid
}

// cursor follows the least distance down a flow. Boxes that may share a line all start at its top.
type cursor struct {
	parent                           *Box
	top, bottom, floatBottom, margin float64
	uncleared                        style.Sides
}

// advance returns the highest place for the top of b, and moves past it.
func (c *cursor) advance(b *Box, basis float64) float64 {
	inLine := b.sitsInLine() && !c.parent.stacksItems()
	if !inLine || b.Kind == Break {
		c.top = c.bottom
	}
	if b.Kind != Text && b.Style.Clears != 0 && c.uncleared&^b.Style.Clears == 0 {
		c.top, c.bottom = max(c.top, c.floatBottom), max(c.bottom, c.floatBottom)
		if !inLine || b.Kind == Break {
			c.uncleared = 0
		}
	}
	c.uncleared |= b.uncleared
	top := c.top + c.margin
	if margin := max(c.margin, b.margin(style.Top, basis), float64(b.lead)); !inLine && c.top == 0 && c.parent.passesMargin() {
		top, c.parent.lead = 0, max(c.parent.lead, float32(margin))
	} else if !inLine {
		top = c.top + margin
	}
	switch bottom := top + float64(b.shortest); {
	case b.floats():
		c.floatBottom, c.uncleared = max(c.floatBottom, bottom), c.uncleared|b.Style.Float
	case b.Kind == Break:
	case (b.Kind == Text || b.isInline()) && inLine && float64(b.shortest) > 1.5*b.Style.Leading(): // what follows starts on its last line
		c.top, c.bottom, c.margin = bottom-b.Style.Leading(), max(c.bottom, bottom), 0
	case inLine && b.shortest > 0:
		c.bottom = max(c.bottom, bottom)
	case !inLine:
		c.top, c.bottom, c.margin = bottom, bottom, max(0, b.margin(style.Bottom, basis))
	}
	return top
}

// measureRow bounds the items of a flex row, the cells of a table row or a grid of several columns.
func (b *Box) measureRow(in space) (all bounds) {
	s, items := b.Style, 0.0
	for _, child := range b.Children {
		if child.inFlow() && (child.Kind != Text || !isBlank(child.Node.Text)) {
			items++
		}
	}
	each := in
	if b.isOneRow() {
		each.columns *= max(1, items)
	} else {
		each.columns *= float64(max(1, s.Grid.Columns.Count))
	}
	var stacked float64
	for _, child := range b.Children {
		if child.measure(each); !child.inFlow() {
			continue
		}
		across, down := child.margins(in.width)
		height := float64(child.tallest) + max(0, down)
		if child.Kind == Text || child.isInline() {
			height *= math.Ceil(float64(child.widest) / max(each.width/each.columns, 5*s.FontSize, 1))
		}
		all.shortest, all.tallest, stacked = max(all.shortest, float64(child.shortest)), max(all.tallest, height), stacked+height+s.RowGap
		all.widest += float64(child.widest) + across + s.ColumnGap
		if b.isOneRow() {
			all.narrowest += float64(child.narrowest)
			b.unbroken += float32(child.demand(in.width))
		} else {
			all.narrowest = max(all.narrowest, float64(child.narrowest))
		}
	}
	if !b.isOneRow() && (all.widest > in.width || s.Display.Flow == style.Grid && items > float64(s.Grid.Columns.Count)) {
		all.tallest = stacked
	}
	return all
}

// demand returns the least room that b takes in a row.
func (b *Box) demand(basis float64) float64 {
	across, _ := b.margins(basis)
	if b.Kind != Text && b.Style.Flex.Rigid && b.givenWidth().Set {
		return b.widthIn(basis, basis) + across
	}
	return float64(b.narrowest) + across
}

// measureGrid takes in the tracks that have a size, and finds the items that may lie on one another.
func (b *Box) measureGrid(in space, content *bounds) {
	grid := &b.Style.Grid
	taken := map[[2]string]bool{}
	var named, numbered bool
	rows, columns := 1, 1 // the last that an item is placed in
	for _, child := range b.Children {
		if place := child.Style.Grid; child.Kind != Text && child.inFlow() {
			key := [2]string{place.Row, place.Column}
			named, numbered = named || place.Row >= "A", numbered || place.Row != "" && place.Row < "A"
			row, _ := strconv.Atoi(place.Row)
			column, _ := strconv.Atoi(place.Column)
			rows, columns = max(rows, row), max(columns, column)
			child.stacked, taken[key] = place.Row != "" && (taken[key] || named && numbered), true
			squeezed := grid.Rows.Squeezed || grid.Columns.Squeezed
			child.Doubtful = child.Doubtful || squeezed && (child.Style.OverflowY != style.Spills || b.Style.OverflowY != style.Spills)
		}
	}
	b.Gapped = b.Gapped || grid.Rows.Squeezed
	if grid.Across {
		columns = max(columns, len(b.Children))
	}
	// Tracks past those that are named are taken to be like them.
	b.unbroken = max(b.unbroken, float32(grid.Columns.Fixed.Of(in.width)*max(1, float64(columns)/float64(max(1, grid.Columns.Count)))))
	content.tallest += grid.Rows.Fixed.Of(max(0, in.height)) * max(1, float64(rows)/float64(max(1, grid.Rows.Count)))
}
