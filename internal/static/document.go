package static

import (
	"context"
	"net/url"
	"strings"

	"picket/internal/page"
	"picket/internal/slab"
	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/layout"
	"picket/internal/static/style"
)

// reading is the state of one call to Read, shared by the page and its frames.
type reading struct {
	ctx            context.Context
	options        Options
	doc            page.Document
	err            error
	nodesLeft      int
	elements       int
	generatedBytes int

	scriptsOff     bool
	scripted       bool
	noscriptBytes  int // of the words in noscript elements
	noscriptStyles bool

	needsBrowser    bool
	exhausted       bool
	linksFonts      bool
	missingSheets   int
	missingFrames   int
	seen, undecided int // characters

	unmarked []*page.Node // figures that say nothing, whether or not they are drawn

	nodes     slab.Of[page.Node]
	nodeLists slab.Of[*page.Node]
	attrs     slab.Of[page.Attr]
	boxes     slab.Of[layout.Box]
	boxLists  slab.Of[*layout.Box]

	// The children found so far of every element that is being built.
	openNodes []*page.Node
	openBoxes []*layout.Box
}

// builder makes the nodes and boxes of one document.
type builder struct {
	*reading
	dom    *dom.Document
	styles *style.Resolver
	base   *url.URL
	depth  int // of frames

	slots        map[*dom.Element][]dom.Child // what is assigned to each slot
	openDetails  map[string]bool
	pictureSizes map[*style.Computed][2]float64
	unrendered   layout.Box // stands in for the box of an element that has none
}

// document reads a page or a frame. The box is nil if nothing is rendered.
func (r *reading) document(html string, base *url.URL, window css.Window, depth int) (*page.Node, *layout.Box, error) {
	parsed, err := dom.Parse(r.ctx, html, r.nodesLeft, r.scriptsOff)
	if err != nil {
		return nil, nil, err
	}
	r.nodesLeft -= parsed.NodeCount
	b := &builder{
		reading: r, dom: parsed, base: base, depth: depth,
		slots: map[*dom.Element][]dom.Child{}, openDetails: map[string]bool{}, pictureSizes: map[*style.Computed][2]float64{},
	}
	b.readMetadata()
	options := style.Options{Window: window, Base: b.base}
	options.DistrustsFont = r.options.DistrustsFont
	if fetch := r.options.FetchSheet; fetch != nil {
		options.Fetch = func(url string) (string, error) { return fetch(r.ctx, url) }
	}
	b.styles = style.NewResolver(parsed, options)

	nodes, boxes := len(r.openNodes), len(r.openBoxes)
	for child := range parsed.Children() {
		b.child(child, place{style: style.Initial(), box: &b.unrendered, sight: page.Seen})
	}
	root, rootBoxes := r.takeNodes(nodes), r.takeBoxes(boxes)
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	if r.err != nil {
		return nil, nil, r.err
	}
	r.scripted = r.scripted || parsed.Scripted
	r.exhausted = r.exhausted || b.styles.Exhausted()
	r.needsBrowser = r.needsBrowser || r.scripted || b.styles.Irregular || b.styles.Exhausted() || len(parsed.Shadows) > 0
	r.missingSheets += b.styles.MissingSheets
	r.linksFonts = r.linksFonts || b.styles.LinksFonts
	if len(rootBoxes) == 0 {
		return root[0], nil, nil
	}
	return root[0], rootBoxes[0], nil
}

func (b *builder) readMetadata() {
	titled, based := b.depth > 0, false
	for _, e := range b.dom.Metadata {
		switch {
		case !e.IsHTML():
		case e.Tag == "title" && !titled:
			b.doc.Title, titled = strings.Join(strings.FieldsFunc(e.Text(), dom.IsSpace), " "), true
		case e.Tag == "base" && !based && e.Has("href"):
			if base, err := b.base.Parse(strings.TrimSpace(e.Attr("href"))); err == nil && !style.IsData(base.String()) {
				b.base = base
			}
			based = true
		case e.Tag == "meta" && css.Lower(e.Attr("http-equiv")) == "refresh":
			b.needsBrowser = true
		}
	}
}

// takeNodes closes an element: it removes and returns the nodes found since a mark.
func (r *reading) takeNodes(mark int) []*page.Node {
	nodes := r.nodeLists.Copy(r.openNodes[mark:])
	r.openNodes = r.openNodes[:mark]
	return nodes
}

func (r *reading) takeBoxes(mark int) []*layout.Box {
	boxes := r.boxLists.Copy(r.openBoxes[mark:])
	r.openBoxes = r.openBoxes[:mark]
	return boxes
}
