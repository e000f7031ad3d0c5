package style

import (
	"slices"

	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/selector"
)

type rule struct {
	selector *selector.Selector
	block    *block
	maybe    bool // it is inside a condition that could not be decided
}

// index holds the rules of one tree, by the rarest thing that their subject must have.
type index struct {
	byID, byClass, byAttribute, byTag buckets

	universal bucket
	reaching  [selector.Part + 1][]rule // those that select in another tree
	layers    layer
}

func newIndex() *index {
	return &index{byID: buckets{}, byClass: buckets{}, byAttribute: buckets{}, byTag: buckets{}}
}

func (x *index) add(r rule) {
	if r.selector.Reach == selector.Within && r.selector.MayBeHost() {
		x.reaching[selector.Host] = append(x.reaching[selector.Host], rule{r.selector, r.block, true})
	}
	switch id, class, attribute, tag := r.selector.Key(); {
	case r.selector.Pseudo != "" && pseudoSlots[r.selector.Pseudo] == ignored:
	case r.selector.Reach != selector.Within:
		x.reaching[r.selector.Reach] = append(x.reaching[r.selector.Reach], r)
	case id != "":
		x.byID.add(id, r)
	case class != "":
		x.byClass.add(class, r)
	case tag != "":
		x.byTag.add(tag, r)
	case attribute != "":
		x.byAttribute.add(attribute, r)
	default:
		x.universal.add(r)
	}
}

type buckets map[string]*bucket

func (all buckets) add(key string, r rule) {
	if all[key] == nil {
		all[key] = &bucket{}
	}
	all[key].add(r)
}

// bucket holds the rules for one kind of subject. Page builders write one for each
// element, such as ".box-17 > p", so in a crowd they are filed by an ancestor's name.
type bucket struct {
	rules      []rule
	byAncestor map[string][]rule
}

func (b *bucket) add(r rule) {
	const crowd = 128
	if len(b.rules) >= crowd {
		if names := r.selector.AncestorNames(); len(names) > 0 {
			if b.byAncestor == nil {
				b.byAncestor = map[string][]rule{}
			}
			rarest := slices.MinFunc(names, func(x, y string) int { return len(b.byAncestor[x]) - len(b.byAncestor[y]) })
			b.byAncestor[rarest] = append(b.byAncestor[rarest], r)
			return
		}
	}
	b.rules = append(b.rules, r)
}

// collect adds the rules of x that match e.
func (r *Resolver) collect(x *index, e *dom.Element, from origin) {
	if x == nil {
		return
	}
	r.search(&x.universal, e, from)
	r.search(x.byTag[e.Tag], e, from)
	if e.ID != "" {
		r.search(x.byID[e.ID], e, from)
	}
	for _, class := range e.Classes {
		r.search(x.byClass[class], e, from)
	}
	for i := range e.Node.Attr {
		r.search(x.byAttribute[css.Lower(e.Node.Attr[i].Key)], e, from)
	}
}

func (r *Resolver) search(b *bucket, e *dom.Element, from origin) {
	if b == nil {
		return
	}
	if r.try(b.rules, e, from); b.byAncestor == nil {
		return
	}
	var names []string
	add := func(name string) {
		if r.matcher.Budget--; b.byAncestor[name] != nil {
			names = append(names, name)
		}
	}
	for ancestor := e.Parent; ancestor != nil && !r.Exhausted(); ancestor = ancestor.Parent {
		add(ancestor.ID)
		for _, class := range ancestor.Classes {
			add(class)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		r.try(b.byAncestor[name], e, from)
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
