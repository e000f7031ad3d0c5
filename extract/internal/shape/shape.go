// Package shape answers the questions about a page's nodes that several steps of
// extraction ask: is this a heading, a block of code, a table of data?
//
// Every answer costs a bounded amount of work unless its comment says otherwise,
// so a step may ask about every node and still be linear.
package shape

import (
	"strconv"
	"strings"

	"picket/internal/ascii"
	"picket/internal/page"
)

// lookahead is how many nodes a bounded search visits.
const lookahead = 200

// longLine is how many bytes of a run are searched for line ends.
const longLine = 2000

// IsWebPage tells the root of HTML from that of a PDF, a feed or a text file, which is all content.
func IsWebPage(root *page.Node) bool { return root.Tag != "article" }

// IsDisclosure reports whether n is the label of a tab, an accordion or a details element, open or not.
func IsDisclosure(n *page.Node) bool {
	role := n.Attr("role")
	if n.Tag == "summary" || role == "tab" {
		return true
	}
	if n.Attr("aria-expanded") == "" || role == "combobox" || role == "menuitem" || n.Tag == "input" {
		return false
	}
	popup := n.Attr("aria-haspopup")
	return popup == "" || popup == "false"
}

// IsBlock reports whether n is an element that starts a new line.
func IsBlock(n *page.Node) bool {
	return n.Kind == page.Element && n.Style.Display == page.Block
}

// HeadingLevel returns 1 to 6 for a heading, by tag or by role, and else 0.
func HeadingLevel(n *page.Node) int {
	if len(n.Tag) == 2 && n.Tag[0] == 'h' && '1' <= n.Tag[1] && n.Tag[1] <= '6' {
		return int(n.Tag[1] - '0')
	}
	if n.Attr("role") != "heading" {
		return 0
	}
	level, err := strconv.Atoi(n.Attr("aria-level"))
	if err != nil {
		return 2
	}
	return min(max(level, 1), 6)
}

// IsHeading reports whether n is a heading of any level.
func IsHeading(n *page.Node) bool { return HeadingLevel(n) > 0 }

// IsList reports whether n is a list, by tag or by role.
func IsList(n *page.Node) bool {
	return n.Tag == "ul" || n.Tag == "ol" || n.Tag == "menu" || n.Attr("role") == "list"
}

// IsListItem reports whether n is an item of a list, by tag or by role.
func IsListItem(n *page.Node) bool { return n.Tag == "li" || n.Attr("role") == "listitem" }

// IsCodeBlock reports whether n is preformatted text, by tag or by style.
func IsCodeBlock(n *page.Node) bool {
	switch n.Tag {
	case "pre", "xmp", "listing", "plaintext":
		return n.Style.Monospace || n.Style.KeepsSpaces
	case "code", "samp":
		return IsBlock(n) || n.Style.KeepsSpaces && Find(n, spansLines) != nil || isIndentedByHand(n)
	}
	if n.Style.Monospace && IsBlock(n) && isIndentedByHand(n) {
		return true
	}
	if !n.Style.KeepsSpaces || n.Style.Display == page.Inline {
		return false
	}
	if !n.Style.Monospace && (Find(n, hasIndentedLine) == nil || Find(n, isLink) != nil) {
		return false
	}
	if n.Style.Display == page.InlineBox && Find(n, spansLines) == nil {
		return false
	}
	return Find(n, isProseStructure) == nil
}

// isIndentedByHand reports whether n has lines that no-break spaces indent, and no sign of prose.
func isIndentedByHand(n *page.Node) bool {
	hasLines := false
	return Find(n, func(node *page.Node) bool {
		hasLines = hasLines || node != n && (node.Tag == "br" || IsBlock(node))
		return hasLines && strings.HasPrefix(strings.TrimLeft(ascii.Window(node.Text, 0, longLine), " \n"), "\u00a0\u00a0")
	}) != nil && Find(n, func(node *page.Node) bool {
		return node != n && (isProseStructure(node) || isLink(node) || IsCell(node))
	}) == nil
}

func isLink(n *page.Node) bool { return n.Tag == "a" }

func hasIndentedLine(n *page.Node) bool {
	text := strings.TrimSpace(ascii.Window(n.Text, 0, longLine))
	return strings.Contains(text, "\n  ") || strings.Contains(text, "\n\t")
}

func spansLines(n *page.Node) bool {
	return strings.Contains(strings.TrimSpace(ascii.Window(n.Text, 0, longLine)), "\n")
}

func isProseStructure(n *page.Node) bool { return n.Tag == "p" || n.Tag == "pre" || IsHeading(n) }

// IsFormula reports whether n is MathML, or what KaTeX or MathJax makes of a formula.
func IsFormula(n *page.Node) bool {
	return n.Tag == "math" || n.Tag == "mjx-container" || n.Tag == "span" && HasClass(n, "katex")
}

// IsText reports whether n is a run with something besides white space in it.
func IsText(n *page.Node) bool { return n.Kind == page.Text && trimmedSize(n) > 0 }

// trimmedSize returns the bytes in a run without the white space at its ends.
// A very long run counts whole, so that asking about it costs nothing.
func trimmedSize(n *page.Node) int {
	const veryLong = 4096
	if len(n.Text) > veryLong {
		return len(n.Text)
	}
	return len(strings.TrimSpace(n.Text))
}

// Find returns the first of n and its nearest descendants that matches, or nil.
func Find(n *page.Node, matches func(*page.Node) bool) *page.Node {
	budget := lookahead
	return find(n, matches, &budget)
}

func find(n *page.Node, matches func(*page.Node) bool, budget *int) *page.Node {
	*budget--
	if matches(n) {
		return n
	}
	for _, child := range n.Children {
		if *budget <= 0 {
			break
		}
		if found := find(child, matches, budget); found != nil {
			return found
		}
	}
	return nil
}

// IsShort reports whether n holds at most limit bytes of text, in few nodes, none
// of them withheld.
func IsShort(n *page.Node, limit int) bool {
	visited := 0
	return Find(n, func(node *page.Node) bool {
		limit -= trimmedSize(node)
		visited++
		return limit < 0 || visited == lookahead || node.Kind == page.Withheld
	}) == nil
}

// Label returns the text of a short element on one line, or "" if it is longer than limit.
func Label(n *page.Node, limit int) string {
	if !IsShort(n, limit) {
		return ""
	}
	return strings.Join(strings.Fields(n.SeenText()), " ")
}

// HasClass reports whether name is one of n's classes.
func HasClass(n *page.Node, name string) bool {
	classes := n.Attr("class")
	if !strings.Contains(classes, name) {
		return false
	}
	for class := range strings.FieldsSeq(classes) {
		if class == name {
			return true
		}
	}
	return false
}
