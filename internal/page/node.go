package page

import (
	"iter"
	"strings"
)

// Kind says what a Node is.
type Kind uint8

// The kinds of node.
const (
	Element Kind = iota
	Text
	// Withheld stands where quarantine removed something; Node.Text is the
	// item's id. Engines never produce it, so a page cannot forge one.
	Withheld
)

// Node is an element or a run of text in the flat tree: shadow roots are
// resolved, a frame's document is the child of its element, and drawn text that
// has no DOM node (generated content, a field's value) is a Text node.
// A DOM text node that is only partly seen is split into several runs.
type Node struct {
	Kind  Kind
	Sight Sight // Text: is it drawn legibly? For an img: is the image drawn?

	// Selected marks an element that matches the request's selector.
	Selected bool

	Style Style // Element only

	Tag      string // lower case
	Text     string // as in the DOM, white space not yet collapsed
	Attrs    []Attr
	Box      Rect // zero where the engine has no layout or did not measure
	Children []*Node
	Control  *Control // set only in the view of a session
}

// Attr is an attribute that describes structure. Engines keep those named in
// KeptAttrs, and make href and src absolute. Values are never drawn, so they may
// steer decisions but only href, src and alt, once screened, may be returned.
type Attr struct {
	Name, Value string
}

// KeptAttrs names the attributes that engines copy into a Node.
var KeptAttrs = []string{
	"id", "class", "role", "itemprop", "itemtype", "rel", "type", "lang",
	"href", "src", "alt",
	"colspan", "rowspan", "start", "reversed", "checked", "disabled", "display", "data-lang", "data-language",
	"open", "aria-expanded", "aria-selected", "aria-controls", "aria-modal", "aria-level", "aria-hidden",
	"aria-checked", "aria-haspopup", "aria-rowindex", "aria-colindex", "data-testid", "name",
	"value", // a list item's number; never returned for any other element
}

// Display is how an element takes part in layout, reduced to what reading needs.
type Display uint8

// The displays. Tags, not displays, tell lists and tables from other blocks.
const (
	Inline    Display = iota // also display: contents
	InlineBox                // inline-block and its kin: in the line, but a box of its own
	Block                    // also list items, table parts, and flex and grid items
	None
)

// Style is the computed style that changes how an element's text reads.
type Style struct {
	Display Display

	// These are inherited, so they hold for the element's own text.
	KeepsSpaces bool // white-space: pre, pre-wrap or break-spaces
	KeepsLines  bool // those, or pre-line
	Monospace   bool
	Bold        bool
	Italic      bool
	Numbering   Numbering

	// These are set on the element that causes them.
	Struck  bool // line-through
	Raised  bool // a superscript, by vertical-align or by offset
	Lowered bool // a subscript, likewise
	Pinned  bool // position: fixed or sticky
	Floats  bool // it is out of the flow: a float, or position: absolute
	Row     bool // a flex or grid container whose items sit side by side
	Spaced  bool // an inline element with a visible gap (margin or padding) at its sides

	FontSize float32 // CSS pixels
}

// Attr returns the value of the named attribute, or "".
func (n *Node) Attr(name string) string {
	value, _ := n.LookupAttr(name)
	return value
}

// LookupAttr returns the value of the named attribute and whether it is there.
func (n *Node) LookupAttr(name string) (string, bool) {
	for _, attr := range n.Attrs {
		if attr.Name == name {
			return attr.Value, true
		}
	}
	return "", false
}

// StandsApart reports whether an element's text never runs into its neighbours',
// whatever its style.
func (n *Node) StandsApart() bool {
	switch n.Tag {
	case "button", "select", "option", "input", "textarea", "td", "th", "li":
		return true
	}
	return false
}

// All yields n and its descendants in document order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// SeenText joins the seen runs below n as they are, with nothing between them.
func (n *Node) SeenText() string {
	var text strings.Builder
	for node := range n.All() {
		if node.Kind == Text && node.Sight == Seen {
			text.WriteString(node.Text)
		}
	}
	return text.String()
}
