// Package static reads HTML without a browser.
package static

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"picket/page"
)

// Options says how to read one page.
type Options struct {
	URL      string // the base of relative addresses; may be empty
	Selector string // elements that match it are marked Selected

	// FetchSheet loads a linked or imported style sheet. When nil, none is loaded.
	FetchSheet func(ctx context.Context, url string) (string, error)
}

type builder struct {
	doc      *page.Document
	base     *url.URL
	selector cascadia.Matcher
}

// Read builds the document of source. It reports whether every verdict in it is proved.
func Read(_ context.Context, source string, options Options) (doc *page.Document, proved bool, err error) {
	if len(source) > page.MaxTextBytes {
		return nil, false, page.ErrTextTooLarge
	}
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, false, err
	}
	b := builder{doc: &page.Document{URL: options.URL, Engine: page.EngineStatic}}
	if b.base, err = url.Parse(options.URL); err != nil {
		return nil, false, err
	}
	if options.Selector != "" {
		if b.selector, err = cascadia.ParseGroup(options.Selector); err != nil {
			return nil, false, fmt.Errorf("selector: %w", err)
		}
	}
	for child := range root.ChildNodes() {
		if child.Type == html.ElementNode {
			b.doc.Root = b.element(child, page.Style{FontSize: 16}, page.Seen)
		}
	}
	return b.doc, !strings.Contains(source, "style") && !strings.Contains(source, "<script"), nil
}

func (b *builder) element(n *html.Node, parent page.Style, sight page.Sight) *page.Node {
	node := &page.Node{Tag: n.Data, Selected: b.selector != nil && b.selector.Match(n)}
	node.Style = defaults(n.Data, parent)
	for _, attr := range n.Attr {
		if attr.Key == "hidden" || attr.Key == "style" && strings.Contains(strings.ReplaceAll(attr.Val, " ", ""), "display:none") {
			node.Style.Display = page.None
		}
		if target, err := b.base.Parse(attr.Val); err == nil && (attr.Key == "href" || attr.Key == "src") {
			attr.Val = target.String()
		}
		if slices.Contains(page.KeptAttrs, attr.Key) {
			node.Attrs = append(node.Attrs, page.Attr{Name: attr.Key, Value: attr.Val})
		}
	}
	if node.Style.Display == page.None {
		sight = page.NotRendered
	}
	node.Sight = sight
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.ElementNode:
			node.Children = append(node.Children, b.element(child, node.Style, sight))
		case child.Type == html.CommentNode:
			b.doc.Undrawn = append(b.doc.Undrawn, child.Data)
		case n.Data == "title":
			if b.doc.Title == "" {
				b.doc.Title = child.Data
			}
		case n.Data != "script" && n.Data != "style":
			node.Children = append(node.Children, &page.Node{Kind: page.Text, Text: child.Data, Sight: sight})
		}
	}
	return node
}

func defaults(tag string, parent page.Style) page.Style {
	style := page.Style{KeepsSpaces: parent.KeepsSpaces, KeepsLines: parent.KeepsLines, Monospace: parent.Monospace, Bold: parent.Bold, Italic: parent.Italic, FontSize: parent.FontSize}
	switch tag {
	case "head", "script", "style", "template", "noscript", "title", "iframe", "canvas", "dialog", "datalist":
		style.Display = page.None
	case "html", "body", "div", "p", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "thead", "tbody", "tfoot", "caption",
		"main", "article", "section", "aside", "nav", "header", "footer", "form", "figure", "figcaption", "blockquote", "hr", "details", "summary", "address", "fieldset":
		style.Display = page.Block
	case "h1", "h2", "h3", "h4", "h5", "h6":
		style.Display, style.Bold = page.Block, true
	case "pre":
		style.Display, style.Monospace, style.KeepsSpaces, style.KeepsLines = page.Block, true, true, true
	case "code", "kbd", "samp", "tt":
		style.Monospace = true
	case "b", "strong":
		style.Bold = true
	case "i", "em":
		style.Italic = true
	case "s", "del", "strike":
		style.Struck = true
	case "sup":
		style.Raised = true
	case "sub":
		style.Lowered = true
	}
	return style
}
