package extract

import (
	"slices"
	"strings"

	"picket/extract/internal/passage"
	"picket/extract/internal/shape"
)

// longSection is the number of passages past which only those near a mention are returned.
const (
	longSection = 60
	nearMention = 8
)

// foldedPhrase returns text without the differences that a search ignores.
func foldedPhrase(text string) string {
	text = strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		case '‐', '‑', '–':
			return '-'
		}
		return r
	}, strings.ToLower(text))
	return strings.Join(strings.Fields(text), " ")
}

// find returns the passages of the sections that mention a phrase, with the
// headings above them. It looks outside the wanted passages only if they have no mention.
func (c *Content) find(index *passage.Index, wanted []bool, phrase string) []bool {
	var inside, outside []int
	for i := range index.Passages {
		switch {
		case !strings.Contains(foldedPhrase(index.Passages[i].Text()), phrase):
		case wanted[i]:
			inside = append(inside, i)
		default:
			outside = append(outside, i)
		}
	}
	switch {
	case len(inside)+len(outside) == 0:
		c.note("The phrase is not in the seen text of the page.")
	case len(inside) == 0:
		c.note("Only the text round the passages that mention the phrase is shown (%d). None is in the main content.", len(outside))
		inside, wanted = outside, slices.Repeat([]bool{true}, len(wanted))
	case len(outside) > 0:
		c.note("Only the text round the passages that mention the phrase is shown (%d). Use mode full for %d more.", len(inside), len(outside))
	default:
		c.note("Only the text round the passages that mention the phrase is shown (%d).", len(inside))
	}
	kept := sectionsAround(index, inside)
	keepTableContext(index, kept)
	for i := range kept {
		kept[i] = kept[i] && wanted[i]
	}
	return kept
}

// sectionsAround marks the section of each mention, from its heading to the next one.
// A page without headings has no sections, so there it marks the neighbours.
func sectionsAround(index *passage.Index, mentions []int) []bool {
	levels := headingLevels(index)
	kept := make([]bool, len(levels))
	isUndivided := !slices.ContainsFunc(levels, func(level int) bool { return level > 0 })
	var above [7]int // for each level, one past the position of the heading in force
	for start, end := 0, 0; start < len(levels) && len(mentions) > 0; start = end {
		for end = start + 1; end < len(levels) && levels[end] == 0; {
			end++
		}
		if level := levels[start]; level > 0 {
			clear(above[level:])
			above[level] = start + 1
		}
		for ; len(mentions) > 0 && mentions[0] < end; mentions = mentions[1:] {
			from, to := start, end
			if isUndivided {
				from, to = max(start, mentions[0]-1), min(end, mentions[0]+2)
			} else if end-start > longSection {
				from, to = max(start, mentions[0]-nearMention), min(end, mentions[0]+nearMention+1)
			}
			fill(kept[from:to])
			for _, heading := range above {
				fill(kept[max(heading-1, 0):heading])
			}
		}
	}
	return kept
}

// headingLevels returns each passage's level as a heading, or 0.
func headingLevels(index *passage.Index) []int {
	levels := make([]int, len(index.Passages))
	for _, element := range index.Elements {
		if level := shape.HeadingLevel(element.Node); level > 0 && element.First < element.End {
			levels[element.First] = level
		}
	}
	return levels
}

// keepTableContext completes each row that is partly kept, and keeps its table's header.
func keepTableContext(index *passage.Index, kept []bool) {
	var header passage.Element
	for _, element := range index.Elements {
		if shape.IsTable(element.Node) {
			header = passage.Element{}
		}
		if !shape.IsRow(element.Node) || element.End-element.First > longSection {
			continue
		}
		if header.Node == nil && shape.Find(element.Node, shape.IsHeaderCell) != nil {
			header = element
		}
		if row := kept[element.First:element.End]; slices.Contains(row, true) {
			fill(row)
			fill(kept[header.First:header.End])
		}
	}
}

func fill(kept []bool) {
	for i := range kept {
		kept[i] = true
	}
}
