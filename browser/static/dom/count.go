package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// overshoot is how far past the limit the bound on reopened elements may go
// before a page is refused unparsed. The bound is loose for sloppy pages.
const overshoot = 4

// hasTooManyNodes refuses a page before its tree can fill the memory. Tags are
// not the whole count: the parser reopens every unclosed formatting element in
// each new block, so that a small page can make millions of nodes.
func hasTooManyNodes(source string, maxNodes int) bool {
	tags := strings.Count(source, "<")
	if tags <= maxNodes && tags*formattingBound(source) <= overshoot*maxNodes {
		return false
	}
	tokens := html.NewTokenizer(strings.NewReader(source))
	open := map[atom.Atom]int{}
	nodes, unclosed, reopened := 0, 0, 0
	for nodes <= maxNodes && reopened <= overshoot*maxNodes {
		switch tokens.Next() {
		case html.ErrorToken:
			return false
		case html.StartTagToken, html.SelfClosingTagToken:
			nodes++
			name, hasAttributes := tokens.TagName()
			if tag := atom.Lookup(name); hasAttributes && isFormatting(tag) {
				open[tag]++
				unclosed++
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			if tag := atom.Lookup(name); open[tag] > 0 {
				open[tag]--
				unclosed--
			}
		default:
			nodes++
			reopened += min(unclosed, maxDepth)
		}
	}
	return true
}

// formattingBound is at least the number of formatting elements with attributes
// that can be open at once. The parser itself limits those that are alike.
func formattingBound(source string) int {
	count := 0
	for count < maxDepth {
		start := strings.IndexByte(source, '<')
		if start < 0 {
			break
		}
		source = source[start+1:]
		var name [len("strong")]byte
		length := 0
		for ; length < min(len(name), len(source)) && source[length] >= 'A'; length++ {
			name[length] = source[length] | 0x20
		}
		if isFormatting(atom.Lookup(name[:length])) && !strings.HasPrefix(source[length:], ">") {
			count++
		}
	}
	return count
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S,
		atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}
