package sight

import (
	"errors"
	"strconv"
	"strings"

	"picket/internal/page"
)

// The separators of the walk's records; see js/walk.js.
const (
	recordBreak = "\b"
	fieldBreak  = "\f"
)

var errBadRecord = errors.New("the page's tree arrived damaged")

// node is an element, a pseudo-element or a run of text.
type node struct {
	frame    *frame
	parent   *node
	children []*node
	number   int // the script's name for it; a pseudo-element and its text have the host's

	text   string // a run
	style  *style // an element or a pseudo-element
	marked bool   // it gets a marker; see markers.go
	attrs  []page.Attr

	css *computedStyle // a run has its parent's
	box box
	*placement

	sight     page.Sight
	distant   bool       // some of a run is drawn on the page, but beyond screens of emptiness
	generated *generated // a pseudo-element's, once measured
	lines     []box      // a run's, once measured
	words     []*word    // set if the run had to be judged word by word
	made      *page.Node // what an element became in the document
}

func (n *node) isRun() bool { return n.style == nil }

// pseudo names the pseudo-element that n is or is the text of, if any.
func (n *node) pseudo() string {
	if n.isRun() {
		return n.parent.generates()
	}
	return n.style.pseudo
}

// generates names the pseudo-element that n is, if its text has no DOM node.
func (n *node) generates() string {
	if n.style.pseudo == detailsContent {
		return ""
	}
	return n.style.pseudo
}

// style is the computed values that the script read for an element. What it did
// not read is inherited or initial.
type style struct {
	tag, classes string
	pseudo       string
	values       []computed
	parts        []*style // its pseudo-elements
}

// computed is one property's value. The name of an unmodelled one starts with "?".
type computed struct{ name, value string }

func (s *style) value(name string) string {
	for _, v := range s.values {
		if v.name == name {
			return v.value
		}
	}
	return ""
}

func parseStyle(record string) *style {
	fields := append(strings.Split(record, fieldBreak), "")
	whole := &style{tag: fields[0], classes: fields[1]}
	current := whole
	for i := 2; i+1 < len(fields); i += 2 {
		if strings.HasPrefix(fields[i], "::") {
			current = &style{tag: "span", pseudo: fields[i]}
			whole.parts = append(whole.parts, current)
		} else {
			current.values = append(current.values, computed{fields[i], fields[i+1]})
		}
	}
	return whole
}

// tree is what the walk found in one frame.
type tree struct {
	root    *node // stands for the document
	nodes   []*node
	styles  []*style
	undrawn []string
}

// read adds records to the frame's tree.
func (f *frame) read(records string) error {
	slab := make([]node, strings.Count(records, recordBreak+"E")+strings.Count(records, recordBreak+"T")+1)
	open := f.root
	add := func() *node {
		n := &slab[0]
		slab = slab[1:]
		n.frame, n.parent, n.number = f, open, len(f.nodes)
		open.children = append(open.children, n)
		f.nodes = append(f.nodes, n)
		return n
	}
	for record := range strings.SplitSeq(records, recordBreak) {
		if record == "" {
			continue
		}
		switch body := record[1:]; record[0] {
		case 'S':
			f.styles = append(f.styles, parseStyle(body))
		case 'E':
			open = add()
			if open.style = numbered(f.styles, body); open.style == nil {
				return errBadRecord
			}
		case 'T':
			add().text = body
		case 'A':
			name, value, _ := strings.Cut(body, fieldBreak)
			open.attrs = append(open.attrs, page.Attr{Name: name, Value: value})
		case 'U':
			f.undrawn = append(f.undrawn, body)
		case 'P':
			open = numbered(f.nodes, body)
		case ')':
			open = open.parent
		}
		if open == nil {
			return errBadRecord
		}
	}
	return nil
}

func numbered[T any](list []*T, digits string) *T {
	i, err := strconv.Atoi(digits)
	if err != nil || i < 0 || i >= len(list) {
		return nil
	}
	return list[i]
}
