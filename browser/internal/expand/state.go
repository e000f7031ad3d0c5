package expand

import (
	"strings"

	"picket/internal/page"
)

// run names a piece of seen text across measurements.
type run struct {
	parent string // its element's stamp
	text   string
}

// place is where an element stood in one measurement.
type place struct {
	node, parent *page.Node
	// The seen runs inside it are those from first up to end, in reading order.
	first, end int
}

// state is one measurement, indexed before any of its nodes are moved.
type state struct {
	root    *page.Node
	runs    []run
	seen    map[run]bool
	places  map[*page.Node]place
	byStamp map[string]*page.Node
}

func (t *tree) stateOf(root *page.Node) *state {
	s := &state{root: root, seen: map[run]bool{}, places: map[*page.Node]place{}, byStamp: map[string]*page.Node{}}
	s.index(place{node: root}, t.attribute, "")
	return s
}

func (s *state) index(at place, attribute, owner string) {
	node := at.node
	at.first = len(s.runs)
	if stamp := node.Attr(attribute); stamp != "" {
		s.byStamp[stamp], owner = node, stamp
	}
	if text := strings.TrimSpace(node.Text); node.Kind == page.Text && node.Sight == page.Seen && text != "" {
		s.runs = append(s.runs, run{owner, text})
		s.seen[run{owner, text}] = true
	}
	for _, child := range node.Children {
		s.index(place{node: child, parent: node}, attribute, owner)
	}
	at.end = len(s.runs)
	s.places[node] = at
}

// showsLabel reports whether a person could find a control: by its own text or,
// for an icon, by the text beside it. A hidden control opens hidden text.
func (s *state) showsLabel(c control) bool {
	at := s.places[s.byStamp[c.Stamp]]
	if c.Icon {
		at = s.places[at.parent]
	}
	return at.end > at.first
}

func (s *state) losesTextIn(after *state) bool {
	for _, r := range s.runs {
		if !after.seen[r] {
			return true
		}
	}
	return false
}

func (p place) holds(other place) bool { return p.first <= other.first && other.end <= p.end }

// panelsSince returns the parts of the page that hold the text which a click on
// label brought out.
func (s *state) panelsSince(before *state, label place) []*page.Node {
	// fresh[i] and all[i] count characters in the runs before the i-th.
	fresh, all := make([]int, len(s.runs)+1), make([]int, len(s.runs)+1)
	for i, r := range s.runs {
		fresh[i+1], all[i+1] = fresh[i], all[i]+len(r.text)
		if inLabel := label.first <= i && i < label.end; !inLabel && !before.seen[r] {
			fresh[i+1] += len(r.text)
		}
	}
	var panels []*page.Node
	var search func(*page.Node)
	search = func(node *page.Node) {
		at := s.places[node]
		brought := fresh[at.end] - fresh[at.first]
		if brought == 0 {
			return
		}
		whole := brought == all[at.end]-all[at.first]
		// A panel, a table or a paragraph whose parts changed makes no sense in pieces.
		inOnePiece := node.Tag == "table" || node.Attr("role") == "tabpanel" || s.hasFreshText(node, fresh)
		if (whole || inOnePiece) && !at.holds(label) || node.Kind == page.Text {
			panels = append(panels, node)
			return
		}
		for _, child := range node.Children {
			search(child)
		}
	}
	search(s.root)
	return panels
}

func (s *state) hasFreshText(node *page.Node, fresh []int) bool {
	for _, child := range node.Children {
		if at := s.places[child]; child.Kind == page.Text && fresh[at.end] > fresh[at.first] {
			return true
		}
	}
	return false
}
