package blocks

import (
	"strings"

	"picket/extract/internal/shape"
	"picket/internal/ascii"
	"picket/internal/page"
)

const (
	picturedFormulaMarker = "[picket: formula drawn as an image]"

	// prescripts stands for the element that parts the scripts after a base from those before it.
	prescripts = "\x00"

	// maxFormulaDepth bounds how often a formula's text is copied on its way up.
	maxFormulaDepth = 64
)

func isFormulaImage(img *page.Node) bool {
	classes := img.Attr("class")
	return strings.Contains(classes, "math-fallback") || shape.HasClass(img, "math") || shape.HasClass(img, "latex")
}

func (b *builder) addPicturedFormula() {
	b.page.Pictured++
	b.addOwn(picturedFormulaMarker)
}

// addFormula adds a formula on one line. Typesetters give each formula twice, as
// MathML and as boxes; if both are seen, only the MathML is read.
func (b *builder) addFormula(n *page.Node, s scope) bool {
	source := n
	for node := range n.All() {
		if node.Kind == page.Withheld {
			return false
		}
		if node.Tag == "math" && source == n && shape.Find(node, shape.IsText) != nil {
			source = node
		}
	}
	text := strings.TrimSpace(linear(source, 0))
	if mayForgeMarker(text) {
		return false
	}
	isDisplayed := shape.IsBlock(n) || n.Attr("display") == "block"
	if isDisplayed {
		b.endBlock(s)
	}
	if text != "" {
		b.addStyled(text, s.style&Struck, s)
	} else if n.Tag == "mjx-container" {
		b.addPicturedFormula()
	}
	if isDisplayed {
		b.endBlock(s)
	}
	return true
}

// mayForgeMarker reports whether pieces that were screened apart have been joined into the start of a marker.
func mayForgeMarker(text string) bool { return strings.Contains(strings.ToLower(text), "picket") }

// linear writes a formula as people type one: x^2, a_{ij}, (a+b)/2, √(x).
func linear(n *page.Node, depth int) string {
	switch {
	case n.Kind == page.Text:
		return n.Text
	case n.Tag == "mprescripts":
		return prescripts
	case depth > maxFormulaDepth:
		return n.SeenText()
	case n.Tag == "span":
		if text, isStack := linearKaTeX(n, depth); isStack {
			return text
		}
	}
	parts := linearParts(n, depth)
	text := strings.Join(parts, "")
	if strings.TrimSpace(text) == "" && n.Tag != "mspace" {
		return text // as for the unseen copy of a formula
	}
	if box, isMathJax := strings.CutPrefix(n.Tag, "mjx-"); isMathJax {
		return linearMathJax(box, parts)
	}
	if arranged, isLayout := linearMathML(n.Tag, parts); isLayout {
		return arranged
	}
	switch scriptStyle(n) {
	case Superscript:
		return scripted("", "", text)
	case Subscript:
		return scripted("", text, "")
	}
	return text
}

func linearChildren(n *page.Node) string { return strings.Join(linearParts(n, 0), "") }

// linearParts returns the text of each child. In MathML, white space between elements is none.
func linearParts(n *page.Node, depth int) []string {
	isMathML := strings.HasPrefix(n.Tag, "m") || n.Tag == "semantics"
	var parts []string
	for _, child := range n.Children {
		if !isMathML || child.Kind == page.Element || shape.IsText(child) {
			parts = append(parts, linear(child, depth+1))
		}
	}
	return parts
}

// linearMathML arranges the parts of a MathML element.
func linearMathML(tag string, parts []string) (text string, isLayout bool) {
	switch count := len(parts); {
	case tag == "mfrac" && count == 2:
		return fraction(parts[0], parts[1]), true
	case (tag == "msup" || tag == "mover") && count == 2:
		return scripted(parts[0], "", parts[1]), true
	case (tag == "msub" || tag == "munder") && count == 2:
		return scripted(parts[0], parts[1], ""), true
	case (tag == "msubsup" || tag == "munderover") && count == 3:
		return scripted(parts[0], parts[1], parts[2]), true
	case tag == "mmultiscripts" && count > 0:
		return multiscripted(parts), true
	case tag == "mroot" && count == 2:
		return " " + grouped(parts[0]) + "^{1/" + grouped(parts[1]) + "}", true
	case tag == "msqrt":
		return root(strings.Join(parts, "")), true
	case tag == "mfenced":
		return "(" + strings.Join(parts, ", ") + ")", true
	case tag == "mtable":
		return strings.Join(parts, "; "), true
	case tag == "mtr":
		return strings.Join(parts, ", "), true
	case tag == "mspace":
		return " ", true
	case tag == "mi" || tag == "mn" || tag == "mo":
		return token(strings.TrimSpace(strings.Join(parts, ""))), true
	}
	return "", false
}

// token sets a function's name apart from its argument.
func token(text string) string {
	if len(text) > 1 && ascii.All(text, ascii.IsLetter) {
		return " " + text + " "
	}
	return text
}

// accents maps a sign that stands over a letter to the combining mark for it.
var accents = map[string]string{"^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "˜": "\u0303", "¯": "\u0304", "ˉ": "\u0304", "˙": "\u0307"}

// fraction has spaces round it, or 2½ would read as 21/2.
func fraction(numerator, denominator string) string {
	return " " + grouped(numerator) + "/" + grouped(denominator) + " "
}

func root(radicand string) string {
	return "√(" + strings.TrimSpace(strings.TrimPrefix(radicand, "√")) + ")"
}

func scripted(base, below, above string) string {
	if mark, isAccent := accents[strings.TrimSpace(above)]; isAccent && below == "" && base != "" {
		return strings.TrimSpace(base) + mark
	}
	if base = strings.TrimRight(base, " "); strings.Contains(base, "/") && !strings.HasSuffix(base, ")") {
		base = grouped(base)
	}
	return base + script("_", below) + script("^", above)
}

// multiscripted arranges a base and its pairs of a subscript and a superscript.
func multiscripted(parts []string) string {
	var before, after strings.Builder
	side := &after
	for i := 1; i+1 < len(parts); i += 2 {
		if parts[i] == prescripts {
			side, i = &before, i-1
			continue
		}
		side.WriteString(scripted("", parts[i], parts[i+1]))
	}
	return " " + before.String() + parts[0] + after.String()
}

func script(sign, text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return sign + "{" + text + "}"
}

// grouped puts parentheses round anything but one number or one letter.
func grouped(text string) string {
	text = strings.TrimSpace(text)
	if len([]rune(text)) == 1 || strings.Trim(text, "0123456789.") == "" {
		return text
	}
	return "(" + text + ")"
}
