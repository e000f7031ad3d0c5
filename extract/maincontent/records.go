package maincontent

import "picket/extract/maincontent/features"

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
		if t := tallies[c.ShapeOf(i)]; c.IsInRecord(i) && t.count >= 2 && t.kept >= 0.3*t.all && !c.IsRepeated(i) {
			c.kept[i] = true
		}
	}
	c.keepAuthors()
}

// keepAuthors keeps the first name in each post that has kept text.
func (c *choice) keepAuthors() {
	const longName, reach = 40, 6
	keptIn, named := c.keptSizes(), 0
	for i := range c.Elements {
		post := &c.Elements[i]
		if post.First < named || !c.IsOneOfSeveral(i) || keptIn(post) == 0 {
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
