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
		e.write(out, false, nil)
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
		child.write(&out, true, nil)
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

var (
	endsParagraph = strings.Fields("address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form " +
		"h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre search section summary table ul xmp")
	tableFrames = strings.Fields("table thead tbody tfoot tr")
	tableParts  = strings.Fields("thead tbody tfoot tr td th caption colgroup")
	// kinds are the elements that end another of their kind.
	kinds = map[string]string{"a": "a", "button": "button", "nobr": "nobr", "li": "li", "dd": "dd", "dt": "dd", "h1": "h", "h2": "h", "h3": "h", "h4": "h", "h5": "h", "h6": "h"}
)

// wrapperFor returns the element that keeps a child inside its open ancestors, where an HTML
// parser would move it out of them, and so out of their hiding. An applet only ends their reach.
func wrapperFor(name, text string, open []string) string {
	inFrame := len(open) > 0 && slices.Contains(tableFrames, open[len(open)-1])
	switch isPart := slices.Contains(tableParts, name); {
	case isPart && !inFrame:
		return "table"
	case inFrame && !isPart && name != "col" && name+strings.TrimSpace(text) != "":
		return "td"
	case kinds[name] == "" && !slices.Contains(endsParagraph, name):
		return ""
	}
	for _, outer := range slices.Backward(open) {
		switch {
		case outer == "applet" || outer == "td" || outer == "th", name == "li" && (outer == "ul" || outer == "ol"), kinds[name] == "dd" && outer == "dl":
			return ""
		case outer == "p" && slices.Contains(endsParagraph, name), kinds[name] != "" && kinds[name] == kinds[outer]:
			return "applet"
		}
	}
	return ""
}

func (e *Element) write(out *strings.Builder, asHTML bool, open []string) {
	name := e.Name
	if asHTML {
		name = name[strings.IndexByte(name, ':')+1:]
		if wrapper := wrapperFor(name, e.Text, open); wrapper != "" {
			(&Element{Name: wrapper, Children: []*Element{e}}).write(out, true, open)
			return
		}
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
	open = append(open, name)
	for _, child := range e.Children {
		child.write(out, asHTML, open)
	}
	if name != "" {
		out.WriteString("</" + name + ">")
	}
}
