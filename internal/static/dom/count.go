package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"picket/internal/ascii"
	"picket/internal/page"
)

// overshoot is how far past the limit the bound on reopened elements may go
// before a page is refused unparsed. The bound is loose for sloppy pages.
const overshoot = 4

// ErrManyRoots refuses a page that piles attributes on its root or its body. The
// parser copies all of them again for each repeated tag.
var ErrManyRoots = &page.LimitError{Limit: "100 attributes on repeated html and body tags"}

// checkSize refuses a page before its tree can fill the memory, or take too long to build.
func checkSize(source string, maxNodes int) error {
	const fewRoots = 8
	c := censusOf(source)
	switch {
	case (c.tags > maxNodes || c.tags*c.formatting > overshoot*maxNodes) && hasTooManyNodes(source, maxNodes):
		return page.ErrTooManyNodes
	case c.roots > fewRoots && pilesAttributes(source):
		return ErrManyRoots
	}
	return nil
}

func pilesAttributes(source string) bool {
	const mostAttributes = 100
	tokens, names := html.NewTokenizer(strings.NewReader(source)), map[string]bool{}
	for len(names) <= mostAttributes {
		if tokens.Next() == html.ErrorToken {
			return false
		}
		name, more := tokens.TagName()
		for tag := atom.Lookup(name); more && (tag == atom.Html || tag == atom.Body); {
			name, _, more = tokens.TagAttr()
			names[string(name)] = true
		}
	}
	return true
}

// hasTooManyNodes counts more than tags: the parser reopens every unclosed formatting
// element in each new block, so that a small page can make millions of nodes.
func hasTooManyNodes(source string, maxNodes int) bool {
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

// census holds bounds that are found without a tokenizer, and that clear most pages.
type census struct {
	tags  int
	roots int // html and body tags
	// formatting is how many formatting elements with attributes can be open at once.
	formatting int
}

func censusOf(source string) (c census) {
	const mostAlike = 3 // the parser's own limit
	alike := map[string]int{}
	for start := strings.IndexByte(source, '<'); start >= 0; start = strings.IndexByte(source, '<') {
		source = source[start+1:]
		var name [len("strong")]byte
		length := 0
		for ; length < min(len(name), len(source)) && source[length] >= 'A'; length++ {
			name[length] = source[length] | 0x20
		}
		c.tags++
		switch tag := atom.Lookup(name[:length]); {
		case tag == atom.Html || tag == atom.Body:
			c.roots++
		case isFormatting(tag) && c.formatting < maxDepth && !strings.HasPrefix(source[length:], ">"):
			if text, whole := leadingTag(source); !whole || alike[text] < mostAlike {
				alike[text]++
				c.formatting++
			}
		}
	}
	return c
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
