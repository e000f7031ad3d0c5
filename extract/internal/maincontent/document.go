package maincontent

import (
	"slices"

	"picket/extract/internal/maincontent/features"
	"picket/extract/internal/passage"
	"picket/extract/internal/shape"
)

// These rules are for documents. The model is fitted to large pages, with
// references that are often cut short, so alone it would leave holes in them.

const (
	// smallPage is the size in characters below which nothing is gained by guessing.
	smallPage = 1500
	// A small page, and a plain one, are built of at most this many kinds of div.
	smallLayout, plainLayout = 30, 15
)

// keepPlainPage keeps all but the marked surroundings of a page, or of its main
// element, that is small or shows no sign of being more than a document.
func (c *choice) keepPlainPage() {
	// Before and after the text of a long page, the model is believed where it is fairly sure.
	const unlikely = 0.15
	first, last := 0, len(c.kept)-1
	if c.Size(0, len(c.kept)) > 2*smallPage {
		for first < last && !c.kept[first] {
			first++
		}
		for last > first && !c.kept[last] {
			last--
		}
	}
	for _, region := range slices.Compact([]*passage.Element{&c.Elements[0], c.main}) {
		if !c.isPlain(region) {
			continue
		}
		for i := region.First; i < region.End; i++ {
			isStrayLink := (i < c.main.First || i >= c.main.End) && c.LinkShare(i, i+1) > 0.7
			isFringe := (i < first || i > last) && c.opinions[i] < unlikely
			if isStrayLink {
				c.kept[i] = c.kept[i] && c.opinions[i] >= sure
			} else if c.around[i]&surroundings == 0 && !isFringe {
				c.kept[i] = true
			}
		}
	}
}

func (c *choice) isPlain(region *passage.Element) bool {
	var size float32
	isBusy := false
	for i := region.First; i < region.End; i++ {
		if c.around[i]&(surroundings&^promotions) == 0 {
			size += c.Size(i, i+1)
			isBusy = isBusy || c.around[i]&busy != 0
		}
	}
	if size <= smallPage && c.LayoutKinds(&c.Elements[0]) <= smallLayout {
		return true
	}
	return !isBusy && c.LayoutKinds(region) <= plainLayout
}

// keepManual fills the gaps in content that has code in it, from its headline on.
func (c *choice) keepManual() {
	first, last, hasCode := slices.Index(c.kept, true), 0, false
	for i, kept := range c.kept {
		if kept {
			last, hasCode = i, hasCode || c.around[i]&features.CodeTag != 0 && c.around[i]&busy == 0
		}
	}
	if !hasCode {
		return
	}
	const lead = 10
	if headline := c.Headline(); headline < first && first-headline <= lead {
		first = headline
	}
	for i := first; i < last; i++ {
		c.kept[i] = c.kept[i] || c.around[i]&(surroundings|busy|features.ControlTag|features.Hidden) == 0
	}
}

// keepWholes completes each table and each list that is largely kept.
func (c *choice) keepWholes() {
	keptIn, done := c.keptSizes(), 0
	for i := range c.Elements {
		e := &c.Elements[i]
		if e.First < done || e.First == e.End {
			continue
		}
		share := keptIn(e) / max(c.Size(e.First, e.End), 1)
		isTable := share > 0.3 && share < 1 && shape.IsTable(e.Node) && shape.TableOf(e.Node).HoldsData()
		if isTable || share > 0.5 && c.CuesOf(i)&features.ListTag != 0 && c.isListOfText(e) {
			c.keep(e.First, e.End)
			done = e.End
		}
	}
}

// isListOfText reports whether a list has text for items, rather than cards or posts.
func (c *choice) isListOfText(list *passage.Element) bool {
	const enough = 200
	for i := list.First; i < min(list.End, list.First+enough); i++ {
		switch c.blockTag(i) {
		case "li", "dt", "dd", "p", "pre":
		default:
			return false
		}
	}
	return true
}

// keepDisclosures keeps the labels of the tabs and accordions that lie among kept
// text, so that the reader learns of those that are closed.
func (c *choice) keepDisclosures() {
	const near, longLabel = 3, 300
	for i := range c.Elements {
		e := &c.Elements[i]
		if e.First == e.End || c.Size(e.First, e.End) > longLabel || !shape.IsDisclosure(e.Node) {
			continue
		}
		isLabel := e.Node.Tag == "summary" || e.Node.Attr("role") == "tab" || e.Node.Attr("aria-controls") != ""
		if isLabel && c.around[e.First]&(surroundings|features.Filter|features.FormTag) == 0 &&
			slices.Contains(c.kept[max(e.First-near, 0):min(e.End+near, len(c.kept))], true) {
			c.keep(e.First, e.End)
		}
	}
}

// keepHeadings keeps each heading that kept text follows. The headline is
// kept only if it says something that the page's title does not.
func (c *choice) keepHeadings() {
	for i := len(c.kept) - 2; i >= 0; i-- {
		if c.HeadingLevel(i) > 0 && c.kept[i+1] && c.around[i]&surroundings == 0 && i != c.Headline() {
			c.kept[i] = true
		}
	}
	if headline := c.Headline(); c.HeadingLevel(headline) == 1 && !c.IsInTitle(headline) && c.LinkShare(headline, headline+1) == 0 {
		c.kept[headline] = true
	}
}
