package style

import (
	"fmt"
	"strconv"
	"strings"

	"picket/internal/page"
	"picket/internal/static/css"
	"picket/internal/static/dom"
)

// hints writes the presentational attributes of e as declarations.
func (r *Resolver) hints(e *dom.Element) string {
	hints := ""
	switch {
	case e == r.doc.First && r.scheme != "":
		hints = "color-scheme:" + r.scheme + ";"
	case e.Tag == "table" && r.doc.Quirks:
		hints = "color:" + r.bodyColor + ";font-size:medium;line-height:normal;white-space:normal;font-weight:400;font-style:normal;"
	case e.Tag == "a" && r.linkColor != "" && e.Has("href"):
		hints = r.linkColor
	case e.Tag == "td" || e.Tag == "th":
		hints = cellPadding(e)
	case e.Node.Namespace == "math" && e.Parent != nil:
		hints = "font-size:math;" + scriptHint(e)
	}
	for i := range e.Node.Attr {
		name, value := e.Node.Attr[i].Key, e.Node.Attr[i].Val
		switch e.Node.Namespace {
		case "":
			hints += htmlHint(e, name, value)
		case "svg":
			hints += svgHint(name, value)
		default:
			hints += mathHint(name, value)
		}
	}
	return hints
}

func htmlHint(e *dom.Element, name, value string) string {
	const painted = "body table thead tbody tfoot tr td th marquee"
	switch name {
	case "hidden":
		if css.Lower(value) == "until-found" {
			return "content-visibility:hidden;"
		}
		return "display:none;"
	case "bgcolor":
		if css.Among(painted, e.Tag) {
			return legacyColor("background-color", value)
		}
	case "background":
		if css.Among(painted, e.Tag) {
			return "background-image:url(" + strconv.Quote(CleanAddress(value)) + ");"
		}
	case "color", "text":
		if e.Tag == "hr" && name == "color" {
			return legacyColor("background-color", value)
		}
		if e.Tag == "font" && name == "color" || e.Tag == "body" && name == "text" {
			return legacyColor("color", value)
		}
	case "face", "size":
		if e.Tag == "hr" && name == "size" {
			return dimension("height", value)
		}
		return fontHint(e, name, value)
	case "width", "height":
		if css.Among("img table tr td th iframe video canvas embed object hr marquee", e.Tag) {
			return dimension(name, value)
		}
	case "hspace", "vspace", "cellspacing", "border":
		return spacingHint(e, name, value)
	case "dir":
		return oneOf("direction", value, "ltr rtl")
	case "align":
		if css.Among("img table iframe", e.Tag) {
			return oneOf("float", value, "left right")
		}
		return blockAlignment(css.Lower(value))
	case "nowrap":
		if css.Among("td th", e.Tag) {
			return "white-space:nowrap;"
		}
	}
	return ""
}

func blockAlignment(side string) string {
	if side == "center" || side == "right" {
		return "justify-items:legacy " + side + ";"
	}
	return ""
}

func spacingHint(e *dom.Element, name, value string) string {
	switch {
	case name == "cellspacing" && e.Tag == "table":
		return dimension("border-spacing", value)
	case !css.Among("img iframe embed object marquee table", e.Tag) || e.Tag == "table" && name != "border":
	case name == "hspace":
		return dimension("margin-inline", value)
	case name == "vspace":
		return dimension("margin-block", value)
	case name == "border" && strings.Trim(value, "0") != "":
		return "border-style:solid;" + dimension("border-width", value)
	}
	return ""
}

// cellPadding returns what a cell takes from its table.
func cellPadding(cell *dom.Element) string {
	table := cell.Parent
	for table != nil && css.Among("tr tbody thead tfoot", table.Tag) {
		table = table.Parent
	}
	if table == nil || table.Tag != "table" {
		return ""
	}
	return dimension("padding", table.Attr("cellpadding"))
}

func oneOf(property, value, allowed string) string {
	if value = css.Lower(value); css.Among(allowed, value) {
		return property + ":" + value + ";"
	}
	return ""
}

