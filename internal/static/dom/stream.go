package dom

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// React streams the slow parts of a page as hidden elements at its end. A script
// after each one moves it to its placeholder: $RC(placeholder, part), which also
// removes the fallback, or $RS(part, placeholder).
var streamCall = regexp.MustCompile(`^\$R([CS])\("([^"]+)","([^"]+)"\);?\s*$`)

// stream makes those moves, as a browser would.
type stream struct {
	root      *html.Node
	byID      map[string]*html.Node
	movesLeft int // a part can be passed on from one placeholder to the next
}

func placeStreamedParts(root *html.Node, bodies *lifted, maxNodes int) {
	s := stream{root: root, byID: map[string]*html.Node{}, movesLeft: 4 * maxNodes}
	var calls [][]string
	for node := range root.Descendants() {
		e := Element{Node: node}
		if id := e.Attr("id"); id != "" && s.byID[id] == nil {
			s.byID[id] = node
		}
		if node.DataAtom == atom.Script || node.DataAtom == atom.Style {
			bodies.restore(node)
		}
		if node.DataAtom == atom.Script && e.IsHTML() && !e.Has("type") && !e.Has("src") {
			text := e.Text()
			if call := streamCall.FindStringSubmatch(text[max(strings.LastIndex(text, "$R"), 0):]); call != nil && s.isInDocument(node, nil) {
				calls = append(calls, call[1:])
			}
		}
	}
	for _, call := range calls {
		if first, second := s.byID[call[1]], s.byID[call[2]]; call[0] == "C" {
			s.place(second, first, true)
		} else {
			s.place(first, second, false)
		}
	}
}

func (s *stream) place(part, placeholder *html.Node, hasFallback bool) {
	if part == nil || placeholder == nil || placeholder.DataAtom != atom.Template || s.movesLeft < 0 ||
		!s.isInDocument(part, nil) || !s.isInDocument(placeholder, part) {
		return
	}
	parent := placeholder.Parent
	part.Parent.RemoveChild(part)
	if hasFallback {
		removeFallback(placeholder)
	}
	for child := part.FirstChild; child != nil; child = part.FirstChild {
		part.RemoveChild(child)
		parent.InsertBefore(child, placeholder)
		s.movesLeft--
	}
	parent.RemoveChild(placeholder)
}

// isInDocument reports whether a script can find node, and it is not within outside.
func (s *stream) isInDocument(node, outside *html.Node) bool {
	for depth := 0; node != nil && node != outside && depth <= 2*maxDepth; depth++ {
		if node = node.Parent; node == s.root {
			return true
		}
		if node != nil && node.DataAtom == atom.Template {
			return false
		}
	}
	return false
}

// removeFallback removes what follows a placeholder, up to the comment that closes its boundary.
func removeFallback(placeholder *html.Node) {
	open := 1
	for next := placeholder.NextSibling; next != nil; next = placeholder.NextSibling {
		switch {
		case next.Type != html.CommentNode:
		case strings.HasPrefix(next.Data, "$"):
			open++
		case next.Data == "/$":
			if open--; open == 0 {
				return
			}
		}
		placeholder.Parent.RemoveChild(next)
	}
}
