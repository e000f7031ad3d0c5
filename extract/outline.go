package extract

import (
	"context"
	"fmt"

	"picket/extract/internal/blocks"
	"picket/extract/internal/shape"
	"picket/internal/page"
	"picket/quarantine"
)

// outline returns the document's headings, each with its offset.
func (c *Content) outline(ctx context.Context) []blocks.Block {
	headings := c.document.Headings
	if len(headings) == 0 {
		c.note("There are no headings in the content, which has %d characters.", c.document.Length)
		return nil
	}
	c.note("This is the outline of content that has %d characters. Use an offset as start_index, with the same arguments but for outline.",
		c.document.Length)

	inHeading := map[*page.Node]bool{}
	for _, heading := range headings {
		for n := range heading.Source.All() {
			inHeading[n] = true
		}
	}
	withheldBefore := len(c.safe.Withheld())
	dropped := map[*page.Node]bool{}
	for n := range c.root().All() {
		if n.Kind != page.Element && !inHeading[n] {
			dropped[n] = true
		}
	}
	c.safe = c.safe.Without(ctx, dropped)
	cleared := map[*page.Node]bool{}
	for n := range c.root().All() {
		cleared[n] = true
	}

	var outline []blocks.Block
	for _, heading := range headings {
		if shape.Find(heading.Source, func(n *page.Node) bool { return shape.IsText(n) && !cleared[n] }) == nil {
			line := heading.Line.Unlinked().Followed(fmt.Sprintf("[picket: offset %d]", heading.Offset))
			outline = append(outline, blocks.Block{Kind: blocks.Heading, Level: heading.Level, Line: line})
		}
	}
	for _, item := range c.safe.Withheld()[withheldBefore:] {
		outline = append(outline, blocks.Block{Kind: blocks.Paragraph, Line: blocks.Line{}.Followed(quarantine.Marker(item.ID))})
	}
	return outline
}
