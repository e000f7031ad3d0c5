package picket

import (
	"context"
	"errors"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"picket/internal/egress"
	"picket/internal/formats"
	"picket/internal/page"
	"picket/internal/static"
)

// Static reads queue for memory, which belongs to the process and not to one Reader. The costs
// are the peak of a whole read, as measured on tables of short cells and on plain prose.
const (
	staticMemory = 512 << 20
	costPerTag   = 500
	costPerByte  = 12
	// smallRead is the cost under which a read does not wait behind large ones.
	smallRead = 4 << 20
	// largeRead is the cost over which memory matters more than the time spent collecting garbage.
	largeRead = 64 << 20
)

var staticQueue = semaphore.NewWeighted(staticMemory)

var (
	errNotCSS   = errors.New("a browser ignores a style sheet of this type")
	errQueued   = errors.New("too many large pages are being read at once; try again shortly")
	errUnproved = errors.New("only a browser can tell what is seen on this page, and none read it. If none is installed, ask the user to run `picket setup`. " +
		"With engine: static it is read anyway, but text that its scripts or layout hide may be returned")
)

// readStatic has the static engine read a page, once there is memory for it. The tree
// stays in use while it is screened and rendered, so the memory is held until ctx ends.
func readStatic(ctx context.Context, html string, options static.Options) (doc *page.Document, proved bool, err error) {
	cost := min(int64(costPerTag*strings.Count(html, "<")+costPerByte*len(html)), staticMemory)
	if cost > smallRead {
		if staticQueue.Acquire(ctx, cost) != nil {
			return nil, false, errQueued
		}
		context.AfterFunc(ctx, func() { staticQueue.Release(cost) })
	}
	if cost > largeRead {
		context.AfterFunc(ctx, collectSooner())
	}
	return static.Read(ctx, html, options)
}

var largeReads struct {
	sync.Mutex
	count, usualPercent int
}

// collectSooner has the heap grow by a fifth between collections, where it would double, until every caller has called done.
func collectSooner() (done func()) {
	const percent = 20
	largeReads.Lock()
	defer largeReads.Unlock()
	if largeReads.count++; largeReads.count == 1 {
		largeReads.usualPercent = debug.SetGCPercent(percent)
	}
	return func() {
		largeReads.Lock()
		defer largeReads.Unlock()
		if largeReads.count--; largeReads.count == 0 {
			debug.SetGCPercent(largeReads.usualPercent)
		}
	}
}

// fetchingOptions let the static engine fetch what decides whether text is seen.
func (r *Reader) fetchingOptions(of *page.Source, visit *egress.Visit) static.Options {
	fetch := func(ctx context.Context, address string) (*page.Source, error) {
		source, err := r.guard.FetchResource(ctx, address, visit)
		if err == nil && source.Status >= http.StatusBadRequest {
			return nil, statusError(source.Status)
		}
		return source, err
	}
	return static.Options{
		URL: of.URL, Policy: of.Policy,
		FetchSheet: func(ctx context.Context, address string) (string, error) {
			sheet, err := fetch(ctx, address)
			if err != nil {
				return "", err
			}
			if kind, _, _ := strings.Cut(sheet.ContentType, ";"); kind != "" && !strings.EqualFold(strings.TrimSpace(kind), "text/css") {
				return "", errNotCSS
			}
			text, err := formats.DecodeHTML(sheet)
			if errors.Is(err, formats.ErrUndeclaredEncoding) { // its rules are ASCII all the same
				return strings.ToValidUTF8(string(sheet.Body), "\uFFFD"), nil
			}
			return text, err
		},
		FetchImage: func(ctx context.Context, address string) ([]byte, error) {
			image, err := fetch(ctx, address)
			if err != nil {
				return nil, err
			}
			return image.Body, nil
		},
	}
}
