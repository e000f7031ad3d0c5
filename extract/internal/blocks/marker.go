package blocks

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"picket/internal/page"
)

// The signs that pages put before each item of a list, and between items in a line.
const (
	bullets    = "•◦▪■●○‣⁃·›»-–—"
	separators = ",|/·•›»"
)

// dropOwnMarkers takes off the bullets or numbers that the page wrote into a list's items, which would otherwise have two.
func dropOwnMarkers(list *Block, inLine bool) {
	items := list.Children
	if inLine && len(items) > 1 && firstWord(&items[0]) != firstWord(&items[1]) {
		items = items[1:]
	}
	sign := firstWord(&items[0])
	isSign := utf8.RuneCountInString(sign) == 1 &&
		(strings.Contains(bullets, sign) && len(items) > 1 || strings.Contains(separators, sign) && inLine)
	for i := range items {
		word, number := firstWord(&items[i]), strconv.Itoa(items[i].Number)
		if (!isSign || word != sign) && (!list.Ordered || word != number+"." && word != number+")") {
			return
		}
	}
	for i := range items {
		line := &items[i].Children[0].Line
		*line = line.from(len(firstWord(&items[i])) + 1)
	}
}

// firstWord returns what stands before the first space of an item that opens with a paragraph.
func firstWord(item *Block) string {
	first := &item.Children[0]
	if word, _, hasRest := strings.Cut(first.Line.Text, " "); hasRest && first.Kind == Paragraph {
		return word
	}
	return ""
}

// spellMarkers writes a list's letters or Roman numerals into its items, as Markdown counts only in digits.
func spellMarkers(list *Block, numbering page.Numbering) {
	list.Ordered = false
	for i := range list.Children {
		item := &list.Children[i]
		marker := numbering.Spell(item.Number) + "."
		if item.Children[0].Kind != Paragraph {
			item.Children = append([]Block{{Kind: Paragraph}}, item.Children...)
		}
		item.Children[0].Line = item.Children[0].Line.after(marker)
	}
}

// numberingOf says what a list counts in: by its items' style, or else by its type.
func numberingOf(list *page.Node) page.Numbering {
	for _, child := range list.Children {
		if child.Tag == "li" && child.Style.Numbering != 0 {
			return child.Style.Numbering
		}
	}
	if kind := list.Attr("type"); len(kind) == 1 && list.Tag == "ol" {
		return page.Numbering(strings.Index("aAiI", kind) + 1)
	}
	return 0
}
