package formats

import (
	"context"
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"

	"picket/browser/static"
	"picket/page"
)

// readMarkdown reads Markdown as it is drawn, so that its comments and hidden HTML stay out.
func readMarkdown(ctx context.Context, text, url string) (*page.Document, error) {
	var rendered strings.Builder
	rendered.WriteString("<!doctype html><body>")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if front, rest, found := frontMatter(text); found {
		rendered.WriteString(`<pre data-lang="yaml">` + html.EscapeString(front) + "</pre>")
		text = rest
	}
	// Raw HTML is kept, for the static engine to judge.
	converter := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
		goldmark.WithRendererOptions(markup.WithUnsafe()))
	converted := make(chan error, 1)
	go func() { converted <- converter.Convert([]byte(text), boundedWriter{&rendered}) }() // it takes no context
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-converted:
		if err != nil {
			return nil, err
		}
	}
	doc, _, err := static.Read(ctx, rendered.String(), static.Options{URL: url})
	if err != nil {
		return nil, err
	}
	doc.Root.Tag, doc.Title = "article", firstHeading(doc.Root)
	if !hasUndecided(doc.Root) {
		doc.Notes = nil // that no scripts ran is no news for Markdown
	}
	return doc, nil
}

// frontMatter cuts off the settings that many Markdown files start with.
func frontMatter(text string) (front, rest string, found bool) {
	body, opens := strings.CutPrefix(text, "---\n")
	front, rest, closes := strings.Cut(body, "\n---\n")
	firstLine, _, _ := strings.Cut(front, "\n")
	return front, rest, opens && closes && strings.Contains(firstLine, ":")
}

func firstHeading(root *page.Node) string {
	for node := range root.All() {
		if node.Tag == "h1" {
			return strings.Join(strings.Fields(node.SeenText()), " ")
		}
	}
	return ""
}

// boundedWriter stops link references from expanding a small file without limit.
type boundedWriter struct {
	text *strings.Builder
}

func (w boundedWriter) Write(data []byte) (int, error) {
	if w.text.Len()+len(data) > page.MaxTextBytes {
		return 0, page.ErrTextTooLarge
	}
	return w.text.Write(data)
}
