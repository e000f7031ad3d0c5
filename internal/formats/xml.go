package formats

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"picket/internal/page"
	"picket/internal/static"
)

// element is an XML element, or a run of text if it has no name.
type element struct {
	name     string // with its prefix, as written
	attrs    []xml.Attr
	text     string
	children []*element
}

var errMalformed = errors.New("malformed XML")

func readXML(ctx context.Context, text, url string) (*page.Document, error) {
	top, comments, err := parseXML(ctx, text)
	if errors.Is(err, errMalformed) {
		return readMalformed(text, "XML")
	}
	if err != nil {
		return nil, err
	}
	var doc *page.Document
	switch root := top.child("rss", "feed", "rdf:RDF"); {
	case top.child("html") != nil: // a browser draws it, and so can hide parts of it
		doc, _, err = static.Read(ctx, text, static.Options{URL: url})
		return doc, err
	case root != nil && (root.name == "feed" || root.child("channel") != nil):
		doc, err = readFeed(ctx, root, url)
	default:
		var indented strings.Builder
		top.writeIndented(&indented, -1)
		if indented.Len() > maxIndentedSize {
			return nil, page.ErrTextTooLarge
		}
		doc, err = readStructured(indented.String(), "xml")
	}
	if err == nil {
		doc.Undrawn = append(doc.Undrawn, comments...)
	}
	return doc, err
}

// parseXML returns a nameless element that holds the document's. It expands no
// entities but HTML's, and loads nothing.
func parseXML(ctx context.Context, text string) (top *element, comments []string, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{}}
	for count := 0; count <= 2*page.MaxNodes; count++ {
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && len(open) == 1:
			return open[0], comments, nil
		case err != nil:
			return nil, nil, errMalformed
		case len(open) > maxDataDepth:
			return nil, nil, errDataTooDeep
		case count%4096 == 0 && ctx.Err() != nil:
			return nil, nil, ctx.Err()
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			child := &element{name: qualified(token.Name), attrs: token.Attr}
			parent.children, open = append(parent.children, child), append(open, child)
		case xml.EndElement:
			if qualified(token.Name) != parent.name {
				return nil, nil, errMalformed
			}
			open = open[:len(open)-1]
		case xml.CharData:
			parent.children = append(parent.children, &element{text: string(token)})
		case xml.Comment:
			comments = append(comments, string(token))
		}
	}
	return nil, nil, page.ErrTooManyNodes
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// child returns the first child with the earliest of the names that any has.
func (e *element) child(names ...string) *element {
	for _, name := range names {
		for _, child := range e.children {
			if child.name == name {
				return child
			}
		}
	}
	return nil
}

func (e *element) attr(name string) string {
	for _, attr := range e.attrs {
		if qualified(attr.Name) == name {
			return attr.Value
		}
	}
	return ""
}

func (e *element) hasWords() bool {
	for _, child := range e.children {
		if strings.TrimSpace(child.text) != "" {
			return true
		}
	}
	return false
}

// Only what must be escaped is, so that quarantine sees the words.
var (
	textEscaper      = strings.NewReplacer("&", "&amp;", "<", "&lt;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")
)

// writeIndented puts each element on a line, except those that stand among words.
func (e *element) writeIndented(out *strings.Builder, depth int) {
	indent := strings.Repeat("  ", max(0, depth))
	if e.hasWords() || len(e.children) == 0 {
		out.WriteString(indent)
		e.write(out)
		out.WriteString("\n")
		return
	}
	if e.name != "" {
		out.WriteString(indent + e.startTag() + ">\n")
	}
	for _, child := range e.children {
		if child.name != "" && out.Len() <= maxIndentedSize {
			child.writeIndented(out, depth+1)
		}
	}
	if e.name != "" {
		out.WriteString(indent + "</" + e.name + ">\n")
	}
}

func (e *element) startTag() string {
	var tag strings.Builder
	tag.WriteString("<" + e.name)
	for _, attr := range e.attrs {
		tag.WriteString(" " + qualified(attr.Name) + `="` + attributeEscaper.Replace(attr.Value) + `"`)
	}
	return tag.String()
}

func (e *element) write(out *strings.Builder) {
	switch {
	case e.name == "":
		out.WriteString(textEscaper.Replace(e.text))
		e.writeContent(out)
	case len(e.children) == 0:
		out.WriteString(e.startTag() + "/>")
	default:
		out.WriteString(e.startTag() + ">")
		e.writeContent(out)
		out.WriteString("</" + e.name + ">")
	}
}

func (e *element) writeContent(out *strings.Builder) {
	for _, child := range e.children {
		child.write(out)
	}
}
