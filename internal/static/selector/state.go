package selector

import (
	"strings"

	"golang.org/x/net/html"

	"picket/internal/static/css"
	"picket/internal/static/dom"
)

// Pseudo-classes that never match a page that nobody has touched.
const untouched = "active target fullscreen -webkit-full-screen modal popover-open autofill -webkit-autofill" +
	" user-valid user-invalid picture-in-picture -webkit-drag window-inactive horizontal vertical decrement increment"

// Pseudo-classes that are valid but not worked out. They match only these elements.
const (
	fieldStates = "valid invalid required optional in-range out-of-range placeholder-shown indeterminate default"
	fields      = "input select textarea button option form fieldset progress"
)

func (p *parser) state(name string) test {
	switch name {
	case "root", "scope":
		return isRoot
	case "empty":
		return isEmpty
	case "first-child":
		return func(_ *Matcher, e *dom.Element) bool { return e.Previous == nil }
	case "last-child":
		return func(_ *Matcher, e *dom.Element) bool { return e.Next == nil }
	case "only-child":
		return func(_ *Matcher, e *dom.Element) bool { return e.Previous == nil && e.Next == nil }
	case "first-of-type", "last-of-type":
		return nth(0, 1, true, name == "last-of-type")
	case "only-of-type":
		return func(_ *Matcher, e *dom.Element) bool { return e.Place(true, false)+e.Place(true, true) == 2 }
	case "link", "any-link", "-webkit-any-link":
		return func(_ *Matcher, e *dom.Element) bool { return (e.Tag == "a" || e.Tag == "area") && e.Has("href") }
	case "open":
		return func(_ *Matcher, e *dom.Element) bool { return css.Among("details dialog", e.Tag) && e.Has("open") }
	case "defined":
		return func(_ *Matcher, e *dom.Element) bool { return !e.IsHTML() || !strings.Contains(e.Tag, "-") }
	case "checked":
		return isChecked
	case "disabled":
		return library(":disabled")
	case "enabled":
		return library(":enabled:not(a, area, link)") // cascadia counts links, and browsers do not
	}
	return p.unsettledState(name)
}

func (p *parser) unsettledState(name string) test {
	switch {
	case css.Among(untouched, name):
		return never
	case css.Among("focus focus-visible focus-within", name):
		return func(m *Matcher, e *dom.Element) bool {
			return m.Autofocus && (name == "focus-within" || e.Has("autofocus")) && m.guess()
		}
	case name == "hover": // wherever the pointer rests, it is over these
		return func(m *Matcher, e *dom.Element) bool { return (e.Tag == "html" || e.Tag == "body") && m.guess() }
	case name == "visited": // a fresh browser has been only to this page
		return func(m *Matcher, e *dom.Element) bool {
			href, isLink := e.Lookup("href")
			href = strings.TrimPrefix(strings.TrimSuffix(strings.TrimSpace(href), "#"), "/")
			return isLink && (href == "" || strings.HasSuffix("/"+m.Address, "/"+href)) && m.guess()
		}
	case css.Among(fieldStates, name):
		return func(m *Matcher, e *dom.Element) bool { return css.Among(fields, e.Tag) && m.guess() }
	}
	p.unfamiliar = p.unfamiliar || !css.Among("read-only read-write", name)
	return unknown
}

// isChecked leaves to a browser which option is chosen, and which of several checked radio buttons.
func isChecked(m *Matcher, e *dom.Element) bool {
	if e.Tag == "option" || e.Superseded {
		return m.guess()
	}
	return e.Tag == "input" && e.Has("checked") && css.Among("checkbox radio", css.Lower(e.Attr("type")))
}

func unknown(m *Matcher, _ *dom.Element) bool { return m.guess() }

func never(*Matcher, *dom.Element) bool { return false }

func isRoot(_ *Matcher, e *dom.Element) bool { return e.Node.Parent.Type == html.DocumentNode }

func isAnchor(m *Matcher, e *dom.Element) bool { return e == m.anchor }

func isEmpty(_ *Matcher, e *dom.Element) bool { return !e.Released && e.First == nil && e.Text() == "" }
