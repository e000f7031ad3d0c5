// Package xmltree parses XML into a tree of bounded size. It expands no entities but HTML's, and loads nothing.
package xmltree

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"picket/internal/page"
)

// MaxDepth bounds the nesting of elements.
const MaxDepth = 200

// maxElements bounds a tree. Office files spend several elements on each node that they yield.
const maxElements = 4 * page.MaxNodes

// The refusals.
var (
	ErrMalformed = errors.New("malformed XML")
	ErrTooDeep   = &page.LimitError{Limit: fmt.Sprintf("%d levels of nested JSON or XML", MaxDepth)}
)

// Element is an XML element, or a run of text if it has no name. Its methods take nil for an element with nothing in it.
type Element struct {
	Name     string // with its prefix
	Attrs    []page.Attr
	Text     string
	Children []*Element
}

// Options say how to parse.
type Options struct {
	// Prefix, if set, gives the prefix for a namespace, in place of the one that the file chose.
	Prefix func(namespace string) string
	// Keep, if set, is asked about each element as it ends. One that it refuses is left out of the tree.
	Keep func(*Element) bool
}

type parser struct {
	Options
	open     []*Element
	written  []xml.Name // the names of the open elements, as in the file
	before   []int      // how many elements there were as each was opened
	bindings []binding
	names    map[xml.Name]string
	comments []string
	elements int
}

type binding struct {
	written, chosen string
	depth           int
}

// Parse returns a nameless element that holds the document's, and the document's comments.
func Parse(ctx context.Context, text string, options Options) (top *Element, comments []string, err error) {
	source := &tagReader{Reader: strings.NewReader(text)}
	decoder := xml.NewDecoder(source)
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	p := parser{Options: options, open: []*Element{{}}, names: map[xml.Name]string{}}
	for count := 0; ; count++ {
		source.expect(text[decoder.InputOffset():])
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, errLongTag):
			return nil, nil, errLongTag
		case errors.Is(err, io.EOF) && len(p.open) == 1:
			return p.open[0], p.comments, nil
		case err != nil || !p.add(token):
			return nil, nil, ErrMalformed
		case len(p.open) > MaxDepth:
			return nil, nil, ErrTooDeep
		case p.elements > maxElements:
			return nil, nil, page.ErrTooManyNodes
		case count%4096 == 0 && ctx.Err() != nil:
			return nil, nil, ctx.Err()
		}
	}
}

// maxTagBytes bounds a tag, whose attributes take far more memory than their text.
const maxTagBytes = 4 << 20

var errLongTag = &page.LimitError{Limit: fmt.Sprintf("%d MiB in one XML tag", maxTagBytes>>20)}

// tagReader fails within a tag that is too long.
type tagReader struct {
	*strings.Reader
	leastLeft int
}

func (r *tagReader) expect(rest string) {
	if r.leastLeft = 0; strings.HasPrefix(rest, "<") && !strings.HasPrefix(rest, "<!") {
		r.leastLeft = len(rest) - maxTagBytes
	}
}

func (r *tagReader) ReadByte() (byte, error) {
	if r.Len() < r.leastLeft {
		return 0, errLongTag
	}
	return r.Reader.ReadByte()
}

// add reports whether the token is in its place.
func (p *parser) add(token xml.Token) bool {
	const mostBindings = 1000
	parent := p.open[len(p.open)-1]
	switch token := token.(type) {
	case xml.StartElement:
		p.start(token)
		return len(p.bindings) < mostBindings
	case xml.EndElement:
		depth := len(p.written) - 1
		if depth < 0 || token.Name != p.written[depth] {
			return false
		}
		if p.Keep == nil || p.Keep(parent) {
			p.open[depth].Children = append(p.open[depth].Children, parent)
		} else {
			p.elements = p.before[depth]
		}
		p.open, p.written, p.before = p.open[:depth+1], p.written[:depth], p.before[:depth]
		for len(p.bindings) > 0 && p.bindings[len(p.bindings)-1].depth == depth {
			p.bindings = p.bindings[:len(p.bindings)-1]
			clear(p.names)
		}
	case xml.CharData:
		parent.Children, p.elements = append(parent.Children, &Element{Text: string(token)}), p.elements+1
	case xml.Comment:
		p.comments, p.elements = append(p.comments, string(token)), p.elements+1
	}
	return true
}

