package dom

import (
	"context"
	"io"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"picket/internal/page"
	"picket/internal/slab"
	"picket/internal/static/css"
)

// maxDepth is the deepest nesting that the HTML parser accepts.
const maxDepth = 512

// ErrTooDeep refuses a page that is nested too deeply to parse.
var ErrTooDeep = &page.LimitError{Limit: "512 levels of nested elements"}

// Parse reads a page that may hold up to maxNodes nodes. With scriptsOff, the
// content of a noscript element is markup; otherwise it is text.
func Parse(ctx context.Context, source string, maxNodes int, scriptsOff bool) (*Document, error) {
	source = strings.TrimPrefix(source, "\uFEFF")
	var bodies lifted
	doc, err := parse(ctx, bodies.lift(source), &bodies, maxNodes, scriptsOff)
	if err == nil && bodies.restored < len(bodies.bodies) {
		return parse(ctx, source, &lifted{}, maxNodes, scriptsOff)
	}
	return doc, err
}

func parse(ctx context.Context, source string, bodies *lifted, maxNodes int, scriptsOff bool) (*Document, error) {
	if err := checkSize(source, maxNodes); err != nil {
		return nil, err
	}
	root, err := html.ParseWithOptions(contextReader{ctx, strings.NewReader(source)}, html.ParseOptionEnableScripting(!scriptsOff))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, ErrTooDeep // its only failure on text in memory
	}
	if !scriptsOff && strings.Contains(source, `<template id="`) {
		placeStreamedParts(root, bodies, maxNodes)
	}
	doc := &Document{Tree: Tree{Node: root}, Quirks: isQuirky(root), ScriptsOff: scriptsOff, Names: map[string]bool{}}
	index := indexer{doc: doc, bodies: bodies, radios: map[string]*Element{}}
	doc.First = index.children(root, nil, &doc.Tree, 0)
	switch {
	case index.tooDeep:
		return nil, ErrTooDeep
	case doc.NodeCount > maxNodes:
		return nil, page.ErrTooManyNodes
	}
	return doc, nil
}

// contextReader lets a context stop the parser, which reads as it goes.
type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer[:min(len(buffer), 16<<10)])
}

// isQuirky asks the parser, which keeps the mode to itself: only in quirks mode
// does a table leave a paragraph open.
func isQuirky(root *html.Node) bool {
	for node := range root.ChildNodes() {
		if node.Type != html.DoctypeNode {
			continue
		}
		if len(node.Attr) == 0 {
			return node.Data != "html"
		}
		var probe strings.Builder
		if html.Render(&probe, node) != nil {
			return true
		}
		parsed, err := goquery.NewDocumentFromReader(strings.NewReader(probe.String() + "<p><table>"))
		return err != nil || parsed.Find("p > table").Length() > 0
	}
	return true
}

type indexer struct {
	doc      *Document
	bodies   *lifted
	elements [8]slab.Of[Element] // by depth, so that an element shares no memory with those that it releases
	classes  slab.Of[string]
	scratch  []string
	radios   map[string]*Element
	tooDeep  bool
}

// children indexes the elements inside node and returns the first.
func (x *indexer) children(node *html.Node, parent *Element, tree *Tree, depth int) (first *Element) {
	if depth > 2*maxDepth { // misnested formatting can go deeper than the parser's own stack
		x.tooDeep = true
		return nil
	}
	ancestors := parent.filterForChildren()
	var previous *Element
	var next *html.Node
	for child := node.FirstChild; child != nil; child = next {
		next = child.NextSibling
		x.doc.NodeCount++
		if child.Type != html.ElementNode {
			continue
		}
		if isShadowRoot(child, parent) {
			node.RemoveChild(child)
			parent.Shadow = &Tree{Node: child, Host: parent}
			x.doc.Shadows = append(x.doc.Shadows, parent.Shadow)
			parent.Shadow.First = x.children(child, nil, parent.Shadow, depth+1)
			continue
		}
		e := x.elements[depth%len(x.elements)].New()
		e.Node, e.Parent, e.Previous, e.Tree, e.Ancestors = child, parent, previous, tree, ancestors
		if previous == nil {
			first = e
		} else {
			previous.Next = e
		}
		previous = e
		x.element(e, depth)
	}
	return first
}

func (e *Element) filterForChildren() Filter {
	if e == nil || e.Node.FirstChild == nil {
		return Filter{}
	}
	filter := e.Ancestors
	filter.Add(e.Tag)
	filter.Add(e.ID)
	for _, class := range e.Classes {
		filter.Add(class)
	}
	return filter
}

func (x *indexer) element(e *Element, depth int) {
	e.Tag = css.Lower(e.Node.Data)
	x.attributes(e)
	if e.Node.Namespace == "svg" && css.Among("set animate animatetransform animatemotion", e.Tag) {
		x.doc.AnimatesAfar = x.doc.AnimatesAfar || e.Has("href")
		x.doc.AnimatesClass = x.doc.AnimatesClass || strings.Contains(e.Attr("attributeName"), "class")
	}
	switch e.Node.DataAtom {
	case atom.Style:
		x.bodies.restore(e.Node)
		fallthrough
	case atom.Link, atom.Meta, atom.Base, atom.Title:
		e.Tree.Metadata = append(e.Tree.Metadata, e)
	case atom.Script:
		x.bodies.restore(e.Node)
		x.doc.Scripted = x.doc.Scripted || !strings.Contains(css.Lower(e.Attr("type")), "json")
	case atom.Template:
		if e.IsHTML() {
			e.Contents = &Tree{Node: e.Node}
			e.Contents.First = x.children(e.Node, nil, e.Contents, depth+1)
			return
		}
	}
	e.First = x.children(e.Node, e, e.Tree, depth+1)
}

func (x *indexer) attributes(e *Element) {
	const bytesPerStep = 128
	e.Weight = 1 + len(e.Node.Attr)/8
	for _, attr := range e.Node.Attr {
		e.Weight += len(attr.Val) / bytesPerStep
		switch {
		case attr.Key == "id":
			e.ID = x.name(attr.Val)
		case attr.Key == "class":
			x.scratch = x.scratch[:0]
			for class := range strings.FieldsFuncSeq(attr.Val, IsSpace) {
				x.scratch = append(x.scratch, x.name(class))
			}
			e.Classes = x.classes.Copy(x.scratch)
		case attr.Key == "checked" && css.Lower(e.Attr("type")) == "radio":
			if earlier := x.radios[e.Attr("name")]; earlier != nil {
				earlier.Superseded = true
			}
			x.radios[e.Attr("name")] = e
		case attr.Key == "autofocus":
			x.doc.Autofocus = true
		case strings.HasPrefix(attr.Key, "on"):
			x.doc.Scripted = true
		}
	}
}

func (x *indexer) name(name string) string {
	if x.doc.Quirks {
		name = css.Lower(name)
	}
	x.doc.Names[name] = true
	return name
}

// IsSpace reports whether r is white space to HTML and CSS.
func IsSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' || r == '\f' }

func isShadowRoot(node *html.Node, host *Element) bool {
	if node.DataAtom != atom.Template || host == nil || host.Shadow != nil || !host.IsHTML() {
		return false
	}
	mode := css.Lower((&Element{Node: node}).Attr("shadowrootmode"))
	const hosts = "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span"
	return (mode == "open" || mode == "closed") && (strings.Contains(host.Tag, "-") || css.Among(hosts, host.Tag))
}
