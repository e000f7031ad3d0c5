package extract

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"picket/extract/internal/shape"
	"picket/internal/ascii"
	"picket/internal/page"
)

// longControl is the size in bytes of the longest label that clutter has.
const longControl = 40

// clutterIn returns the nodes that are seen but would corrupt the text round
// them: the line numbers and copy buttons in code. In main mode it
// adds edit links and the copy buttons beside code.
func clutterIn(root *page.Node, mode Mode) map[*page.Node]bool {
	sweep := clutterSweep{dropped: map[*page.Node]bool{}, thorough: mode == Main}
	if shape.IsWebPage(root) {
		sweep.visit(root, false)
	}
	return sweep.dropped
}

type clutterSweep struct {
	dropped  map[*page.Node]bool
	thorough bool
}

func (s *clutterSweep) visit(n *page.Node, inCode bool) {
	if !inCode && shape.IsCodeBlock(n) {
		inCode = true
		s.dropLineNumbers(n)
	}
	if !inCode && shape.IsTable(n) && shape.Find(n, func(part *page.Node) bool { return part.Style.KeepsSpaces }) != nil {
		s.dropListingNumbers(shape.TableOf(n))
	}
	isRow := n.Style.Row || n.Tag == "tr"
	for i, child := range n.Children {
		switch {
		case shape.IsFormula(child):
		case child.Kind != page.Element || child.Selected:
			s.visit(child, inCode)
		case (inCode || shape.IsBlock(child)) && isGutter(child, isRow && precedesCode(n.Children[i+1:])),
			(inCode || s.thorough) && isCopyButton(child),
			s.thorough && isEditLink(child, n):
			s.drop(child)
		default:
			s.visit(child, inCode)
		}
	}
}

// drop empties a cell, whose place keeps the others in their columns, and drops anything else whole.
func (s *clutterSweep) drop(n *page.Node) {
	if n.Tag != "td" {
		s.dropped[n] = true
		return
	}
	for _, child := range n.Children {
		s.dropped[child] = true
	}
}

// dropListingNumbers empties the cells of line numbers in a table of code.
func (s *clutterSweep) dropListingNumbers(table shape.Table) {
	if !table.IsListing() {
		return
	}
	for _, row := range table.Rows {
		for _, line := range row.ListingLines() {
			for _, cell := range line.Numbers {
				s.drop(cell)
			}
		}
	}
}

func isCopyButton(n *page.Node) bool {
	if n.Tag != "button" && n.Attr("role") != "button" && !strings.Contains(n.Attr("class"), "copy") {
		return false
	}
	switch strings.ToLower(shape.Label(n, longControl)) {
	case "copy", "copy code", "copy to clipboard", "copy code to clipboard", "copied", "copied!", "copy snippet":
		return true
	case ">>>": // hides a console's prompts, for copying
		return true
	}
	return false
}

func isEditLink(n, parent *page.Node) bool {
	if n.Tag == "span" && strings.Contains(n.Attr("class"), "editsection") {
		return shape.IsShort(n, 2*longControl)
	}
	if !shape.IsHeading(parent) || shape.Find(n, func(node *page.Node) bool { return node.Tag == "a" }) == nil {
		return false
	}
	label := shape.Label(n, longControl)
	switch strings.ToLower(strings.Trim(label, "[]() ✎")) {
	case "edit", "edit source", "edit section", "edit this section", "edit | edit source":
		return shape.Label(parent, longControl) != label
	}
	return false
}

var gutterClasses = []string{
	"lineno", "linenos", "linenumber", "line-number", "line-numbers", "line-numbers-rows", "line-num", "line-no", "linenodiv",
	"gutter", "rouge-gutter", "cm-gutters", "CodeMirror-linenumber", "blob-num", "hljs-ln-numbers", "ln", "lnt",
}

// isGutter reports whether n holds line numbers: by its class, or by counting up beside code.
func isGutter(n *page.Node, besideCode bool) bool {
	if first := shape.Find(n, shape.IsText); first == nil || !isNumbers(ascii.Window(first.Text, 0, longControl)) {
		return false
	}
	isNamed := slices.ContainsFunc(gutterClasses, func(class string) bool { return shape.HasClass(n, class) })
	if !isNamed && !besideCode {
		return false
	}
	count, previous := 0, 0
	for node := range n.All() {
		for field := range strings.FieldsSeq(node.Text) {
			number, err := strconv.Atoi(field)
			if err != nil || count > 0 && number != previous+1 {
				return false
			}
			count, previous = count+1, number
		}
	}
	return count > 1 || isNamed && (n.Style.Monospace || besideCode)
}

func isNumbers(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) && !unicode.IsSpace(r) })
}

func precedesCode(following []*page.Node) bool {
	for _, n := range following[:min(len(following), 2)] {
		if n.Kind == page.Element {
			return shape.Find(n, shape.IsCodeBlock) != nil
		}
	}
	return false
}

// isNumberLiteral reports whether a highlighter has marked n as a number in the code.
func isNumberLiteral(n *page.Node) bool {
	return shape.HasClass(n, "number") || shape.HasClass(n, "hljs-number") || shape.HasClass(n, "mi") || shape.HasClass(n, "m")
}

// dropLineNumbers drops the numbers of a code block in which every line starts
// with its own number in a node of its own: from 1, or from any if it floats.
func (s *clutterSweep) dropLineNumbers(code *page.Node) {
	var numbers []*page.Node
	atLineStart, hasCode, first := true, false, 1
	for n := range code.All() {
		if shape.IsBlock(n) && hasCode || n.Tag == "br" {
			atLineStart, hasCode = true, false
		}
		if atLineStart && isNumberLiteral(n) {
			return
		}
		if n.Style.Floats && n != code && len(numbers) == 0 {
			if number, err := strconv.Atoi(shape.Label(n, longControl)); err == nil {
				first = number
			}
		}
		switch text := strings.TrimSpace(n.Text); {
		case text == "":
		case (atLineStart || !hasCode) && text == strconv.Itoa(first+len(numbers)):
			numbers, atLineStart, hasCode = append(numbers, n), false, false
		case atLineStart:
			return
		default:
			hasCode = true
		}
		atLineStart = atLineStart || strings.Contains(n.Text, "\n")
	}
	if len(numbers) > 1 && !isNumbers(code.SeenText()) {
		for _, number := range numbers {
			s.dropped[number] = true
		}
	}
}
