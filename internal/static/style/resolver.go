package style

import (
	_ "embed"
	"encoding/binary"
	"net/url"
	"slices"
	"strings"
	"sync"

	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/selector"
)

// The budget of work for one document, in steps of about one comparison.
const (
	baseBudget    = 10_000_000
	budgetPerNode = 400
	stepsPerStyle = 100
)

// Options says where a document is.
type Options struct {
	Window css.Window
	Base   *url.URL
	// Fetch loads a linked or imported sheet, and may be called from several
	// goroutines at once. When it is nil, none is loaded.
	Fetch func(url string) (string, error)
	// DistrustsFont, if set, reports whether text in a linked font is to be undecided.
	DistrustsFont func(url string) bool
}

// Resolver computes the styles of one document's elements.
type Resolver struct {
	MissingSheets int  // linked or imported, and not loaded
	LinksFonts    bool // a browser would download fonts, which are not checked
	Irregular     bool // the sheets use a feature that only a browser can confirm
	UsesHas       bool // a selector can look inside an element that has been resolved already

	doc          *dom.Document
	base         *url.URL
	units        css.Units
	matcher      selector.Matcher
	policyAllows css.Truth
	scheme       string // from a meta element
	bodyColor    string
	linkColor    string // a declaration, from the body's link attribute

	fetch         func(url string) (string, error)
	distrustsFont func(url string) bool
	fetched       map[string]fetchedSheet
	indexes       map[*dom.Tree]*index
	fonts         map[string]bool // whether each family that the page defines is doubtful
	keyframes     map[string][]keyframes
	registrations map[string]registration
	fromText      map[string]*block // style attributes and presentational hints
	shared        map[string]*Computed
	blocks        uint32
	styles        uint32

	// These are reused from one element to the next.
	matches          [partOfOwn][]match
	sorted           []match
	key              []byte
	saved, discarded Computed
}

// Styles are those of an element and of its pseudo-elements, which are nil when absent.
type Styles struct {
	Own, Before, After, Placeholder *Computed
}

//go:embed browser.css
var browserSheet string

var unlayered layer

// firstAuthorBlock keeps the numbers of a page's blocks apart from those of the browser's sheet.
const firstAuthorBlock = 1 << 12

var browserRules = sync.OnceValue(func() *index {
	x := newIndex()
	r := &Resolver{matcher: selector.Matcher{Budget: baseBudget}}
	sheet{Resolver: r, index: x, base: &url.URL{}, layer: &unlayered, truth: css.Yes}.read(browserSheet)
	for _, table := range []buckets{x.byTag, x.byAttribute, {"": &x.universal}} {
		for _, b := range table {
			for _, shared := range b.rules {
				shared.block.parse() // now, since documents share it across goroutines
			}
		}
	}
	return x
})

// NewResolver reads the style sheets of a document.
func NewResolver(doc *dom.Document, options Options) *Resolver {
	r := &Resolver{
		doc: doc, base: options.Base, fetch: options.Fetch, distrustsFont: options.DistrustsFont, blocks: firstAuthorBlock, policyAllows: css.Yes,
		units:   css.Units{Rem: css.DefaultFontSize, Window: options.Window},
		matcher: selector.Matcher{Budget: baseBudget + budgetPerNode*doc.NodeCount, Address: options.Base.String(), Autofocus: doc.Autofocus},
		fetched: map[string]fetchedSheet{}, indexes: map[*dom.Tree]*index{}, fonts: map[string]bool{},
		keyframes: map[string][]keyframes{}, registrations: map[string]registration{},
		fromText: map[string]*block{}, shared: map[string]*Computed{},
	}
	for _, e := range doc.Metadata {
		if e.Tag == "meta" {
			r.readMeta(e)
		}
	}
	if doc.AnimatesClass {
		r.matcher.Budget = -1 // no selector can be trusted
	}
	r.load(&doc.Tree)
	for _, shadow := range doc.Shadows {
		r.load(shadow)
	}
	return r
}

func (r *Resolver) readMeta(e *dom.Element) {
	content := css.Lower(e.Attr("content"))
	switch css.Lower(e.Attr("http-equiv")) {
	case "content-security-policy":
		if forbidsInlineStyle(content) {
			r.policyAllows = css.Maybe
		}
	case "default-style":
		r.policyAllows = css.Maybe
	}
	if css.Lower(e.Attr("name")) == "color-scheme" && r.scheme == "" && !strings.ContainsAny(content, ";!") {
		r.scheme = content
	}
}

func forbidsInlineStyle(policy string) bool {
	var defaults, styles []string
	for directive := range strings.SplitSeq(policy, ";") {
		if name, _, _ := strings.Cut(strings.TrimSpace(directive), "-src"); name == "style" {
			styles = append(styles, directive)
		} else if name == "default" {
			defaults = append(defaults, directive)
		}
	}
	if styles == nil {
		styles = defaults
	}
	return slices.ContainsFunc(styles, func(sources string) bool {
		return !strings.Contains(sources, "'unsafe-inline'") || strings.Contains(sources, "'nonce-") || strings.Contains(sources, "'sha")
	})
}

