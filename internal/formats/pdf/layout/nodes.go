package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"picket/internal/page"
)

// headingScale is how much larger than the body a heading is, if it is not bold.
const headingScale = 1.12

// openList is a list that further items may join.
type openList struct {
	node  *page.Node
	left  float64
	depth int
}

func (c *composer) write(blocks []*block) {
	for _, b := range blocks {
		if b.table != nil {
			c.add(c.tableNode(b.table))
			continue
		}
		switch level := c.headingLevel(b); {
		case level > 0:
			c.add(c.element("h"+strconv.Itoa(level), c.words.joinLines(b.lines, false)))
		case b.marker != "" || b.depth > 0:
			c.addItem(b)
		case b.isCode():
			c.add(codeNode(b.lines))
		default:
			c.add(c.element("p", c.words.joinLines(b.lines, true)))
		}
	}
}

func (c *composer) add(node *page.Node) {
	c.root.Children, c.lists, c.nodes = append(c.root.Children, node), nil, c.nodes+2
}

func (c *composer) headingLevel(b *block) int {
	const mostLines, longest, longestBold, lowest = 3, 200, 90, 6
	first, last := &b.lines[0], &b.lines[len(b.lines)-1]
	if b.level > 0 || b.depth > 0 || b.isAside || len(b.lines) > mostLines || len(first.plain)+len(last.plain) > 2*longest ||
		!hasWords(first.plain, 1) || strings.ContainsRune(bullets, firstRune(first.plain)) || strings.Contains(last.plain, "…") || first.code && !first.bold {
		return b.level
	}
	larger, _ := slices.BinarySearch(c.headingSizes, first.size+0.3)
	switch isSentence := strings.ContainsRune(".,;。", lastRune(last.plain)) || unicode.IsLower(firstRune(first.plain)) && !first.bold; {
	case first.size >= headingScale*c.bodySize && (!isSentence || first.bold && len(b.lines) == 1):
		return min(len(c.headingSizes)-larger+1, lowest)
	case first.bold && !first.code && len(b.lines) == 1 && first.size > 0.95*c.bodySize && len(first.plain) < longestBold && !isSentence && lastRune(last.plain) != ':' &&
		(len(first.fragments) == 1 || len(first.fragments) == 2 && unicode.IsDigit(firstRune(first.plain))):
		return min(max(len(c.headingSizes), 1)+1, lowest)
	}
	return 0
}

// addItem nests an item by its tags or by its indentation. A marker that Markdown cannot count stays in the text.
func (c *composer) addItem(b *block) {
	first, tag := &b.lines[0], "ul"
	words, sign := c.words.joinLines(b.lines, true), strings.TrimSpace(b.marker)
	count, err := strconv.Atoi(strings.TrimSuffix(sign, "."))
	if err == nil {
		tag = "ol"
	}
	if (err == nil || !strings.ContainsFunc(sign, isAlphanumeric)) && len(b.marker) < len(first.plain) {
		words = words.from(len(b.marker))
	}
	item := c.element("li", words)
	if err == nil {
		item.Attrs = []page.Attr{{Name: "value", Value: strconv.Itoa(count)}}
	}
	left := first.box.Left()
	// order is negative if the item lies outside a list, and positive if it lies within one of its items.
	order := func(list openList) int {
		if b.depth > 0 && list.depth > 0 {
			return b.depth - list.depth
		}
		if shift := (left - list.left) / first.size; shift < 6 {
			return int(shift / 0.9)
		}
		return 0 // in the next column
	}
	for len(c.lists) > 0 {
		if last := c.lists[len(c.lists)-1]; order(last) > 0 || order(last) == 0 && last.node.Tag == tag {
			break
		}
		c.lists = c.lists[:len(c.lists)-1]
	}
	if len(c.lists) == 0 || order(c.lists[len(c.lists)-1]) > 0 {
		list, parent := page.NewBlock(tag), c.root
		if len(c.lists) > 0 {
			items := c.lists[len(c.lists)-1].node.Children
			parent = items[len(items)-1]
		}
		parent.Children, c.lists = append(parent.Children, list), append(c.lists, openList{list, left, b.depth})
	}
	list := &c.lists[len(c.lists)-1]
	list.node.Children, list.left = append(list.node.Children, item), left
}