func fontHint(e *dom.Element, name, value string) string {
	if e.Tag != "font" {
		return ""
	}
	if name == "face" {
		return declare("font-family", value)
	}
	value = strings.TrimSpace(value)
	size, err := strconv.Atoi(value)
	if err != nil {
		return ""
	}
	if value[0] == '+' || value[0] == '-' {
		size += 3
	}
	sizes := [...]string{"x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"}
	return "font-size:" + sizes[max(1, min(size, len(sizes)))-1] + ";"
}

// dimension reads a width or height as HTML does: leading digits, as pixels or a percentage.
func dimension(property, value string) string {
	value = strings.TrimSpace(value)
	rest := strings.TrimLeft(value, "0123456789.")
	number := value[:len(value)-len(rest)]
	switch {
	case number == "":
		return ""
	case strings.HasPrefix(rest, "%"):
		return property + ":" + number + "%;"
	}
	return property + ":" + number + "px;"
}

// declare writes a declaration, unless the value could end it and start another.
func declare(property, value string) string {
	for _, v := range css.Parse(value + " ;") {
		if v.IsDelim("!") || v.IsDelim(";") && strings.Contains(value, ";") {
			return ""
		}
		if v.IsDelim(";") {
			return property + ":" + value + ";"
		}
	}
	return property + ":unreadable();" // a bracket, string or comment is left open
}

func svgHint(name, value string) string {
	switch name {
	case "width", "height":
		if _, err := strconv.ParseFloat(value, 64); err == nil {
			value += "px"
		}
		fallthrough
	case "opacity", "display", "visibility", "clip-path", "mask", "filter":
		return declare(name, value)
	}
	return ""
}

// scriptHint gives the scripts, indexes and fractions of a formula their depth.
func scriptHint(e *dom.Element) string {
	switch outer := e.Parent; {
	case outer.Tag == "mfrac" && !isDisplayed(outer.Parent):
		return "math-depth:add(1);"
	case outer.First == e:
	case css.Among("msub msup msubsup mmultiscripts munder mover munderover", outer.Tag):
		return "math-depth:add(1);"
	case outer.Tag == "mroot":
		return "math-depth:add(2);"
	}
	return ""
}

// isDisplayed reports whether e is the main line of a formula that stands alone, where fractions keep their size.
func isDisplayed(e *dom.Element) bool {
	for e != nil && css.Among("mrow semantics", e.Tag) {
		e = e.Parent
	}
	return e != nil && e.Tag == "math" && e.Attr("display") == "block"
}

func mathHint(name, value string) string {
	switch name {
	case "mathcolor":
		return declare("color", value)
	case "mathbackground":
		return declare("background-color", value)
	case "mathsize":
		return declare("font-size", value)
	case "lspace":
		return declare("margin-left", value)
	case "rspace":
		return declare("margin-right", value)
	case "width", "height":
		return declare(name, value)
	case "scriptlevel":
		if strings.HasPrefix(value, "+") {
			value = "add(" + value + ")"
		}
		return declare("math-depth", value)
	}
	return ""
}

// legacyColor reads a colour attribute. HTML makes a colour of any text, such as "chucknorris".
func legacyColor(property, value string) string {
	value = css.Lower(strings.TrimFunc(value, dom.IsSpace))
	if value == "" || value == "transparent" {
		return ""
	}
	if color, named := css.NamedColor(value); named {
		return property + ":" + colorText(color) + ";"
	}
	digits := strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdef", r) {
			return r
		}
		return '0'
	}, strings.TrimPrefix(value, "#"))
	switch {
	case len(digits) == 3 && value == "#"+digits:
		return property + ":" + value + ";"
	case len(digits) != len(strings.TrimPrefix(value, "#")) || len(digits) > 24:
		return property + ":unreadable();"
	}
	width := max(1, (len(digits)+2)/3)
	digits += strings.Repeat("0", 3*width-len(digits))
	parts := [3]string{digits[:width], digits[width : 2*width], digits[2*width:]}
	for len(parts[0]) > 2 && parts[0][0] == '0' && parts[1][0] == '0' && parts[2][0] == '0' {
		parts = [3]string{parts[0][1:], parts[1][1:], parts[2][1:]}
	}
	return fmt.Sprintf("%s:#%02.2s%02.2s%02.2s;", property, parts[0], parts[1], parts[2])
}

func colorText(c page.Color) string {
	return fmt.Sprintf("rgb(%.2f %.2f %.2f / %.4f)", 255*c.R, 255*c.G, 255*c.B, c.A)
}
