package maincontent

import (
	"picket/extract/internal/maincontent/features"
	"picket/extract/internal/passage"
)

// reach is how many of a record's first passages are searched for its title or its author.
const reach = 6

// keepRecords completes a thread or a listing of which a good part is kept, and names the authors of its posts.
func (c *choice) keepRecords() {
	type tally struct{ kept, all, count float32 }
	tallies := make([]tally, c.ShapeCount())
	for i, kept := range c.kept {
		if t := &tallies[c.ShapeOf(i)]; c.IsInRecord(i) {
			t.all += c.Size(i, i+1)
			if kept {
				t.kept += c.Size(i, i+1)
				t.count++
			}
		}
	}
	for i := range c.kept {
		if t := tallies[c.ShapeOf(i)]; c.IsInRecord(i) && t.count >= 2 && t.kept >= 0.4*t.all && !c.IsRepeated(i) {
			c.kept[i] = true
		}
	}
	c.keepAuthors()
}

// isTeaser tells a listing's entry, which has a linked title, from a post.
func (c *choice) isTeaser(record *passage.Element) bool {
	const title = 25
	for p := record.First; p < min(record.End, record.First+reach) && !c.IsForum(); p++ {
		if c.kept[p] && c.Size(p, p+1) > title && c.LinkShare(p, p+1) > 0.9 {
			return true
		}
	}
	return false
}

// keepAuthors keeps the first name in each post that has kept text.
func (c *choice) keepAuthors() {
	const longName = 40
	keptIn, named := c.keptSizes(), 0
	for i := range c.Elements {
		post := &c.Elements[i]
		if post.First < named || !c.IsOneOfSeveral(i) || keptIn(post) == 0 || c.isTeaser(post) {
			continue
		}
		for p := post.First; p < min(post.End, post.First+reach); p++ {
			if size := c.Size(p, p+1); c.around[p]&features.Byline != 0 && size > 1 && size <= longName {
				c.kept[p], named = true, p+1
				break
			}
		}
	}
}
