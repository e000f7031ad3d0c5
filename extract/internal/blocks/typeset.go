package blocks

import (
	"slices"
	"strings"

	"picket/extract/internal/shape"
	"picket/internal/page"
)

// KaTeX and MathJax hide their MathML and draw boxes, in an order of their own.

var katexStacks = []string{"mfrac", "msupsub", "op-limits", "sqrt", "accent"}

// linearKaTeX arranges one of KaTeX's stacks, whose layers run from the bottom up.
func linearKaTeX(n *page.Node, depth int) (text string, isStack bool) {
	switch {
	case shape.HasClass(n, "mspace"):
		return " ", true
	case shape.HasClass(n, "mtable"):
		return katexMatrix(n, depth)
	}
	kind := slices.IndexFunc(katexStacks, func(class string) bool { return shape.HasClass(n, class) })
	if kind < 0 {
		return "", false
	}
	layers, isStack := katexLayers(n, depth)
	if !isStack {
		return "", false
	}
	return arrangeLayers(katexStacks[kind], slices.DeleteFunc(layers, isBlank), shape.HasClass(n.Children[0], "vlist-t2")), true
}

func arrangeLayers(kind string, layers []string, descends bool) string {
	switch count := len(layers); {
	case kind == "mfrac" && count == 2:
		return fraction(layers[1], layers[0])
	case kind == "msupsub" && count == 2:
		return scripted("", layers[0], layers[1])
	case kind == "msupsub" && count == 1 && descends:
		return scripted("", layers[0], "")
	case kind == "msupsub" && count == 1:
		return scripted("", "", layers[0])
	case kind == "op-limits" && count == 3:
		return scripted(layers[1], layers[0], layers[2])
	case kind == "op-limits" && count == 2:
		return scripted(layers[1], layers[0], "")
	case kind == "accent" && count == 2:
		return scripted(layers[0], "", layers[1])
	case kind == "sqrt":
		return root(strings.Join(layers, ""))
	}
	return strings.Join(layers, " ")
}

func katexLayers(n *page.Node, depth int) (layers []string, found bool) {
	if len(n.Children) != 1 || !shape.HasClass(n.Children[0], "vlist-t") {
		return nil, false
	}
	stack := shape.Find(n, func(node *page.Node) bool { return shape.HasClass(node, "vlist") })
	if stack == nil {
		return nil, false
	}
	return linearParts(stack, depth), true
}

// katexMatrix turns a matrix that is drawn column by column into rows.
func katexMatrix(n *page.Node, depth int) (text string, isMatrix bool) {
	var rows [][]string
	for _, column := range n.Children {
		cells, isStack := katexLayers(column, depth)
		if !isStack {
			cells = []string{linear(column, depth+1)}
		}
		for i, cell := range cells {
			if i == len(rows) {
				rows = append(rows, nil)
			}
			if !isBlank(cell) {
				rows[i] = append(rows[i], strings.TrimSpace(cell))
			}
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(row, ", ")
	}
	return strings.Join(lines, "; "), true
}

// linearMathJax arranges the parts of one of MathJax's boxes.
func linearMathJax(box string, parts []string) string {
	parts = slices.DeleteFunc(parts, isBlank)
	switch count := len(parts); {
	case box == "script" && count == 2:
		return scripted("", parts[1], parts[0])
	case (box == "msubsup" || box == "munderover") && count == 2 && strings.HasPrefix(parts[1], "_{"):
		return strings.TrimSpace(parts[0]) + parts[1]
	case (box == "mover" || box == "munderover") && count == 2:
		return scripted(parts[1], "", parts[0])
	case box == "frac":
		box = "mfrac"
	case box == "itable":
		box = "mtable"
	}
	if text, isLayout := linearMathML(box, parts); isLayout {
		return text
	}
	return strings.Join(parts, "")
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
