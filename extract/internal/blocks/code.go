package blocks

import (
	"strings"
	"unicode"

	"picket/extract/internal/shape"
	"picket/internal/page"
	"picket/quarantine"
)

func (b *builder) addCode(n *page.Node, s scope) {
	var text codeText
	text.addChildren(n)
	code := strings.TrimRightFunc(string(text.bytes), unicode.IsSpace)
	if s.joiner != noGap {
		b.addCodeToLine(code, s)
		return
	}
	b.endParagraph()

	// Editors and code hosts draw each line as a preformatted block of its own.
	isLine := !strings.Contains(code, "\n") && (n.Tag != "pre" && n.Tag != "code" || strings.Contains(n.Attr("class"), "-line"))
	if isLine && b.takesCodeLine {
		if b.codeLines.WriteString("\n" + code); code != "" {
			b.lastBlock().Line.Text = b.codeLines.String()
		}
		return
	}
	if code = withoutLeadingBlankLines(code); code == "" {
		return
	}
	b.add(Block{Kind: Code, Line: Line{Text: code}, Language: languageOf(n, s.language)})
	if b.takesCodeLine = isLine; isLine {
		b.codeLines.Reset()
		b.codeLines.WriteString(code)
	}
}

func (b *builder) addCodeToLine(code string, s scope) {
	for line := range strings.Lines(code) {
		b.line.separate(s.joiner)
		if words := strings.TrimLeft(line, " \t"); s.joiner == lineGap && !b.line.isEmpty() && words != line && !isBlank(words) {
			b.line.addWords(line[:len(line)-len(words)], Monospace, "")
			line = words
		}
		b.addStyled(line, Monospace, s)
	}
	b.line.separate(s.joiner)
}

func withoutLeadingBlankLines(code string) string {
	start := len(code) - len(strings.TrimLeftFunc(code, unicode.IsSpace))
	return code[strings.LastIndexByte(code[:start], '\n')+1:]
}

// codeText collects preformatted text as it is drawn.
type codeText struct {
	bytes []byte
	// afterBlock is set while nothing has followed a block, whose end is a line's end.
	afterBlock bool
}

func (c *codeText) addChildren(n *page.Node) {
	for _, child := range n.Children {
		switch {
		case child.Kind == page.Withheld:
			c.add(quarantine.Marker(child.Text) + "\n")
		case isControl(child):
			c.add(controlText(child, ""))
		case child.Kind == page.Text && n.Style.KeepsLines:
			c.add(child.Text)
		case child.Kind == page.Text:
			c.addCollapsed(child.Text)
		case child.Tag == "br":
			c.afterBlock = false
			c.add("\n")
		case shape.IsBlock(child) && !n.Style.Row && n.Tag != "tr":
			c.addLine(child)
		case shape.IsBlock(child):
			c.addCollapsed(" ")
			c.addChildren(child)
		default:
			c.addChildren(child)
		}
	}
}

func (c *codeText) addLine(n *page.Node) {
	c.endLine()
	before := len(c.bytes)
	c.afterBlock = false
	c.addChildren(n)
	if len(c.bytes) == before && (n.Tag == "li" || strings.Contains(n.Attr("class"), "line")) {
		c.bytes = append(c.bytes, '\n')
	}
	c.endLine()
	c.afterBlock = true
}

func (c *codeText) atLineStart() bool { return len(c.bytes) == 0 || c.bytes[len(c.bytes)-1] == '\n' }

func (c *codeText) endLine() {
	if !c.atLineStart() {
		c.bytes = append(c.bytes, '\n')
	}
}

// addCollapsed adds text whose line ends and indentation are the source's own.
func (c *codeText) addCollapsed(text string) {
	for _, r := range text {
		if r > ' ' {
			c.add(string(r))
		} else if !c.atLineStart() && c.bytes[len(c.bytes)-1] != ' ' {
			c.add(" ")
		}
	}
}

func (c *codeText) add(text string) {
	if c.afterBlock {
		text = strings.TrimPrefix(text, "\n")
		c.afterBlock = false
	}
	c.bytes = append(c.bytes, strings.Map(codeRune, text)...)
}

// codeRune drops control characters, which a terminal would obey, and makes
// spaces and line ends the plain ones.
func codeRune(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return r
	case r == '\u00a0':
		return ' '
	case r == '\f' || r == '\u2028' || r == '\u2029':
		return '\n'
	case unicode.IsControl(r):
		return -1
	}
	return r
}
