// Package static reads HTML without a browser. It runs the cascade but no
// scripts and no real layout, and it knows when that was enough.
package static

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"picket/internal/page"
	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/layout"
)

// Options says how to read one page.
type Options struct {
	URL string // the base of relative addresses; may be empty
	// Policy is the Content-Security-Policy that came with the page. Only a browser can say which styles it blocks.
	Policy string

	// FetchSheet loads a linked or imported style sheet, and may be called from
	// several goroutines at once. When it is nil the page is judged as given:
	// nothing that it links to is loaded, images included.
	FetchSheet func(ctx context.Context, url string) (string, error)

	// FetchImage loads a background image that text lies on. When it is nil
	// and FetchSheet is not, such text is undecided.
	FetchImage func(ctx context.Context, url string) ([]byte, error)

	// DistrustsFont, if set, reports whether text in a linked font is to be undecided.
	DistrustsFont func(url string) bool
}

var (
	// ErrTooDeep refuses a page whose elements are nested too deeply. A browser can still read it.
	ErrTooDeep = dom.ErrTooDeep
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
	r, err := read(ctx, html, base, options, false)
	if err == nil && r.isShellForNoscript() {
		r, err = read(ctx, html, base, options, true)
	}
	if err != nil {
		return nil, false, err
	}
	r.addNotes()
	return &r.doc, !r.needsBrowser, nil
}

func read(ctx context.Context, html string, base *url.URL, options Options, scriptsOff bool) (*reading, error) {
	r := &reading{ctx: ctx, options: options, nodesLeft: page.MaxNodes, scriptsOff: scriptsOff}
	root, box, err := r.document(html, base, css.Window{Width: page.WindowWidth, Height: page.WindowHeight}, 0)
	if err != nil {
		return nil, err
	}
	r.doc.URL, r.doc.Engine, r.doc.Root = options.URL, page.EngineStatic, root
	if box != nil {
		proved, err := layout.Judge(ctx, box, newImages(ctx, options).look)
		if err != nil {
			return nil, err
		}
		r.needsBrowser = r.needsBrowser || !proved
	}
	for _, figure := range r.unmarked {
		figure.Sight = page.Undecided
	}
	r.tally()
	policy := css.Lower(options.Policy)
	r.needsBrowser = r.needsBrowser || strings.Contains(policy, "style-src") || strings.Contains(policy, "default-src")
	r.needsBrowser = r.needsBrowser || r.undecided > 0 || scriptsOff || options.FetchSheet != nil && r.missingSheets > 0
	return r, nil
}
