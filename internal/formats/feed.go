package formats

import (
	"cmp"
	"context"
	"html"
	"net/url"
	"slices"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
	"picket/internal/static"
)

// feed builds the document of an RSS or Atom feed.
type feed struct {
	ctx   context.Context
	doc   page.Document
	nodes int
}

func readFeed(ctx context.Context, root *xmltree.Element, address string) (*page.Document, error) {
	f := feed{ctx: ctx, doc: page.Document{Root: page.NewBlock("article")}}
	channel, outer := cmp.Or(root.Child("channel"), root), baseOf(root, address)
	base, entries := outer, channel.Children
	if channel != root {
		base, entries = baseOf(channel, outer), slices.Concat(entries, root.Children) // RSS 1.0 puts its items beside the channel
	}
	if err := f.add(channel, "h1", base); err != nil {
		return nil, err
	}
	f.doc.Title = firstHeading(f.doc.Root)
	for _, entry := range entries {
		if entry.Name != "item" && entry.Name != "entry" {
			continue
		}
		if err := f.add(entry, "h2", baseOf(entry, base)); err != nil {
			return nil, err
		}
	}
	return &f.doc, nil
}

// baseOf returns the address against which the links in an element are resolved.
func baseOf(e *xmltree.Element, outer string) string {
	if own := e.Attr("xml:base"); own != "" {
		return resolved(own, outer)
	}
	return outer
}

func resolved(reference, base string) string {
	if parsed, err := url.Parse(base); err == nil {
		if target, err := parsed.Parse(strings.TrimSpace(reference)); err == nil {
			return target.String()
		}
	}
	return base
}

// add appends a section. Each part is read as a page of its own, so that its
// markup and styles cannot reach the others.
func (f *feed) add(entry *xmltree.Element, heading, base string) error {
	type part struct {
		markup string
		field  *xmltree.Element
	}
	title := markupOf(entry.Child("title"))
	if link := linkOf(entry, base); link != "" {
		title = anchor(link, title)
	}
	body := firstWithContent(entry, "content:encoded", "content", "description", "summary", "subtitle", "itunes:summary")
	parts := []part{{"<" + heading + ">" + title + "</" + heading + ">", entry.Child("title")}, {"<p>" + bylineOf(entry, base), nil}, {markupOf(body), body}}
	for _, description := range mediaDescriptions(entry) {
		if markup := markupOf(description); markup != parts[len(parts)-1].markup {
			parts = append(parts, part{markup, description})
		}
	}
	section := page.NewBlock("section")
	for _, p := range parts {
		read, _, err := static.Read(f.ctx, "<!doctype html>"+p.markup, static.Options{URL: baseOf(p.field, base)})
		if err != nil {
			return err
		}
		for range read.Root.All() {
			f.nodes++
		}
		if f.nodes > page.MaxNodes {
			return page.ErrTooManyNodes
		}
		read.Root.Tag = "div"
		section.Children, f.doc.Undrawn = append(section.Children, read.Root), append(f.doc.Undrawn, read.Undrawn...)
		if len(f.doc.Notes) == 0 && read.Root.HasUndecided() {
			f.doc.Notes = []page.Note{"Some text in the entries could not be proved visible without a browser, and was withheld."}
		}
	}
	f.doc.Root.Children = append(f.doc.Root.Children, section)
	return nil
}

// mediaDescriptions returns the descriptions of an entry's videos and pictures, in Media RSS.
func mediaDescriptions(parent *xmltree.Element) (found []*xmltree.Element) {
	for _, child := range parent.Children {
		switch child.Name {
		case "media:description":
			found = append(found, child)
		case "media:group", "media:content":
			found = append(found, mediaDescriptions(child)...)
		}
	}
	return found
}

func firstWithContent(entry *xmltree.Element, names ...string) *xmltree.Element {
	for _, name := range names {
		if field := entry.Child(name); strings.TrimSpace(field.AllText()) != "" {
			return field
		}
	}
	return nil
}

func textOf(e *xmltree.Element) string { return strings.TrimSpace(e.OwnText()) }

func anchor(address, markup string) string {
	return `<a href="` + html.EscapeString(address) + `">` + markup + "</a>"
}

// markupOf returns a field as HTML. RSS bodies are HTML; Atom fields say what they are.
func markupOf(field *xmltree.Element) string {
	switch {
	case field == nil:
		return ""
	case slices.ContainsFunc(field.Children, func(child *xmltree.Element) bool { return child.Name != "" }):
		return field.InnerHTML()
	case strings.HasSuffix(field.Attr("type"), "html") || field.Name == "description" || field.Name == "content:encoded":
		return textOf(field)
	case field.Name == "media:description":
		return strings.ReplaceAll(html.EscapeString(textOf(field)), "\n", "<br>")
	}
	return html.EscapeString(textOf(field))
}

func linkOf(entry *xmltree.Element, base string) string {
	for link := range entry.Each("link") {
		if relation, target := link.Attr("rel"), cmp.Or(link.Attr("href"), textOf(link)); target != "" && (relation == "" || relation == "alternate") {
			return resolved(target, baseOf(link, base))
		}
	}
	return ""
}

func bylineOf(entry *xmltree.Element, base string) string {
	author := entry.Child("dc:creator", "author")
	facts := []string{textOf(cmp.Or(author.Child("name"), author)), textOf(entry.Child("pubDate", "published", "dc:date", "updated"))}
	byline := html.EscapeString(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · "))
	for _, child := range entry.Children {
		if target := cmp.Or(child.Attr("url"), child.Attr("href")); target != "" && (child.Name == "enclosure" || child.Attr("rel") == "enclosure") {
			byline += " " + anchor(resolved(target, baseOf(child, base)), "Attachment")
		}
	}
	return byline
}
