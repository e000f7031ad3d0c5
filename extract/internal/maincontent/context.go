package maincontent

import (
	"regexp"
	"slices"
	"strings"

	"picket/extract/internal/maincontent/features"
	"picket/extract/internal/passage"
	"picket/extract/internal/shape"
	"picket/internal/page"
)

// These rules keep what the model's references leave out, but a reader needs in order to use the rest.

func (c *choice) keep(first, end int) {
	for i := first; i < end; i++ {
		c.kept[i] = true
	}
}

// keepApplication keeps the whole main element of a page that has next to nothing round it. An
// application looks like that: its states, counts and lists are short and linked, as only clutter is in an article.
func (c *choice) keepApplication() {
	const mostOutside = 250 // characters: a bar of links and a line of small print
	if c.main == &c.Elements[0] || c.Size(0, len(c.kept))-c.Size(c.main.First, c.main.End) > mostOutside {
		return
	}
	const sentence = 80
	end := c.main.End
	if first := slices.Index(c.kept[c.main.First:end], true); first >= 0 && c.StorySize() > longStory {
		// The model is trusted with long text, but not with what leads up to it.
		for end = c.main.First + first; end < c.main.End && (!c.kept[end] || c.Size(end, end+1) < sentence); {
			end++
		}
	}
	// A short part is kept whatever it is called: "menu" is often a field's label, and "latest" its value.
	isAside := make([]bool, len(c.kept))
	for i, done := 0, 0; i < len(c.Elements); i++ {
		e := &c.Elements[i]
		if e.First >= done && c.CuesOf(i)&(promotions|features.NavTag|features.Consent|features.Contents) != 0 &&
			(e.Node.Tag == "nav" || c.Size(e.First, e.End) > sentence/2) && 2*c.Size(e.First, e.End) < c.Size(c.main.First, c.main.End) {
			for done = e.First; done < e.End; done++ {
				isAside[done] = true
			}
		}
	}
	for i := c.main.First; i < end; i++ {
		c.kept[i] = c.kept[i] || !isAside[i] && c.around[i]&features.CaptionTag == 0 && !c.IsAdvertLabel(i) && !c.IsPointer(i)
	}
}

// keepTables keeps the tables of data that lie among kept text, or just after it.
func (c *choice) keepTables() {
	const near, fewestCells = 3, 6
	for i, done := 0, 0; i < len(c.Elements); i++ {
		e := &c.Elements[i]
		if e.First < done || e.End-e.First < fewestCells || !shape.IsTable(e.Node) || c.around[e.First]&(surroundings|features.FormTag) != 0 {
			continue
		}
		if slices.Contains(c.kept[max(e.First-near, 0):min(e.End+near, len(c.kept))], true) &&
			slices.Contains(c.kept[e.First:e.End], false) && shape.TableOf(e.Node).HoldsData() {
			c.keep(e.First, e.End)
			done = e.End
		}
	}
}

var noteMark = regexp.MustCompile(`^[\[(]?(\d{1,3}|[a-z]|[*†‡§]+|note \d+)[\])]?$`)

// keepFootnotes keeps the notes that marks in kept text link to.
func (c *choice) keepFootnotes() {
	const longestMark, longestNote = 12, 3000
	cited := map[string]bool{}
	for i := range c.Elements {
		if e := &c.Elements[i]; e.Node.Tag == "a" && e.First < e.End && c.kept[e.First] {
			if _, id, _ := strings.Cut(e.Node.Attr("href"), "#"); id != "" && noteMark.MatchString(shape.Label(e.Node, longestMark)) {
				cited[id] = true
			}
		}
	}
	for i := 0; i < len(c.Elements) && len(cited) > 0; i++ {
		e := &c.Elements[i]
		if end := min(max(e.End, e.First+1), len(c.kept)); (cited[e.Node.Attr("id")] || cited[e.Node.Attr("name")]) && c.Size(e.First, end) <= longestNote {
			c.keep(e.First, end)
		}
	}
}

var referenceHeadings = []string{"references", "footnotes", "endnotes", "notes", "bibliography", "works cited", "sources", "citations"}

// keepReferences keeps a section of notes or sources that follows kept text.
func (c *choice) keepReferences() {
	const near, longHeading = 4, 20
	for i := 1; i+1 < len(c.kept); i++ {
		if c.Size(i, i+1) > longHeading || c.around[i]&(features.NavTag|features.Contents|features.Menu) != 0 || c.LinkShare(i, i+1) > 0 ||
			!slices.Contains(referenceHeadings, strings.ToLower(strings.Trim(c.Passages[i].Text(), ": \n\t"))) ||
			!slices.Contains(c.kept[max(i-near, 0):i+2], true) {
			continue
		}
		end := i + 1
		for end < len(c.kept) && c.HeadingLevel(end) == 0 && c.ShapeOf(end) == c.ShapeOf(i+1) {
			end++
		}
		c.keep(i, end)
	}
}

var (
	pagingLabel = regexp.MustCompile(`(?i)^[\s«‹←<]*((next|previous|prev|older|newer)( (page|posts|entries|results))?|(first|last) page|load more)[\s»›→>]*$`)
	pagingClass = regexp.MustCompile(`(?i)paginat|pager|paging|page-?(numbers|nav|links)`)
	pagerLink   = regexp.MustCompile(`(?i)^\W*\d*\W*$|[«‹←<»›→>]|\b(next|prev|older|newer|more)`)
	pageAddress = regexp.MustCompile(`(?i)[?&/_-](page|p|pg|paged|start|offset)[=/_-]?\d`)
	itemCount   = regexp.MustCompile(`(?i)^\W*((showing|page|items|results|products) )?\d[\d,.]*(( ?[-–] ?| to )\d[\d,.]*)? (of \d[\d,.]*( \w+)?|results|matches|items|products)\W*$`)
)

// keepPaging keeps the links to a list's other pages, and the count of its items.
func (c *choice) keepPaging() {
	const longestPager, longestLabel = 120, 40
	for i := range c.Elements {
		e := &c.Elements[i]
		if size := c.Size(e.First, e.End); size > 0 && size <= longestPager && isPaging(e, longestLabel) {
			c.keep(e.First, e.End)
		}
	}
	for i := range c.kept {
		if c.Size(i, i+1) <= longestLabel && c.around[i]&(features.NavTag|features.HeaderTag|features.Product|features.Media|features.Card) == 0 && !c.IsRepeated(i) {
			text := c.Passages[i].Text()
			c.kept[i] = c.kept[i] || strings.ContainsAny(text, "0123456789") && itemCount.MatchString(strings.Join(strings.Fields(text), " "))
		}
	}
}

func isPaging(e *passage.Element, longestLabel int) bool {
	n := e.Node
	if n.Tag != "a" {
		class := n.Attr("class")
		return strings.Contains(class, "ag") && pagingClass.MatchString(class) && shape.Find(n, func(link *page.Node) bool {
			return link.Tag == "a" && (pageAddress.MatchString(link.Attr("href")) || pagerLink.MatchString(shape.Label(link, longestLabel)))
		}) != nil
	}
	href := n.Attr("href")
	if href == "" || strings.HasSuffix(href, "#") || !shape.IsShort(n, longestLabel) {
		return false
	}
	switch label, rel := shape.Label(n, longestLabel), n.Attr("rel"); {
	case rel == "next" || rel == "prev":
		return len(label) < longestLabel/2 || pageAddress.MatchString(href) // a long one names another article
	case strings.Trim(label, "0123456789") == "":
		return pageAddress.MatchString(href)
	default:
		return pagingLabel.MatchString(label)
	}
}
