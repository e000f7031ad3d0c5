package maincontent

import (
	"cmp"
	"slices"

	"picket/extract/internal/maincontent/features"
)

// parts name what a passage belongs to, by the first of their cues that is round it.
var parts = []struct {
	cues features.Cues
	name string
}{
	{features.Consent, "a cookie notice"},
	{features.Comment | features.Review, "comments or reviews"},
	{features.FooterTag | features.Footer, "the footer"},
	{features.NavTag | features.Menu | features.Breadcrumb | features.Contents, "menus"},
	{features.HeaderTag | features.Header, "the header"},
	{promotions, "promotions or related links"},
	{features.AsideTag | features.Sidebar, "a sidebar"},
	{features.CaptionTag | features.Caption, "captions"},
	{features.FormTag | features.ControlTag | features.Filter, "forms or filters"},
	{features.Byline | features.Meta, "authors or dates"},
	{features.TableTag, "tables"},
	{features.CodeTag, "code"},
}

// leftOut names the kinds of part that are not kept, from the largest down.
func (c *choice) leftOut() []string {
	sizes := map[string]float32{}
	var names []string
	for i, kept := range c.kept {
		if kept {
			continue
		}
		name := c.partOf(i)
		if _, known := sizes[name]; !known {
			names = append(names, name)
		}
		sizes[name] += c.Size(i, i+1)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	return names
}

func (c *choice) partOf(i int) string {
	for _, part := range parts {
		if c.around[i]&part.cues != 0 {
			return part.name
		}
	}
	switch {
	case c.HeadingLevel(i) > 0:
		return "headings"
	case c.LinkShare(i, i+1) > 0.5:
		return "links"
	}
	return "other text"
}
