package blocks

import (
	"cmp"
	"strings"

	"picket/extract/internal/shape"
	"picket/internal/page"
	"picket/quarantine"
)

// longScript is the size in bytes past which raised text is no superscript.
const longScript = 60

func (b *builder) addText(text string, s scope) {
	if !s.parent.Style.KeepsLines {
		b.addStyled(text, s.textStyle(), s)
		return
	}
	for line := range strings.Lines(text) {
		content, ended := strings.CutSuffix(line, "\n")
		b.addStyled(content, s.textStyle(), s)
		if ended {
			b.breakLine(s)
		}
	}
}

func (b *builder) addStyled(text string, style Style, s scope) {
	href := ""
	if s.link != nil && strings.TrimSpace(text) != "" {
		href = s.link.hrefOnLine(b.lines)
	}
	b.line.add(text, style, href)
}

func (s scope) textStyle() Style {
	style := s.style
	if s.plain || style&Monospace != 0 {
		return style
	}
	if s.parent.Style.Bold {
		style |= Bold
	}
	if s.parent.Style.Italic {
		style |= Italic
	}
	return style
}

// breakLine ends the line, and the paragraph if the line is empty.
func (b *builder) breakLine(s scope) {
	switch {
	case s.joiner == spaceGap:
		b.line.separate(spaceGap)
	case b.line.pending == lineGap:
		b.endBlock(s)
	default:
		b.line.separate(lineGap)
	}
}

func (b *builder) addWithheld(n *page.Node) { b.addOwn(quarantine.Marker(n.Text)) }

// addOwn adds one of Picket's markers. The spaces round it keep page text from
// making a link or an image of its brackets.
func (b *builder) addOwn(marker string) {
	b.line.separate(spaceGap)
	b.line.addWords(marker, Own, "")
	b.line.separate(spaceGap)
}

// addLeaf adds n if it is an element whose children, if any, are not visited.
func (b *builder) addLeaf(n *page.Node, s scope) bool {
	switch {
	case isControl(n):
		b.addControl(n, s)
	case n.Tag == "br":
		b.breakLine(s)
	case n.Tag == "hr":
		b.addRule(s)
	case n.Tag == "img":
		b.addImage(n, s)
	case n.Tag == "input" && (n.Attr("type") == "checkbox" || n.Attr("type") == "radio"):
		b.addCheckbox(n, s)
	case n.Tag == "rt" && shape.IsShort(n, longScript) && !b.line.endsInOpener():
		b.addRubyText(n, s)
	case b.isPermalink(n, s.parent):
	case shape.IsFormula(n):
		return b.addFormula(n, s)
	case scriptStyle(n) != 0 && shape.IsShort(n, longScript) && !holdsControl(n):
		return b.addScript(n, s)
	default:
		return false
	}
	return true
}

func (b *builder) addRule(s scope) {
	b.endBlock(s)
	if last := b.lastBlock(); s.joiner == noGap && s.list == nil && last != nil && last.Kind != Rule {
		b.add(Block{Kind: Rule})
	}
}

// addCheckbox shows the state of a checkbox or a radio button in a list, a table,
// a form or a label. Elsewhere one is as often the hidden switch of a menu.
func (b *builder) addCheckbox(n *page.Node, s scope) {
	_, checked := n.LookupAttr("checked")
	b.line.separate(spaceGap)
	switch {
	case s.nesting == 0 && s.joiner != lineGap && s.label == nil && !s.inForm:
	case shape.Find(cmp.Or(s.label, s.parent), shape.IsText) == nil && s.joiner != lineGap && (s.nesting == 0 || s.label == nil):
	case checked:
		b.addOwn("[x]")
	default:
		b.addOwn("[ ]")
	}
}

func scriptStyle(n *page.Node) Style {
	switch {
	case shape.IsBlock(n):
		return 0
	case n.Tag == "sup" || n.Style.Raised:
		return Superscript
	case n.Tag == "sub" || n.Style.Lowered:
		return Subscript
	}
	return 0
}

// addScript adds a superscript or a subscript as one run.
func (b *builder) addScript(n *page.Node, s scope) bool {
	if b.line.isEmpty() && n.Tag != "sup" && n.Tag != "sub" {
		return false // with nothing before it, it is only nudged into place
	}
	anchor := shape.Find(n, func(child *page.Node) bool { return child.Tag == "a" })
	if anchor != nil {
		s.link = b.linkOf(anchor)
	}
	if (anchor != nil || s.parent.Tag == "a") && b.line.endsInRaisedNumber() {
		b.line.separate(spaceGap) // notes 1 and 2 are not note 12
	}
	text := linearChildren(n)
	if mayForgeMarker(text) {
		return false
	}
	b.addStyled(text, s.style&Struck|scriptStyle(n), s)
	return true
}

func (b *builder) visitInline(n *page.Node, s scope) {
	padding := paddingOf(n, s)
	b.line.separate(padding)
	if n.Tag == "a" && b.line.endsInLink() {
		b.line.separate(paddingGap)
	}
	b.visitContent(n, s)
	b.line.separate(padding)
}

// addRubyText sets the reading of a ruby base apart from the base.
func (b *builder) addRubyText(n *page.Node, s scope) {
	if reading := shape.Label(n, longScript); reading != "" {
		b.addStyled("("+reading+")", s.textStyle(), s)
	}
}

func paddingOf(n *page.Node, s scope) gap {
	switch {
	case n.StandsApart():
		return spaceGap
	case n.Style.Spaced && s.style&Monospace == 0 && n.Tag != "mark":
		return paddingGap
	}
	return noGap
}

// isInlineCode reports whether n turns running text into code. A term counts,
// since that is where manuals put signatures.
func isInlineCode(n, parent *page.Node) bool {
	switch n.Tag {
	case "code", "kbd", "samp", "tt":
		return true
	}
	return n.Style.Monospace && !parent.Style.Monospace && parent.Tag != "" && (!shape.IsBlock(n) || n.Tag == "dt")
}
