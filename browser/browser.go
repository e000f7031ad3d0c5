// Package browser is the engine that reads a page in Chromium: it loads the page
// in a fresh context behind the egress guard, settles it, freezes it, and has
// package sight measure it.
package browser

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/assets"
	"picket/browser/internal/settle"
	"picket/browser/internal/sight"
	"picket/internal/browserpool"
	"picket/internal/chromium"
	"picket/internal/devtools"
	"picket/internal/egress"
	"picket/internal/hold"
	"picket/internal/page"
)

// Errors of a read that are not the page's doing.
var (
	ErrNoBrowser = chromium.ErrNotFound
	ErrBusy      = errors.New("busy: too many pages are being read; try again in a moment")
	ErrCrashed   = errors.New("the browser crashed twice on this page, which may need more memory than a page is given")
)

const (
	defaultQueue = 64
	minParallel  = 6 // reads mostly wait on the network
	spareTabs    = 2
)

// Config describes a Browser. Only Guard is required.
type Config struct {
	Guard *egress.Guard

	Executable string   // the browser to start; empty for the best one installed
	NoSandbox  bool     // start it without its sandbox
	Flags      []string // further flags to start it with
	Endpoints  []string // DevTools addresses to attach to instead

	Parallel     int // reads at once; twice the processors, and at least 6, if zero
	Queue        int // reads that may wait for their turn; 64 if zero
	RecycleAfter int // reads before a browser is replaced; 250 if zero
}

// Request is one read.
type Request struct {
	URL        string // the page, or the base of HTML
	HTML       string // if set, read as given, with no network
	WaitFor    string // a selector to wait for
	Expand     bool   // open tabs and accordions
	Screenshot bool
	// Visit, if set, gives a credential and a check for redirects, and is told what was reached.
	Visit *egress.Visit
	// Rules, if set, judge what the page of a read sends. A session has its own Filter.
	Rules  hold.Rules
	Filter *hold.Filter
	// Patience, if set, ends the wait for the page sooner, counted from when it
	// first has a document.
	Patience time.Duration
	Progress func(stage string) // may be nil
}

// Browser reads pages. It is safe for concurrent use.
type Browser struct {
	config   Config
	pool     atomic.Pointer[browserpool.Pool]
	turns    chan struct{}
	admitted atomic.Int64 // reads that are running or waiting

	alphabets sight.Alphabets
	assets    assets.Cache
}

// New returns a Browser. It starts nothing.
func New(config Config) *Browser {
	config.Parallel = cmp.Or(config.Parallel, max(minParallel, 2*runtime.GOMAXPROCS(0)))
	config.Queue = cmp.Or(config.Queue, defaultQueue)
	b := &Browser{config: config, turns: make(chan struct{}, config.Parallel)}
	b.pool.Store(b.newPool())
	return b
}

func (b *Browser) newPool() *browserpool.Pool {
	c := b.config
	return browserpool.New(browserpool.Config{
		Local:        chromium.Options{Executable: c.Executable, NoSandbox: c.NoSandbox, Flags: c.Flags},
		Endpoints:    c.Endpoints,
		Guard:        c.Guard,
		Spares:       spareTabs,
		RecycleAfter: c.RecycleAfter,
		Prepare:      b.prepare,
		WarmUp:       b.warmUp,
	})
}

func (b *Browser) prepare(ctx context.Context, tab *devtools.Tab) error {
	if err := settle.Prepare(ctx, tab); err != nil || b.config.Guard.UserAgent() == "" {
		return err
	}
	return settle.Name(ctx, tab, b.config.Guard.UserAgent())
}

// Available reports whether a browser is installed or configured. One that is
// configured but broken counts, so that reads fail and do not quietly do without.
func (b *Browser) Available() bool {
	if len(b.config.Endpoints) > 0 || b.config.Executable != "" {
		return true
	}
	_, err := chromium.Find("")
	return err == nil
}

// Warm starts the browser and prepares tabs, in the background. Without it, tabs
// are prepared ahead only from the second read on.
func (b *Browser) Warm() { b.pool.Load().Warm() }

// Version starts or attaches to a browser, and returns its product and version.
func (b *Browser) Version(ctx context.Context) (string, error) {
	fresh, err := b.pool.Load().Take(ctx)
	if err != nil {
		return "", err
	}
	defer fresh.Close()
	var version proto.BrowserGetVersionResult
	err = fresh.Tab.Session().Do(ctx, proto.BrowserGetVersion{}, &version)
	return version.Product, err
}

// Reset is Close, after which the next read starts afresh. Reads in progress fail.
func (b *Browser) Reset() { b.pool.Swap(b.newPool()).Close() }

// Close ends the browser if it was started here, and otherwise only its tabs.
func (b *Browser) Close() error {
	b.pool.Load().Close()
	return nil
}

// Read loads a page and measures it. It stops waiting for the page some time
// before the deadline of ctx (30 s if it has none), and then returns what there is with a note.
//
// Beside this package's errors, it fails with a *NotHTMLError, an
// *egress.Refusal, an *egress.Failure or a *page.LimitError.
func (b *Browser) Read(ctx context.Context, request Request) (*page.Document, error) {
	if err := b.check(ctx, request); err != nil {
		return nil, err
	}
	pool := b.pool.Load() // a read does not outlive a Reset
	admitted := b.admitted.Add(1)
	defer b.admitted.Add(-1)
	if admitted > int64(b.config.Parallel+b.config.Queue) {
		return nil, ErrBusy
	}
	select {
	case b.turns <- struct{}{}:
		defer func() { <-b.turns }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	for range 2 {
		if doc, err := b.attempt(ctx, pool, request); !errors.Is(err, devtools.ErrGone) {
			return doc, err
		}
	}
	return nil, ErrCrashed
}

func (b *Browser) check(ctx context.Context, request Request) error {
	if len(request.HTML) > page.MaxTextBytes {
		return page.ErrTextTooLarge
	}
	if request.HTML != "" {
		return nil
	}
	return checkPage(ctx, b.config.Guard, request.URL)
}

func (b *Browser) attempt(ctx context.Context, pool *browserpool.Pool, request Request) (*page.Document, error) {
	fresh, err := pool.Take(ctx)
	if err != nil {
		return nil, err
	}
	defer fresh.Close()
	doc, err := b.readIn(ctx, fresh, request)
	// A dying browser fails in many ways, and may leave a page half loaded.
	if fresh.Broken() && ctx.Err() == nil {
		return nil, devtools.ErrGone
	}
	return doc, err
}
