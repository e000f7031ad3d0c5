package layout

import (
	"slices"
	"strings"
)

// tagReader follows a page's tags. They give the order of blocks, the levels of headings and the cells
// of tables. Within each, text goes by its place, so tags cannot spell anything that is not drawn.
type tagReader struct {
	*plane
	content map[int][]*fragment // what is still to be placed, by its ID
	loose   []*fragment         // met since the last block, under tags that say nothing
	blocks  []*block
}

// taggedBlocks returns nil unless the tags hold most of the page's text.
func (p *plane) taggedBlocks(root *Tag) []*block {
	r := tagReader{plane: p, content: map[int][]*fragment{}}
	for _, f := range p.fragments {
		r.content[f.tag] = append(r.content[f.tag], f)
	}
	r.visit(root, 0)
	r.flush()
	var above, rest []*fragment
	for _, f := range p.fragments {
		if r.content[f.tag] != nil {
			rest = append(rest, f)
		}
	}
	// What is filled into a form has no tags, and must stay beside its labels.
	placed := slices.DeleteFunc(slices.Clone(p.fragments), func(f *fragment) bool { return r.content[f.tag] != nil })
	bounds := boundsOf(placed)
	rest = slices.DeleteFunc(rest, func(f *fragment) bool {
		if f.baseline < bounds.Top() {
			above = append(above, f)
		}
		return f.baseline < bounds.Top()
	})
	if len(placed) == 0 || slices.ContainsFunc(rest, func(f *fragment) bool { return f.baseline < bounds.Bottom() }) {
		return nil
	}
	return slices.Concat(p.blocksOf(above, 0), r.blocks, p.blocksOf(rest, 0))
}

// take returns the fragments under a tag, each only once.
func (r *tagReader) take(tag *Tag) (fragments []*fragment) {
	if tag.IsContent {
		fragments = r.content[tag.ID]
		delete(r.content, tag.ID)
	}
	for _, child := range tag.Children {
		fragments = append(fragments, r.take(child)...)
	}
	return fragments
}

func (r *tagReader) flush() {
	blocks := r.blocksOf(r.loose, 0)
	if len(blocks) > 0 {
		blocks[0].opensFlow = len(r.blocks) == 0
	}
	r.blocks, r.loose = append(r.blocks, blocks...), nil
}

func (r *tagReader) visit(tag *Tag, listDepth int) {
	switch role := tag.Role; {
	case tag.IsContent:
		r.loose = append(r.loose, r.take(tag)...)
	case len(role) == 2 && role[0] == 'H' && role[1] >= '1' && role[1] <= '6':
		r.flush()
		if fragments := r.take(tag); len(fragments) > 0 {
			r.blocks = append(r.blocks, &block{lines: textLinesOf(linesOf(fragments), boundsOf(fragments).Right()), level: int(role[1] - '0')})
		}
	case role == "Table" && !holdsRole(tag, "Table", "H1", "H2"):
		r.flush()
		r.addTable(tag)
	case slices.Contains([]string{"P", "L", "Caption", "TOCI", "Note", "Figure"}, role), role == "LI", role == "TD":
		r.visitBlock(tag, listDepth)
	default:
		r.visitChildren(tag, listDepth)
	}
}

func (r *tagReader) visitBlock(tag *Tag, listDepth int) {
	if tag.Role == "L" {
		listDepth++
	}
	r.flush()
	first := len(r.blocks)
	r.visitChildren(tag, listDepth)
	r.flush()
	if tag.Role == "LI" && len(r.blocks) > first && r.blocks[first].table == nil && r.blocks[first].depth == 0 {
		r.blocks[first].depth = listDepth
	}
}

func (r *tagReader) visitChildren(tag *Tag, listDepth int) {
	for _, child := range tag.Children {
		if child.Role == "Lbl" || len(r.loose) > 0 && tag.Role == "LBody" && child == tag.Children[0] {
			r.loose = append(r.loose, r.take(child)...) // an item's number stays with its first paragraph
		} else {
			r.visit(child, listDepth)
		}
	}
}

func holdsRole(tag *Tag, roles ...string) bool {
	return slices.ContainsFunc(tag.Children, func(child *Tag) bool { return slices.Contains(roles, child.Role) || holdsRole(child, roles...) })
}

func (r *tagReader) addTable(tag *Tag) {
	var rows [][][]*fragment
	var collect func(*Tag)
	collect = func(group *Tag) {
		for _, child := range group.Children {
			switch {
			case child.Role == "TR":
				var row [][]*fragment
				for _, cell := range child.Children {
					row = append(row, r.take(cell))
				}
				rows = append(rows, row)
			case strings.HasPrefix(child.Role, "T"):
				collect(child)
			default:
				r.visit(child, 0)
			}
		}
	}
	collect(tag)
	r.flush()
	if t := taggedTable(rows); t != nil {
		r.blocks = append(r.blocks, &block{table: t})
		return
	}
	r.loose = slices.Concat(slices.Concat(rows...)...)
	r.flush()
}

// taggedTable places cells whose rows are known. Tags often leave out empty cells, and then columns go by position.
func taggedTable(rows [][][]*fragment) *table {
	boxes, contents := make([][]*fragment, len(rows)), map[*fragment][]*fragment{}
	regular := true
	for i, row := range rows {
		regular = regular && len(row) == len(rows[0])
		for _, fragments := range row {
			if len(fragments) > 0 {
				box := &fragment{box: boundsOf(fragments)}
				boxes[i], contents[box] = append(boxes[i], box), fragments
			}
		}
		slices.SortFunc(boxes[i], byLeft)
	}
	columns := columnsOf(boxes, 1)
	if len(columns) < 2 || len(columns)*len(rows) > maxPlaces {
		return nil
	}
	t := &table{rows: make([][]cell, len(rows))}
	for i, row := range rows {
		if regular && len(row) >= len(columns) || regular && len(contents) == len(rows)*len(row) {
			for _, fragments := range row {
				t.rows[i] = append(t.rows[i], cell{fragments, 1, 1})
			}
			continue
		}
		t.rows[i] = placed(boxes[i], columns)
		for at, c := range t.rows[i] {
			t.rows[i][at].fragments = nil
			for _, box := range c.fragments {
				t.rows[i][at].fragments = append(t.rows[i][at].fragments, contents[box]...)
			}
		}
	}
	return t
}
