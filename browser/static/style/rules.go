package style

import (
	"net/url"

	"picket/browser/static/css"
	"picket/browser/static/dom"
	"picket/browser/static/selector"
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

type rule struct {
	selector *selector.Selector
	block    *block
	maybe    bool // it is inside a condition that could not be decided
}

// index holds the rules of one tree, by the rarest thing that their subject must have.
type index struct {
	byID, byClass, byAttribute, byTag map[string][]rule

	universal []rule
	reaching  [selector.Part + 1][]rule // those that select in another tree
	layers    layer
}

func newIndex() *index {
	return &index{byID: map[string][]rule{}, byClass: map[string][]rule{}, byAttribute: map[string][]rule{}, byTag: map[string][]rule{}}
}

func (x *index) add(r rule) {
	switch id, class, attribute, tag := r.selector.Key(); {
	case r.selector.Pseudo != "" && pseudoSlots[r.selector.Pseudo] == ignored:
	case r.selector.Reach != selector.Within:
		x.reaching[r.selector.Reach] = append(x.reaching[r.selector.Reach], r)
	case id != "":
		x.byID[id] = append(x.byID[id], r)
	case class != "":
		x.byClass[class] = append(x.byClass[class], r)
	case tag != "":
		x.byTag[tag] = append(x.byTag[tag], r)
	case attribute != "":
		x.byAttribute[attribute] = append(x.byAttribute[attribute], r)
	default:
		x.universal = append(x.universal, r)
	}
}

// collect adds the rules of x that match e.
func (r *Resolver) collect(x *index, e *dom.Element, from origin) {
	if x == nil {
		return
	}
	r.try(x.universal, e, from)
	r.try(x.byTag[e.Tag], e, from)
	if e.ID != "" {
		r.try(x.byID[e.ID], e, from)
	}
	for _, class := range e.Classes {
		r.try(x.byClass[class], e, from)
	}
	for i := range e.Node.Attr {
		r.try(x.byAttribute[css.Lower(e.Node.Attr[i].Key)], e, from)
	}
}

func (r *Resolver) try(rules []rule, e *dom.Element, from origin) {
	for i := range rules {
		if r.Exhausted() {
			return
		}
		candidate := &rules[i]
		truth := r.matcher.Match(candidate.selector, e)
		if truth == css.No {
			continue
		}
		m := match{block: candidate.block, specificity: candidate.selector.Specificity, origin: from, maybe: candidate.maybe || truth == css.Maybe}
		to := own
		if pseudo := candidate.selector.Pseudo; pseudo != "" {
			to = pseudoSlots[pseudo]
		}
		if to == partOfOwn {
			to, m.maybe, m.origin = own, true, outerTreeOrigin
		}
		r.matches[to] = append(r.matches[to], m)
	}
}

// slot is what a matching rule styles.
type slot uint8

const (
	ignored slot = iota
	own
	before
	after
	placeholder
	partOfOwn // some of the element's own text; which, only layout knows
)

var pseudoSlots = map[string]slot{
	"before": before, "after": after, "placeholder": placeholder, "-webkit-input-placeholder": placeholder,
	"first-line": partOfOwn, "first-letter": partOfOwn, "details-content": partOfOwn,
}
