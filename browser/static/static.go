// Package static reads HTML without a browser. It runs the cascade but no
// scripts and no real layout, and it knows when that was enough.
package static

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"picket/browser/static/css"
	"picket/browser/static/dom"
	"picket/browser/static/layout"
	"picket/page"
)

// Options says how to read one page.
type Options struct {
	URL      string // the base of relative addresses; may be empty
	Selector string // elements that match it are marked Selected

	// FetchSheet loads a linked or imported style sheet, and may be called from
	// several goroutines at once. When it is nil the page is judged as given:
	// nothing that it links to is loaded, images included.
	FetchSheet func(ctx context.Context, url string) (string, error)

	// FetchImage loads a background image that text lies on. When it is nil
	// and FetchSheet is not, such text is undecided.
	FetchImage func(ctx context.Context, url string) ([]byte, error)
}

var (
	// ErrTooDeep refuses a page whose elements are nested too deeply. A browser can still read it.
	ErrTooDeep = dom.ErrTooDeep
	// ErrBadSelector refuses an Options.Selector that does not parse.
	ErrBadSelector = errors.New("the selector is not valid CSS")
	// ErrBadBase refuses an Options.URL that does not parse.
	ErrBadBase = errors.New("the base address is not a valid URL")
)

// Read builds the document of an HTML page, in which doubtful text is page.Undecided.
// It is proved if a browser, given the same HTML and no network, would see exactly the same text.
func Read(ctx context.Context, html string, options Options) (doc *page.Document, proved bool, err error) {
	if len(html) > page.MaxTextBytes {
		return nil, false, page.ErrTextTooLarge
	}
	base, err := url.Parse(options.URL)
	if err != nil {
		return nil, false, ErrBadBase
	}
	r := &reading{ctx: ctx, options: options, nodesLeft: page.MaxNodes}
	r.doc = &page.Document{URL: options.URL, Engine: page.EngineStatic}
	root, box, err := r.document(html, base, css.Window{Width: page.WindowWidth, Height: page.WindowHeight}, 0)
	if err != nil {
		return nil, false, err
	}
	r.doc.Root, proved = root, !r.needsBrowser
	if box != nil {
		plain, err := layout.Judge(ctx, box, newImages(ctx, options))
		if err != nil {
			return nil, false, err
		}
		proved = proved && plain
	}
	proved = r.addNotes(proved)
	return r.doc, proved, nil
}

// addNotes says what was not done, and returns whether the page is still proved.
func (r *reading) addNotes(proved bool) bool {
	undecided := r.settleUndecided()
	proved = proved && undecided == 0
	note := func(applies bool, format string, args ...any) {
		if applies {
			r.doc.Notes = append(r.doc.Notes, page.Note(fmt.Sprintf(format, args...)))
		}
	}
	fetches := r.options.FetchSheet != nil
	note(!proved, "Read without a browser: scripts and layout were not run.")
	note(r.missingSheets > 0 && !fetches, "Linked style sheets were not loaded (%d): the HTML was judged as given.", r.missingSheets)
	note(r.missingSheets > 0 && fetches, "Style sheets that could not be loaded: %d.", r.missingSheets)
	note(r.linksFonts, "Linked fonts were not checked.")
	note(r.missingFrames > 0, "Frames that were not loaded: %d.", r.missingFrames)
	note(r.exhausted, "The page's styles are too complex to evaluate without a browser.")
	note(undecided > 0, "Withheld %d characters that could not be proved visible without a browser.", undecided)
	return proved
}

// settleUndecided counts the undecided characters. If the styles were left
// incomplete, no text can be vouched for.
func (r *reading) settleUndecided() int {
	characters := 0
	for node := range r.doc.Root.All() {
		if r.exhausted && node.Sight == page.Seen {
			node.Sight = page.Undecided
		}
		if node.Kind == page.Text && node.Sight == page.Undecided {
			characters += len([]rune(node.Text))
		}
	}
	return characters
}