// Exhausted reports whether the sheets took more work than is allowed. The
// styles computed from then on are incomplete.
func (r *Resolver) Exhausted() bool { return r.matcher.Budget < 0 }

// Initial returns the style that a root element inherits from.
func Initial() *Computed { return registry().initial }

// Resolve computes the styles of e, whose parent in the flat tree has the given style.
func (r *Resolver) Resolve(e *dom.Element, parent *Computed) Styles {
	r.collectBrowserRules(e)
	r.collect(r.indexes[e.Tree], e, authorOrigin)
	if len(r.doc.Shadows) > 0 {
		r.collectAcrossTrees(e)
	}
	if hints := r.hints(e); hints != "" {
		r.matches[own] = append(r.matches[own], match{block: r.blockOf(hints), origin: attributeOrigin})
	}
	if inline := e.Attr("style"); inline != "" {
		r.matches[own] = append(r.matches[own], match{block: r.blockOf(inline), origin: inlineOrigin, maybe: r.policyAllows != css.Yes})
	}
	styles := Styles{Own: r.share(r.matches[own], parent)}
	r.remember(e, styles.Own)
	styles.Before, styles.After = r.generated(before, styles.Own), r.generated(after, styles.Own)
	if e.Tag == "input" || e.Tag == "textarea" {
		styles.Placeholder = r.share(r.matches[placeholder], styles.Own)
	}
	return styles
}

// Default computes the style that the browser's own sheet gives e. It is enough
// for what is not rendered, and costs less.
func (r *Resolver) Default(e *dom.Element) *Computed {
	r.collectBrowserRules(e)
	return r.share(r.matches[own], Initial())
}

func (r *Resolver) collectBrowserRules(e *dom.Element) {
	for i := range r.matches {
		r.matches[i] = r.matches[i][:0]
	}
	r.collect(browserRules(), e, browserOrigin)
}

func (r *Resolver) collectAcrossTrees(e *dom.Element) {
	if e.Shadow != nil {
		r.try(r.indexes[e.Shadow].reaching[selector.Host], e, innerTreeOrigin)
	}
	for slot := e.Slot; slot != nil; slot = slot.Slot {
		found := len(r.matches[own])
		r.try(r.indexes[slot.Tree].reaching[selector.Slotted], e, innerTreeOrigin)
		for i := found; slot != e.Slot && i < len(r.matches[own]); i++ {
			r.matches[own][i].maybe = true // the order of several inner trees is not worked out
		}
	}
	for tree := e.Tree; tree.Host != nil && e.Has("part"); tree = tree.Host.Tree {
		r.try(r.indexes[tree].reaching[selector.Part], e, outerTreeOrigin)
		r.try(r.indexes[tree.Host.Tree].reaching[selector.Part], e, outerTreeOrigin)
	}
}

// remember keeps what later elements need to know of the root and the body.
func (r *Resolver) remember(e *dom.Element, style *Computed) {
	switch {
	case e == r.doc.First:
		r.units.Rem = style.FontSize
	case e.Tag == "body" && e.Parent == r.doc.First:
		r.bodyColor, r.linkColor = colorText(style.Color), legacyColor("color", e.Attr("link"))
	}
}

func (r *Resolver) generated(which slot, parent *Computed) *Computed {
	hasContent := slices.ContainsFunc(r.matches[which], func(m match) bool {
		m.block.parse()
		return m.block.hasContent
	})
	if !hasContent {
		return nil
	}
	if style := r.share(r.matches[which], parent); style.Content != nil && style.Display.Flow != None {
		return style
	}
	return nil
}

func (r *Resolver) blockOf(text string) *block {
	if r.fromText[text] == nil {
		r.fromText[text] = r.newBlock(text, r.base, &unlayered)
	}
	return r.fromText[text]
}

// share returns the style that these matches give under this parent, computing it only once.
func (r *Resolver) share(matches []match, parent *Computed) *Computed {
	key := binary.LittleEndian.AppendUint32(r.key[:0], parent.id)
	for _, m := range matches {
		key = binary.LittleEndian.AppendUint64(key, uint64(m.block.order)<<32|uint64(uint32(m.specificity)))
		key = append(key, byte(m.origin)<<2|byte(css.TruthOf(m.maybe)))
	}
	r.key = key
	style := r.shared[string(key)]
	if style == nil {
		if r.matcher.Budget -= stepsPerStyle; r.Exhausted() {
			return Initial()
		}
		style = r.compute(matches, parent)
		r.shared[string(key)] = style
	}
	return style
}
