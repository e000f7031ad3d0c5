package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"picket/internal/ascii"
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
	const mostAlike = 3
	count, alike := 0, map[string]int{}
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
		if !isFormatting(atom.Lookup(name[:length])) || strings.HasPrefix(source[length:], ">") {
			continue
		}
		if tag, whole := leadingTag(source); !whole || alike[tag] < mostAlike {
			alike[tag]++
			count++
		}
	}
	return count
}

// leadingTag returns the text up to the first ">", and whether a tag surely ends
// there. It could lie in a quoted value only if the last quote opened one.
func leadingTag(source string) (tag string, whole bool) {
	const longestTag = 200
	tag, _, whole = strings.Cut(ascii.Window(source, 0, longestTag), ">")
	beforeQuote := strings.TrimRightFunc(tag[:max(0, strings.LastIndexByte(tag, '"'))], IsSpace)
	return tag, whole && !strings.Contains(tag, "'") && !strings.HasSuffix(beforeQuote, "=")
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S,
		atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}
