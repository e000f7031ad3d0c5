// Package recycled reads the grids, lists and editors that keep only the rows or
// columns in view. It scrolls through each, measures the page at every stop, and
// joins what was seen, so their text is judged like any other.
package recycled

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"picket/browser/internal/settle"
	"picket/browser/internal/sight"
	"picket/internal/devtools"
	"picket/internal/page"
)

//go:embed boxes.js
var boxesSource string

var boxesTool = settle.Tool{Name: "recycled", Source: boxesSource}

const (
	// maxStops bounds the measurements of one page.
	maxStops = 100
	// screenfulsPerStop is how many rows take as long to draw and measure as another stop does.
	screenfulsPerStop = 3
)

const noteMissing page.Note = "A list on the page keeps only the rows that are in view; the others are missing."

// Measure freezes the tab and measures it.
type Measure func(context.Context, sight.Options) (*page.Document, error)

// Reader measures one settled page, as often as it is asked to.
type Reader struct {
	tab     *devtools.Tab
	page    *settle.Page
	measure Measure
	mark    string // an attribute that no style sheet of the page's can have foreseen
	stops   int
}

// NewReader returns a Reader for a settled page.
func NewReader(tab *devtools.Tab, settled *settle.Page, measure Measure) *Reader {
	return &Reader{tab: tab, page: settled, measure: measure, mark: "data-" + strings.ToLower(rand.Text()[:8])}
}

// box is what boxes.js says of one grid, list or editor.
type box struct {
	Name            string
	IsGrid, ByWheel bool

	frame  *devtools.Frame
	number int
}

// Measure measures the page, with the whole of each box that scrolling has newly
// shown to recycle. It leaves the tab frozen.
func (r *Reader) Measure(ctx context.Context, keepAttrs ...string) (*page.Document, error) {
	boxes := r.find(ctx)
	if len(boxes) > 0 {
		keepAttrs = append(slices.Clone(keepAttrs), r.mark)
	}
	doc, err := r.measure(ctx, sight.Options{KeepAttrs: keepAttrs})
	if err != nil {
		return nil, err
	}
	for _, b := range boxes {
		// A box with no seen text is not scrolled by anyone.
		if scope, holder := r.nodesOf(doc, b); scope != nil && strings.TrimSpace(scope.SeenText()) != "" {
			if err := r.join(ctx, b, doc, scope, holder); err != nil {
				return nil, err
			}
		}
	}
	joinSplitGrids(doc.Root)
	if len(boxes) == 0 {
		return doc, nil
	}
	for n := range doc.Root.All() {
		n.Attrs = slices.DeleteFunc(n.Attrs, func(attr page.Attr) bool { return attr.Name == r.mark })
	}
	return doc, r.page.Freeze(ctx)
}

func (r *Reader) find(ctx context.Context) (boxes []box) {
	for _, frame := range r.page.TakeRecycling() {
		var found struct {
			Boxes      []box
			Unreadable bool
		}
		if !r.page.Use(ctx, boxesTool, frame, &found, "find", r.mark, rand.Text()[:8]) || found.Unreadable {
			r.page.Note(noteMissing)
		}
		for number, b := range found.Boxes {
			b.frame, b.number = frame, number
			boxes = append(boxes, b)
		}
	}
	return boxes
}

// nodesOf finds a box, and the parent of its rows, in a measurement.
func (r *Reader) nodesOf(doc *page.Document, b box) (scope, holder *page.Node) {
	for n := range doc.Root.All() {
		switch n.Attr(r.mark) {
		case b.Name:
			scope, holder = n, n
		case b.Name + "rows":
			holder = n
		}
	}
	return scope, holder
}

// join walks a box and puts all of its rows in place of those that doc has.
func (r *Reader) join(ctx context.Context, b box, doc *page.Document, scope, holder *page.Node) error {
	w := walk{Reader: r, box: b, doc: doc}
	complete, err := w.run(ctx)
	if err != nil {
		return err
	}
	rows := 0
	switch {
	case len(w.sheet.pieces) == 0:
		r.page.Note(noteMissing)
		return nil
	case b.IsGrid:
		rows = w.sheet.fillGrid(scope)
	default:
		rows = w.sheet.fillList(scope, holder)
	}
	if !complete {
		r.page.Note(page.Note(fmt.Sprintf("A grid, list or editor on the page keeps only the rows that are in view; only its first %d were read.", rows)))
	}
	return nil
}