func codeNode(lines []textLine) *page.Node {
	margin := slices.MinFunc(lines, func(a, b textLine) int { return cmp.Compare(a.box.Left(), b.box.Left()) }).box.Left()
	var code strings.Builder
	for i, l := range lines {
		if i > 0 && l.baseline-lines[i-1].baseline > 1.9*l.size {
			code.WriteString("\n")
		}
		code.WriteString(l.spaces(l.box.Left() - margin))
		for _, s := range l.text {
			switch { // a block of code has no styles, and these change what is meant
			case s.style&Struck != 0:
				code.WriteString("~~" + s.text + "~~")
			case s.style&raised != 0 && isAlphanumeric(firstRune(s.text)):
				code.WriteString("^" + s.text)
			default:
				code.WriteString(s.text)
			}
		}
		code.WriteString("\n")
	}
	node := page.NewBlock("pre", page.NewText(code.String()))
	node.Style.Monospace, node.Style.KeepsSpaces, node.Style.KeepsLines = true, true, true
	return node
}

func (c *composer) tableNode(t *table) *page.Node {
	node := page.NewBlock("table")
	for y, row := range t.rows {
		cells := page.NewBlock("tr")
		isHeader := y == 0 && t.hasHeader()
		for _, place := range row {
			if place.columns == 0 {
				continue
			}
			cell := c.element("td", c.words.joinLines(textLinesOf(linesOf(place.fragments), boundsOf(place.fragments).Right()), false))
			if isHeader {
				cell.Tag = "th"
			}
			if place.columns > 1 || place.rows > 1 {
				cell.Attrs = []page.Attr{{Name: "colspan", Value: strconv.Itoa(place.columns)}, {Name: "rowspan", Value: strconv.Itoa(place.rows)}}
			}
			cells.Children = append(cells.Children, cell)
		}
		node.Children = append(node.Children, cells)
	}
	return node
}

// hasHeader reports whether the first row names the columns. In a table of two, it must be bold to do so.
func (t *table) hasHeader() bool {
	bold, named := 0, 0
	for _, c := range t.rows[0] {
		if len(c.fragments) > 0 && c.fragments[0].text.is(Bold) {
			bold++
		}
		if len(c.fragments) > 0 && unicode.IsLetter(firstRune(c.fragments[0].text.plain())) {
			named++
		}
	}
	filled := filledCells(t.rows[0])
	return filled > 1 && (bold == filled || named == filled && len(t.rows[0]) > 2)
}

func (c *composer) runningNodes(tag string, lines []line) (nodes []*page.Node) {
	for _, l := range lines {
		node := c.element(tag, l.text())
		node.Attrs = []page.Attr{{Name: "role", Value: page.RunningHead}}
		nodes = append(nodes, node)
	}
	return nodes
}

func (c *composer) element(tag string, words text) *page.Node {
	node := page.NewBlock(tag)
	var anchor *page.Node
	for _, s := range merged(words) {
		parent := node
		if s.link != "" {
			if anchor == nil || anchor.Attr("href") != s.link {
				anchor = &page.Node{Tag: "a", Attrs: []page.Attr{{Name: "href", Value: s.link}}}
				node.Children = append(node.Children, anchor)
			}
			parent = anchor
		} else {
			anchor = nil
		}
		run := page.NewText(s.text)
		if s.style != 0 || strings.Contains(s.text, "\n") {
			run = &page.Node{Tag: "span", Children: []*page.Node{run}, Style: page.Style{
				Bold: s.style&Bold != 0, Italic: s.style&Italic != 0, Monospace: s.style&Monospace != 0, KeepsLines: true,
				Struck: s.style&Struck != 0, Raised: s.style&raised != 0, Lowered: s.style&lowered != 0,
			}}
			c.nodes++
		}
		parent.Children, c.nodes = append(parent.Children, run), c.nodes+1
	}
	c.nodes++
	return node
}
