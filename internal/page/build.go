package page

// RunningHead is the role of what a file repeats at the top or the bottom of its pages.
const RunningHead = "doc-pageheader"

// NewBlock returns a block element, for a format that has no styles of its own.
func NewBlock(tag string, children ...*Node) *Node {
	return &Node{Tag: tag, Style: Style{Display: Block, FontSize: 16}, Children: children}
}

// NewText returns a run of text that is seen.
func NewText(text string) *Node { return &Node{Kind: Text, Sight: Seen, Text: text} }

// HasUndecided reports whether some text below n could not be judged.
func (n *Node) HasUndecided() bool {
	for node := range n.All() {
		if node.Kind == Text && node.Sight == Undecided {
			return true
		}
	}
	return false
}
