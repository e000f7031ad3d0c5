package layout

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"picket/internal/page"
)

// SamplePages is how many pages, from the first, decide what is usual in a document. Later
// pages never change how earlier ones read, so the start of a long file can be read alone.
const SamplePages = 16

// composer writes pages one after another.
type composer struct {
	words        vocabulary
	bodySize     float64
	headingSizes []float64 // from the smallest up
	root         *page.Node
	lists        []openList
	held         []*block     // the end of the last page, from a paragraph that may go on
	after        []*page.Node // what stands between pages, and waits for that paragraph to end
	nodes        int
}

// Compose returns the tree of a document, and how many of its pages fit within the limit on nodes.
// Running heads are header and footer elements.
func Compose(ctx context.Context, pages []*Page) (root *page.Node, fitted int, err error) {
	c := composer{words: vocabulary{known: map[string]bool{}}, root: page.NewBlock("article")}
	c.sample(pages[:min(len(pages), SamplePages)])
	for _, p := range pages {
		if len(p.planes) > 0 {
			p.planes[0].findEdges()
		}
	}
	for ; fitted < len(pages) && c.nodes < page.MaxNodes*9/10; fitted++ {
		if ctx.Err() != nil {
			return nil, 0, ctx.Err()
		}
		c.addPage(pages, fitted)
	}
	c.write(c.held)
	c.root.Children = append(c.root.Children, c.after...)
	if c.nodes > page.MaxNodes {
		return nil, 0, page.ErrTooManyNodes
	}
	return c.root, fitted, nil
}

func (c *composer) sample(pages []*Page) {
	sizes := map[float64]int{}
	for _, p := range pages {
		c.words.learn(p)
		for i := 0; len(p.planes) > 0 && i < len(p.planes[0].fragments); i++ {
			if f := p.planes[0].fragments[i]; !f.text.is(Monospace) && hasWords(f.text.plain(), 1) {
				sizes[f.size] += len(f.text.plain())
				c.words.countLine(f.text.plain())
			}
		}
	}
	// Small print can outweigh the text, as in a report that is mostly tables.
	c.bodySize = commonest(sizes)
	for _, size := range slices.Sorted(maps.Keys(sizes)) {
		if size > c.bodySize && size < 1.35*commonest(sizes) && 4*sizes[size] > sizes[commonest(sizes)] && sizes[size] > 200 {
			c.bodySize = size
		}
	}
	c.headingSizes = slices.DeleteFunc(slices.Sorted(maps.Keys(sizes)), func(size float64) bool { return size < headingScale*c.bodySize })
}

func (c *composer) addPage(pages []*Page, index int) {
	p := pages[index]
	if index >= SamplePages {
		c.words.learn(p)
	}
	if len(pages) > 1 {
		label := "Page " + strconv.Itoa(index+1)
		if p.label != "" && p.label != strconv.Itoa(index+1) {
			label += ", numbered " + p.label
		}
		c.after = append(c.after, page.NewBlock("p", page.NewText("— "+label+" —")))
	}
	var blocks []*block
	var feet []line
	for i, plane := range p.planes {
		if i == 0 {
			takeRunningHeads(pages, index)
			c.after, feet = append(c.after, c.runningNodes("header", plane.heads)...), plane.feet
		}
		blocks = append(blocks, plane.read(p.tags, i == 0)...)
	}
	blocks = joinColumns(blocks)
	if len(c.held) > 0 && len(blocks) > 0 {
		if blocks[0].table.alignUnder(c.held[0].table); c.held[0].goesOnIn(blocks[0]) {
			c.held[0].lines, blocks = append(c.held[0].lines, blocks[0].lines...), blocks[1:]
		}
	}
	c.write(c.held)
	c.root.Children, c.lists = append(c.root.Children, c.after...), nil
	open := lastOfBody(blocks)
	c.write(blocks[:open])
	c.held, c.after = blocks[open:], c.runningNodes("footer", feet)
	if len(p.unseen) > 0 {
		c.after, c.nodes = append(c.after, page.NewBlock("p", p.unseen...)), c.nodes+len(p.unseen)
	}
}

func (p *plane) read(tags *Tag, isMain bool) []*block {
	p.findPitch()
	if tags != nil && isMain {
		if blocks := p.taggedBlocks(tags); blocks != nil {
			return blocks
		}
	}
	blocks := p.blocksOf(p.withRuledTables(p.fragments), 0)
	if !isMain && len(blocks) > 0 {
		blocks[0].opensFlow, blocks[0].isAside = false, true
	}
	return blocks
}

// lastOfBody returns the place of the last block that is not a footnote.
func lastOfBody(blocks []*block) int {
	const mostNotes = 8
	if len(blocks) == 0 {
		return 0
	}
	last := len(blocks) - 1
	for i := last - 1; i >= max(0, len(blocks)-mostNotes) && blocks[i].table == nil && blocks[last].table == nil; i-- {
		if size := blocks[i].lines[0].size; blocks[last].lines[0].size < 0.93*size && len(blocks[i].lines) > 1 {
			return i
		}
	}
	return last
}

// joinColumns joins the paragraphs that run from one column into the next.
func joinColumns(blocks []*block) (joined []*block) {
	for _, b := range blocks {
		if b.opensFlow && len(joined) > 0 {
			if open := joined[lastOfBody(joined)]; open.goesOnIn(b) {
				open.lines = append(open.lines, b.lines...)
				continue
			}
		}
		joined = append(joined, b)
	}
	return joined
}
