package blocks

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"picket/extract/internal/shape"
	"picket/internal/page"
	"picket/quarantine"
)

func isControl(n *page.Node) bool { return n.Control != nil }

func holdsControl(n *page.Node) bool { return shape.Find(n, isControl) != nil }

func (b *builder) addControl(n *page.Node, s scope) {
	href := n.Attr("href")
	if !leadsElsewhere(href, b.options.URL) {
		href = ""
	}
	text := controlText(n, href)
	if s.joiner != noGap { // it may be in a table's cell
		text = strings.ReplaceAll(text, "|", `\u007c`)
	}
	b.addOwn(text)
}

// leadsElsewhere reports whether a link leaves the page's site. Only then is
// its address worth its length, since a ref is enough to follow it.
func leadsElsewhere(href, here string) bool {
	target, err := url.Parse(href)
	if err != nil || !target.IsAbs() || !isHarmless(href, "http", "https", "mailto", "tel") {
		return false
	}
	own, err := url.Parse(here)
	return err != nil || own.Host != target.Host
}

// controlText writes a control as [e4 textbox "Name" value="Ada"], followed by
// a marker for anything in it that was withheld.
func controlText(n *page.Node, href string) string {
	var name, parts, withheld string
	for _, part := range n.Children {
		switch label, text := part.Attr(page.PartAttr), part.SeenText(); {
		case label == "" || text == "":
		case label == page.NamePart:
			name = " " + quoted(text)
		default:
			parts += " " + label + "=" + quoted(text)
		}
	}
	if href != "" {
		parts += " href=" + quoted(href)
	}
	for node := range n.All() {
		if node.Kind == page.Withheld {
			withheld += " " + quarantine.Marker(node.Text)
		}
	}
	states := strings.Join(append([]string{""}, n.Control.States...), " ")
	return "[e" + strconv.Itoa(n.Control.Ref) + " " + n.Control.Role + name + parts + states + "]" + withheld
}

// quoted spells text as a JSON string that Markdown and terminals do not act on.
func quoted(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for i, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case r == '\u2028' || r == '\u2029' || unicode.IsControl(r):
			out.WriteByte(' ')
		case r == '(' && strings.HasSuffix(text[:i], "]"): // a link or an image
			out.WriteString(`\u0028`)
		case r == '<' && opensTag(text[i+1:]):
			out.WriteString(`\u003c`)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

func opensTag(rest string) bool {
	return rest != "" && (rest[0] == '/' || rest[0] == '!' || rest[0] == '?' || unicode.IsLetter(rune(rest[0])))
}
