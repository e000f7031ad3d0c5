package style

import (
	"net/url"

	"picket/internal/static/css"
)

// block is a list of declarations. It is parsed when it first matches an element.
type block struct {
	text  string
	base  *url.URL
	layer *layer
	order uint32 // unique within a document, and rising in source order

	parsed       bool
	declarations [2][]declaration // normal, then important
	custom       [2]map[string]*css.Declaration
	needsLayout  bool // it sets a property that is neither modelled nor inert
	hasContent   bool
}

type declaration struct {
	property    *property
	values      []css.Value
	substitutes bool
}

func (b *block) parse() {
	if b.parsed {
		return
	}
	b.parsed = true
	declarations := css.Declarations(b.text)
	for i, d := range declarations {
		importance := match{important: d.Important}.importance()
		switch p := registry().byName[d.Name]; {
		case p != nil:
			b.declarations[importance] = append(b.declarations[importance], declaration{p, d.Values, css.Contains(d.Values, isVariable)})
			b.hasContent = b.hasContent || d.Name == "content"
		case css.IsCustom(d.Name):
			if b.custom[importance] == nil {
				b.custom[importance] = map[string]*css.Declaration{}
			}
			b.custom[importance][d.Name] = &declarations[i]
		default:
			b.needsLayout = b.needsLayout || !isInert(d.Name)
		}
	}
}

func (b *block) hasImportant() bool { return b.declarations[1] != nil || b.custom[1] != nil }

// layer is a cascade layer. The root of the tree holds the rules in no layer.
type layer struct {
	rank   int
	byName map[string]*layer
	inner  []*layer
}

// open returns the named layer inside l, declaring it if it is new. No name makes a new one.
func (l *layer) open(name []css.Value) *layer {
	if len(name) == 0 {
		l.inner = append(l.inner, &layer{})
		return l.inner[len(l.inner)-1]
	}
	for _, part := range name[:min(len(name), maxRuleDepth)] {
		if part.Kind != css.Ident {
			continue
		}
		if l.byName == nil {
			l.byName = map[string]*layer{}
		}
		if l.byName[part.Text] == nil {
			l.byName[part.Text] = l.open(nil)
		}
		l = l.byName[part.Text]
	}
	return l
}

// number ranks l's inner layers below l itself, and returns the next free rank.
func (l *layer) number(next int) int {
	for _, inner := range l.inner {
		next = inner.number(next)
	}
	l.rank = next
	return next + 1
}
