// Package dom parses HTML within Picket's limits and indexes its elements for
// matching selectors.
package dom

import (
	"hash/maphash"
	"iter"

	"golang.org/x/net/html"
)

// Document is a parsed page.
type Document struct {
	Tree
	Quirks    bool
	NodeCount int
	Names     map[string]bool // every class and id, in any tree
	Shadows   []*Tree

	Scripted      bool // it has a script or an event handler
	Autofocus     bool
	AnimatesAfar  bool // an SVG animation names its target, which may be in any drawing
	AnimatesClass bool
	ScriptsOff    bool // it was parsed as by a browser that runs no scripts
}

// Tree is a document, a shadow root or a template's contents: the reach of a style sheet.
type Tree struct {
	Node  *html.Node
	First *Element
	Host  *Element // of a shadow root

	// Metadata holds the style, link, meta, base and title elements, in order.
	Metadata []*Element
}

// Element is an element with what selectors ask about it.
type Element struct {
	Node    *html.Node
	Tag     string // lower case
	ID      string // like Classes, in lower case in quirks mode
	Classes []string

	Parent, Previous, Next, First *Element

	Tree     *Tree
	Shadow   *Tree    // the shadow root that it hosts
	Contents *Tree    // of a template
	Slot     *Element // the slot that shows it, once its host has been built

	Superseded bool // a checked radio button, with a later one of the same name
	Released   bool // it had children, which Release has let go
	Weight     int  // the cost of searching its attributes, in steps
	Ancestors  Filter
	places     *[4]int32
}

// Attr returns the value of an attribute, or "".
func (e *Element) Attr(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Has reports whether e has an attribute.
func (e *Element) Has(name string) bool {
	_, found := e.Lookup(name)
	return found
}

// Lookup returns the value of an attribute and whether it is there.
func (e *Element) Lookup(name string) (string, bool) {
	for i := range e.Node.Attr {
		if attr := &e.Node.Attr[i]; attr.Key == name {
			return attr.Val, true
		}
	}
	return "", false
}

// Release lets go of the elements inside e, so that their memory can be reused while the rest is read.
func (e *Element) Release() {
	if e.First != nil {
		e.Released, e.First, e.Node.FirstChild, e.Node.LastChild = true, nil, nil, nil
	}
}

// IsHTML reports whether e is neither SVG nor MathML.
func (e *Element) IsHTML() bool { return e.Node.Namespace == "" }

// Text joins the text that is directly inside e.
func (e *Element) Text() string {
	var text []byte
	for child := e.Node.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type != html.TextNode:
		case child == e.Node.LastChild && text == nil:
			return child.Data
		default:
			text = append(text, child.Data...)
		}
	}
	return string(text)
}

// Descendants yields the elements below e in its own tree, in document order.
func (e *Element) Descendants() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for next := e.First; next != nil && yield(next); {
			if next.First != nil {
				next = next.First
				continue
			}
			for next != e && next.Next == nil {
				next = next.Parent
			}
			if next == e {
				return
			}
			next = next.Next
		}
	}
}

// Child is a node, with its Element if it is one.
type Child struct {
	Node    *html.Node
	Element *Element
}

// Children yields the nodes directly inside e.
func (e *Element) Children() iter.Seq[Child] { return children(e.Node, e.First) }

// Children yields the nodes at the top of t.
func (t *Tree) Children() iter.Seq[Child] { return children(t.Node, t.First) }

func children(parent *html.Node, next *Element) iter.Seq[Child] {
	return func(yield func(Child) bool) {
		for node := parent.FirstChild; node != nil; node = node.NextSibling {
			child := Child{Node: node}
			if next != nil && next.Node == node {
				child.Element, next = next, next.Next
			}
			if !yield(child) {
				return
			}
		}
	}
}

// Place returns e's position among its siblings, counting from 1.
func (e *Element) Place(ofType, fromEnd bool) int {
	if e.places == nil {
		e.numberSiblings()
	}
	index := 0
	if ofType {
		index = 2
	}
	if fromEnd {
		index++
	}
	return int(e.places[index])
}

func (e *Element) numberSiblings() {
	first := e.Tree.First
	if e.Parent != nil {
		first = e.Parent.First
	}
	var count int32
	ofType := map[string]int32{}
	for sibling := first; sibling != nil; sibling = sibling.Next {
		count++
		ofType[sibling.Tag]++
		sibling.places = &[4]int32{0: count, 2: ofType[sibling.Tag]}
	}
	for sibling := first; sibling != nil; sibling = sibling.Next {
		sibling.places[1] = count + 1 - sibling.places[0]
		sibling.places[3] = ofType[sibling.Tag] + 1 - sibling.places[2]
	}
}

// Filter is a Bloom filter of tags, classes and ids. It rules out most
// descendant selectors without a walk up the tree.
type Filter [4]uint64

var filterSeed = maphash.MakeSeed()

// Add puts a name into f.
func (f *Filter) Add(name string) {
	bit := maphash.String(filterSeed, name) % 256
	f[bit/64] |= 1 << (bit % 64)
}

// MayHold reports whether f may hold every name of other.
func (f *Filter) MayHold(other *Filter) bool {
	return other[0]&^f[0]|other[1]&^f[1]|other[2]&^f[2]|other[3]&^f[3] == 0
}
