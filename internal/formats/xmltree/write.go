package xmltree

import (
	"slices"
	"strings"
)

// Only what must be escaped is, so that quarantine sees the words.
var (
	textEscaper      = strings.NewReplacer("&", "&amp;", "<", "&lt;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")
)

// WriteIndented puts each element on a line, except those that stand among words. It stops soon after out is past a size.
func (e *Element) WriteIndented(out *strings.Builder, depth, maxSize int) {
	indent := strings.Repeat("  ", max(0, depth))
	if len(e.Children) == 0 || slices.ContainsFunc(e.Children, func(child *Element) bool { return strings.TrimSpace(child.Text) != "" }) {
		out.WriteString(indent)
		e.write(out, false)
		out.WriteString("\n")
		return
	}
	if e.Name != "" {
		out.WriteString(indent + e.startTag(e.Name) + ">\n")
	}
	for _, child := range e.Children {
		if child.Name != "" && out.Len() <= maxSize {
			child.WriteIndented(out, depth+1, maxSize)
		}
	}
	if e.Name != "" {
		out.WriteString(indent + "</" + e.Name + ">\n")
	}
}

// InnerHTML writes the XHTML inside e so that an HTML parser builds the same tree.
func (e *Element) InnerHTML() string {
	var out strings.Builder
	for _, child := range e.Nodes() {
		child.write(&out, true)
	}
	return out.String()
}

func (e *Element) startTag(name string) string {
	var tag strings.Builder
	tag.WriteString("<" + name)
	for _, attr := range e.Attrs {
		tag.WriteString(" " + attr.Name + `="` + attributeEscaper.Replace(attr.Value) + `"`)
	}
	return tag.String()
}

var voidElements = strings.Fields("area base br col embed hr img input link meta source track wbr")

func (e *Element) write(out *strings.Builder, asHTML bool) {
	name := e.Name
	if asHTML {
		name = name[strings.IndexByte(name, ':')+1:]
	}
	switch {
	case name == "":
		out.WriteString(textEscaper.Replace(e.Text))
	case asHTML && name == "style":
		out.WriteString(e.startTag(name) + ">" + strings.ReplaceAll(e.OwnText(), "</", `<\/`) + "</style>")
		return
	case asHTML && slices.Contains(voidElements, name), !asHTML && len(e.Children) == 0:
		out.WriteString(e.startTag(name) + "/>")
		return
	default:
		out.WriteString(e.startTag(name) + ">")
	}
	for _, child := range e.Children {
		child.write(out, asHTML)
	}
	if name != "" {
		out.WriteString("</" + name + ">")
	}
}
