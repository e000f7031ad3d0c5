package selector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"picket/internal/static/css"
	"picket/internal/static/dom"
)

// caselessAttributes are those whose values HTML matches in any case.
const caselessAttributes = "accept accept-charset align alink axis bgcolor charset checked clear codetype color compact" +
	" declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link media method" +
	" multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling selected shape target text type" +
	" valign valuetype vlink"

// attribute reads what is between the brackets of an attribute selector.
func (p *parser) attribute(args []css.Value, c *compound) bool {
	if len(css.Split(args, "|")) > 1 {
		p.unfamiliar = true
		c.tests = append(c.tests, unknown)
		return true
	}
	if len(args) == 0 || args[0].Kind != css.Ident {
		return false
	}
	name := args[0].Keyword()
	c.attribute = name
	if len(args) == 1 {
		c.tests = append(c.tests, inAnyCase(name, func(_ *Matcher, e *dom.Element) bool { return e.Has(name) }))
		return true
	}
	caseless := css.Among(caselessAttributes, name)
	if len(args) == 4 && args[3].Keyword() == "i" {
		caseless, args = true, args[:3]
	} else if len(args) == 4 && args[3].Keyword() == "s" {
		p.unfamiliar, args = true, args[:3]
	}
	if len(args) != 3 || args[1].Kind != css.Delim || !strings.HasSuffix(args[1].Text, "=") {
		return false
	}
	c.tests = append(c.tests, inAnyCase(name, comparison(name, args[1].Text, args[2].Text, caseless)))
	return args[2].Kind == css.Ident || args[2].Kind == css.String
}

// inAnyCase leaves to a browser the SVG attributes that have capitals, such as viewBox.
func inAnyCase(name string, t test) test {
	return func(m *Matcher, e *dom.Element) bool {
		capitalised := func(attr html.Attribute) bool { return attr.Key != name && css.Lower(attr.Key) == name }
		return t(m, e) || !e.IsHTML() && slices.ContainsFunc(e.Node.Attr, capitalised) && m.guess()
	}
}

func comparison(name, operator, value string, caseless bool) test {
	if operator != "=" && operator != "|=" {
		// Cascadia differs from browsers on operands that are empty or blank.
		if value == "" {
			return never
		}
		if strings.TrimSpace(value) == "" {
			return unknown
		}
	}
	flag := ""
	if caseless {
		flag = "i"
	}
	return library(fmt.Sprintf(`[%s%s"%s"%s]`, escape(name), operator, escape(value), flag))
}

func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if 'a' <= r && r <= 'z' {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, `\%x `, r)
		}
	}
	return escaped.String()
}

// library has cascadia match a simple selector.
func library(source string) test {
	compiled, err := cascadia.Parse(source)
	if err != nil {
		return unknown
	}
	return func(_ *Matcher, e *dom.Element) bool { return compiled.Match(e.Node) }
}
