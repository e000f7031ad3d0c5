package extract

import (
	"net/url"
	"slices"
	"strings"

	"picket/extract/internal/passage"
)

// namesAPart tells a fragment that names a part of the page from the top, a route, or an application's state.
func namesAPart(fragment string) bool {
	return fragment != "" && !strings.EqualFold(fragment, "top") && !strings.ContainsAny(fragment[:1], "/!") && !strings.Contains(fragment, "=")
}

// fragmentOf returns the fragment of an address, if it names a part of the page.
func fragmentOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && namesAPart(parsed.Fragment) {
		return parsed.Fragment
	}
	return ""
}

// startAt drops the passages before the element that a fragment names, and keeps that element even outside the main content.
func (c *Content) startAt(index *passage.Index, kept []bool, fragment string) {
	at := slices.IndexFunc(index.Elements, func(e passage.Element) bool {
		// Code hosts put this before the ids in their users' text, and find them by script.
		return strings.TrimPrefix(e.Node.Attr("id"), "user-content-") == fragment || e.Node.Attr("id") == fragment ||
			e.Node.Tag == "a" && e.Node.Attr("name") == fragment
	})
	if at < 0 || index.Elements[at].First == len(kept) {
		c.note("The address's fragment names no part that is seen, so the page is shown from its start.")
		return
	}
	target := index.Elements[at]
	if slices.Contains(kept[:target.First], true) {
		c.note("The content starts at the part that the address's fragment names. Leave the fragment out to read what comes before it.")
	}
	clear(kept[:target.First])
	end := max(target.End, target.First+1)
	if !slices.Contains(kept[target.First:end], true) {
		// A heading stands for its whole section.
		levels := headingLevels(index)
		for levels[target.First] > 0 && end < len(kept) && levels[end] == 0 {
			end++
		}
		fill(kept[target.First:end])
	}
}
