package formats

import (
	"cmp"
	"context"
	"html"
	"slices"
	"strings"

	"picket/internal/page"
	"picket/internal/static"
)

// feed builds the document of an RSS or Atom feed.
type feed struct {
	ctx   context.Context
	url   string
	doc   page.Document
	nodes int
}

func readFeed(ctx context.Context, root *element, url string) (*page.Document, error) {
	f := feed{ctx: ctx, url: url, doc: page.Document{Root: block("article")}}
	channel := cmp.Or(root.child("channel"), root)
	if err := f.add(channel, "h1"); err != nil {
		return nil, err
	}
	if heading := f.doc.Root.Children; channel.child("title") != nil {
		f.doc.Title = strings.Join(strings.Fields(heading[0].Children[0].SeenText()), " ")
	}
	entries := channel.children
	if channel != root {
		entries = slices.Concat(entries, root.children) // RSS 1.0 puts its items beside the channel
	}
	for _, entry := range entries {
		if entry.name != "item" && entry.name != "entry" {
			continue
		}
		if err := f.add(entry, "h2"); err != nil {
			return nil, err
		}
	}
	return &f.doc, nil
}

// add appends a section. Each part is read as a page of its own, so that its
// markup and styles cannot reach the others.
func (f *feed) add(entry *element, heading string) error {
	title := markupOf(entry.child("title"))
	if link := linkOf(entry); link != "" {
		title = `<a href="` + html.EscapeString(link) + `">` + title + "</a>"
	}
	parts := []string{
		"<" + heading + ">" + title + "</" + heading + ">",
		"<p>" + bylineOf(entry),
		markupOf(entry.child("content:encoded", "content", "description", "summary", "subtitle")),
	}
	section := block("section")
	for _, markup := range parts {
		part, _, err := static.Read(f.ctx, "<!doctype html>"+markup, static.Options{URL: f.url})
		if err != nil {
			return err
		}
		for range part.Root.All() {
			f.nodes++
		}
		if f.nodes > page.MaxNodes {
			return page.ErrTooManyNodes
		}
		part.Root.Tag = "div"
		section.Children, f.doc.Undrawn = append(section.Children, part.Root), append(f.doc.Undrawn, part.Undrawn...)
		if len(f.doc.Notes) == 0 && hasUndecided(part.Root) {
			f.doc.Notes = []page.Note{"Some text in the entries could not be proved visible without a browser, and was withheld."}
		}
	}
	f.doc.Root.Children = append(f.doc.Root.Children, section)
	return nil
}

func hasUndecided(root *page.Node) bool {
	for node := range root.All() {
		if node.Kind == page.Text && node.Sight == page.Undecided {
			return true
		}
	}
	return false
}

// textOf joins the text directly inside e, which may be nil.
func textOf(e *element) string {
	if e == nil {
		return ""
	}
	var text strings.Builder
	for _, child := range e.children {
		text.WriteString(child.text)
	}
	return strings.TrimSpace(text.String())
}

// markupOf returns a field as HTML. RSS bodies are HTML; Atom fields say what they are.
func markupOf(field *element) string {
	if field == nil {
		return ""
	}
	if slices.ContainsFunc(field.children, func(child *element) bool { return child.name != "" }) {
		var markup strings.Builder
		field.writeContent(&markup)
		return markup.String()
	}
	if strings.HasSuffix(field.attr("type"), "html") || field.name == "description" || field.name == "content:encoded" {
		return textOf(field)
	}
	return html.EscapeString(textOf(field))
}

func linkOf(entry *element) string {
	for _, link := range entry.children {
		if relation := link.attr("rel"); link.name == "link" && (relation == "" || relation == "alternate") {
			return cmp.Or(link.attr("href"), textOf(link))
		}
	}
	return ""
}

func bylineOf(entry *element) string {
	author := entry.child("dc:creator", "author")
	if author != nil {
		author = cmp.Or(author.child("name"), author)
	}
	facts := []string{textOf(author), textOf(entry.child("pubDate", "published", "dc:date", "updated"))}
	byline := html.EscapeString(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · "))
	if enclosure := entry.child("enclosure"); enclosure != nil {
		byline += ` <a href="` + html.EscapeString(enclosure.attr("url")) + `">Attachment</a>`
	}
	return byline
}
