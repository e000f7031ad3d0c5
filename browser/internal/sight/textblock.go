package sight

import (
	"slices"
	"strings"

	"picket/internal/page"
)

const (
	// largestBlockFont is the size above which letters may reach far outside their block.
	largestBlockFont = 48
	// headHeight is how much of the top of a code block a copy button may lie on.
	headHeight = 36
)

// textBlock is a block that holds only text and plain inlines (see isPlainInline).
// All of its text lies in the box of its contents, so that one box can be judged for it.
type textBlock struct {
	block  *node
	runs   []*node
	ink    *painter
	proved box // where the text lies that is settled without its lines
}

// canBeTextBlock reports whether the element's lines can overflow only to the right
// and downwards, where the size of its contents shows it.
func (n *node) canBeTextBlock() bool {
	l := n.css
	switch l.display {
	case "block", "list-item", "table-cell", "inline-block", "flow-root", "table-caption":
	default:
		return false
	}
	switch n.style.tag {
	case "html", "body", "br", "wbr":
		return false
	}
	plain := !l.doubtful && !l.scrollDriven && !l.clamped && l.flowsPlainly() && l.fontSize <= largestBlockFont
	return plain && !isWidget(n.style.tag) && n.style.pseudo == "" && !l.rightToLeft && l.indent >= 0 && !l.alignsContent && !l.findsDirection && !l.ellipsis
}

// gatherTextBlocks sorts the undecided runs into text blocks and the rest.
func gatherTextBlocks(runs []*node) (blocks []*textBlock, loose []*node) {
	for _, run := range runs {
		if !run.textBlock {
			loose = append(loose, run)
			continue
		}
		if len(blocks) == 0 || blocks[len(blocks)-1].block != run.owner {
			ink := run.owner.paint(run.space, painter{box: run.contents, strength: 1, isText: true})
			blocks = append(blocks, &textBlock{block: run.owner, ink: ink})
		}
		last := blocks[len(blocks)-1]
		last.runs = append(last.runs, run)
	}
	return blocks, loose
}

// prove settles what it can of the text block, and returns the runs whose lines must be measured.
func (l *textBlock) prove() []*node {
	area := l.block.contents
	if l.settle(l.runs, area) {
		return nil
	}
	height, first := l.block.tail()
	area.Min[y] += height
	if start := slices.Index(l.runs, first); start >= 0 && l.settle(l.runs[start:], area) {
		return l.runs[:start]
	}
	return l.runs
}

// tail finds the first run that line breaks put below the head of a block, and
// the least height of what comes before it.
func (n *node) tail() (height float64, first *node) {
	var visit func(*node) bool
	visit = func(n *node) bool {
		switch {
		case !n.isRun():
			return slices.ContainsFunc(n.children, visit)
		case height >= headHeight && n.sight == page.Undecided:
			first = n
		case n.css.unrendered == page.Undecided && n.css.keepsLines():
			height += 0.9 * n.css.em() * float64(strings.Count(n.text, "\n"))
		}
		return first != nil
	}
	visit(n)
	return height, first
}

// settle judges all of some runs that lie in an area, or none.
func (l *textBlock) settle(runs []*node, area box) bool {
	// The top and bottom of a block are the leading of its lines, where no letter is.
	letters := area.Grown(-2)
	if letters.Empty() || l.block.risky {
		return false
	}
	sights := map[*computedStyle]page.Sight{}
	if r := l.block.space.reach(area); r.none() {
		for _, run := range runs {
			sights[run.css] = r.beyond
		}
	} else if !l.block.space.reach(letters).whole() || !l.judgeColors(runs, letters, sights) {
		return false
	}
	for _, run := range runs {
		run.sight = sights[run.css]
	}
	l.proved = area
	return true
}

// judgeColors fills in the sight of each style, unless one is in doubt.
func (l *textBlock) judgeColors(runs []*node, area box, sights map[*computedStyle]page.Sight) bool {
	c := coverOf(l.block, area)
	if !c.clear() {
		return false
	}
	for _, run := range runs {
		if sights[run.css] == page.Undecided {
			sights[run.css] = sightOn(run, area, c)
		}
		if sights[run.css] == page.Undecided {
			return false
		}
	}
	return true
}