func (p *parser) start(token xml.StartElement) {
	for _, attr := range token.Attr {
		if p.Prefix != nil && (attr.Name.Space == "xmlns" || attr.Name == xml.Name{Local: "xmlns"}) {
			written := attr.Name.Local
			if attr.Name.Space == "" {
				written = ""
			}
			p.bindings = append(p.bindings, binding{written, p.Prefix(attr.Value), len(p.written)})
			clear(p.names)
		}
	}
	e := &Element{Name: p.nameOf(token.Name), Attrs: make([]page.Attr, len(token.Attr))}
	for i, attr := range token.Attr {
		if e.Attrs[i] = (page.Attr{Name: attr.Name.Local, Value: attr.Value}); attr.Name.Space != "" {
			e.Attrs[i].Name = p.nameOf(attr.Name)
		}
	}
	p.open, p.written, p.before = append(p.open, e), append(p.written, token.Name), append(p.before, p.elements)
	p.elements += 1 + len(e.Attrs)/4
}

func (p *parser) nameOf(name xml.Name) string {
	if known, found := p.names[name]; found {
		return known
	}
	prefix := name.Space
	for _, b := range p.bindings {
		if b.written == name.Space {
			prefix = b.chosen
		}
	}
	p.names[name] = strings.TrimPrefix(prefix+":"+name.Local, ":")
	return p.names[name]
}

// Child returns the first child with the earliest of the names that any has.
func (e *Element) Child(names ...string) *Element {
	for _, name := range names {
		for _, child := range e.Nodes() {
			if child.Name == name {
				return child
			}
		}
	}
	return nil
}

// Nodes returns the children, text included.
func (e *Element) Nodes() []*Element {
	if e == nil {
		return nil
	}
	return e.Children
}

// At follows a path of names down from e.
func (e *Element) At(path ...string) *Element {
	for _, name := range path {
		e = e.Child(name)
	}
	return e
}

// Each yields the children with a name.
func (e *Element) Each(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for _, child := range e.Nodes() {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// Find returns the first descendant with one of the names.
func (e *Element) Find(names ...string) *Element {
	for _, child := range e.Nodes() {
		if slices.Contains(names, child.Name) {
			return child
		}
		if found := child.Find(names...); found != nil {
			return found
		}
	}
	return nil
}

// Attr returns the value of an attribute, or "".
func (e *Element) Attr(name string) string {
	for i := 0; e != nil && i < len(e.Attrs); i++ {
		if e.Attrs[i].Name == name {
			return e.Attrs[i].Value
		}
	}
	return ""
}

// Number returns the value of an attribute, or the fallback if it is no finite number.
func (e *Element) Number(name string, fallback float64) float64 {
	const largest = 1e15
	if text := e.Attr(name); text != "" {
		if value, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && value > -largest && value < largest {
			return value
		}
	}
	return fallback
}

// Share returns an attribute that is a percentage, or a number of parts of a whole, as a fraction. It is 1 by default.
func (e *Element) Share(name string, whole float64) float64 {
	if percent, found := strings.CutSuffix(strings.TrimSpace(e.Attr(name)), "%"); found {
		e, whole = &Element{Attrs: []page.Attr{{Name: name, Value: percent}}}, 100
	}
	return e.Number(name, whole) / whole
}

// OwnText joins the text that is directly inside e.
func (e *Element) OwnText() string {
	if len(e.Nodes()) == 1 {
		return e.Children[0].Text
	}
	var text strings.Builder
	for _, child := range e.Nodes() {
		text.WriteString(child.Text)
	}
	return text.String()
}

// AllText joins the text at any depth inside e.
func (e *Element) AllText() string {
	var text strings.Builder
	var add func(*Element)
	add = func(parent *Element) {
		for _, child := range parent.Nodes() {
			text.WriteString(child.Text)
			add(child)
		}
	}
	add(e)
	return text.String()
}
