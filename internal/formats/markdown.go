package formats

import (
	"context"
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	markup "github.com/yuin/goldmark/renderer/html"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"picket/internal/page"
	"picket/internal/static"
)

// readMarkdown reads Markdown as it is drawn, so that its comments and hidden HTML stay out.
func readMarkdown(ctx context.Context, text, url string) (*page.Document, error) {
	var rendered strings.Builder
	rendered.WriteString("<!doctype html><body>")
	text = plainLineEnds(text)
	if front, rest, found := frontMatter(text); found {
		rendered.WriteString(`<pre data-lang="yaml">` + html.EscapeString(front) + "</pre>")
		text = rest
	}
	if err := render(ctx, text, &rendered); err != nil {
		return nil, err
	}
	doc, _, err := static.Read(ctx, rendered.String(), static.Options{URL: url})
	if err != nil {
		return nil, err
	}
	doc.Root.Tag, doc.Title = "article", firstHeading(doc.Root)
	if !doc.Root.HasUndecided() {
		doc.Notes = nil // that no scripts ran is no news for Markdown
	}
	return doc, nil
}

var errMarkdownTooCostly = &page.LimitError{Limit: "links and emphasis in one line of Markdown"}

// render writes Markdown as HTML. Raw HTML is kept, for the static engine to judge.
func render(ctx context.Context, text string, out *strings.Builder) (err error) {
	const first, baseBudget, budgetPerByte = 0, 1 << 23, 128
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case stop:
			err = stopped.error
		default:
			panic(stopped)
		}
	}()
	return goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(&watchdog{ctx, baseBudget + budgetPerByte*len(text)}, first))),
		goldmark.WithRendererOptions(markup.WithUnsafe()),
	).Convert([]byte(text), boundedWriter{out})
}

// watchdog parses nothing. It stops goldmark, which takes no context and can
// search to the end of a line from every bracket in it.
type watchdog struct {
	ctx    context.Context
	budget int // of bytes that may still be searched
}

// stop is the panic that leaves goldmark.
type stop struct{ error }

func (w *watchdog) Trigger() []byte { return []byte("[]<*_~`") }

func (w *watchdog) Parse(_ ast.Node, block source.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if w.budget -= len(line); w.budget < 0 {
		panic(stop{errMarkdownTooCostly})
	}
	if err := w.ctx.Err(); err != nil {
		panic(stop{err})
	}
	return nil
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
