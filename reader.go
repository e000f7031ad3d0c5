// Package picket reads a web page for an AI agent. It returns what a person
// would see on the page, minus any text that tries to give the agent orders.
//
// A page goes through an engine (package browser or static), then quarantine,
// then extract. Reader.Observe is that pipeline.
package picket

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"picket/browser"
	"picket/extract"
	"picket/internal/caller"
	"picket/internal/egress"
	"picket/internal/formats"
	"picket/internal/page"
	"picket/quarantine"
)

// A call has 30 seconds. Loading stops short of that, so that there is time to screen what it got.
const (
	callTimeout = 30 * time.Second
	loadTimeout = 26 * time.Second
	// screenTimeout leaves time to answer after withholding what was not cleared.
	screenTimeout = callTimeout - time.Second
)

// Config describes a Reader. Its zero value is safe: nothing private can be
// reached, and the browser is found and started with its sandbox on.
type Config struct {
	Egress  egress.Config
	Browser browser.Config // its Guard is made from Egress
	// Judge, if set, gives a second opinion on doubtful text.
	Judge quarantine.Judge
	// Redact, if set, removes secrets from what is read.
	Redact func(string) string
	// CheckURL, if set, is asked before an address is opened. Its error blocks the read.
	CheckURL func(string) error
	// CacheDir, if set, keeps the compiled PDF engine, which takes seconds to
	// compile. It holds native code, so nobody else may be able to write there.
	CacheDir string
}

// Reader reads pages. It is safe for concurrent use.
type Reader struct {
	guard    *egress.Guard
	browser  *browser.Browser
	screener *quarantine.Screener
	redact   func(string) string
	checkURL func(string) error
	formats  formats.Reader
	cache    cache
}

// New returns a Reader. It starts no browser until one is needed.
func New(config Config) (*Reader, error) {
	guard, err := egress.New(config.Egress)
	if err != nil {
		return nil, err
	}
	config.Browser.Guard = guard
	reader := &Reader{
		guard:    guard,
		browser:  browser.New(config.Browser),
		screener: quarantine.NewScreener(config.Judge),
		redact:   config.Redact,
		checkURL: config.CheckURL,
	}
	reader.formats.PDF.CacheDir = config.CacheDir
	return reader, nil
}

// Warm starts the browser in the background, so that the first read does not wait for it.
func (r *Reader) Warm() { r.browser.Warm() }

// Reset ends the browser's processes now. The next read starts them again.
func (r *Reader) Reset() { r.browser.Reset() }

// Close ends the browser that the Reader started.
func (r *Reader) Close() error { return errors.Join(r.browser.Close(), r.formats.Close()) }

// Observe reads a page. An address that policy refuses is no error but a Result
// whose verdict is Block. The text of an error is screened like the page's.
func (r *Reader) Observe(ctx context.Context, request Request) (*Result, error) {
	request, err := request.normalized()
	if err != nil {
		return nil, err
	}
	// The first part always comes from a new load, so nothing stale is served unasked.
	if request.StartIndex > 0 {
		if kept := r.cache.get(caller.From(ctx), keyOf(request)); kept != nil {
			return partOf(kept, request)
		}
	}
	read, _, err := r.read(ctx, request, nil)
	if err != nil {
		return r.failure(ctx, err)
	}
	if request.StartIndex > 0 && !request.isInline() {
		read.notes = append(read.notes, "The page was loaded again for this part, so offsets may have moved.")
	}
	result, err := partOf(read, request)
	if err == nil && result.NextIndex() > 0 {
		r.cache.put(caller.From(ctx), keyOf(request), read)
	}
	return result, err
}

// read is the pipeline. A witness is shown what is withheld, and gets a screenshot.
func (r *Reader) read(ctx context.Context, request Request, witness func(quarantine.Evidence)) (*reading, *page.Document, error) {
	screening, cancel := context.WithTimeout(ctx, screenTimeout)
	defer cancel()
	loading, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()

	doc, err := r.load(loading, request, witness != nil)
	if err != nil {
		return nil, nil, err
	}
	request.report("screening")
	safe := r.screener.Screen(screening, page.Seal(doc), quarantine.Options{
		Task: request.Task, Expanded: request.Expand, Witness: witness, Redact: r.redact,
	})
	content, err := extract.Render(ctx, safe, extract.Options{
		Mode:     extract.Mode(request.Mode),
		Format:   extract.Format(request.Format),
		Find:     request.Find,
		Selector: request.Selector,
		Outline:  request.Outline,
		Images:   request.Images,
	})
	if err != nil {
		return nil, nil, err
	}
	if doc.Status >= 400 && content.Part(0, 1).Total == 0 {
		return nil, nil, statusError(doc.Status)
	}
	return &reading{content: content}, doc, ctx.Err()
}

func partOf(read *reading, request Request) (*Result, error) {
	part := read.content.Part(request.StartIndex, request.MaxLength)
	if request.StartIndex > 0 && request.StartIndex >= part.Total {
		return nil, fmt.Errorf("start_index %d is past the end: the content has %d characters", request.StartIndex, part.Total)
	}
	return &Result{reading: read, part: part}, nil
}

func keyOf(r Request) cacheKey {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q", []string{r.URL, r.Mode, r.Format, r.Engine, r.Selector, r.Find, r.WaitFor, r.Task})
	fmt.Fprint(digest, r.Outline, r.Expand, r.Images, len(r.HTML), r.HTML)
	if r.File != nil {
		fmt.Fprintf(digest, "%q%s", r.File.ContentType, r.File.Body)
	}
	if r.SignIn != nil {
		fmt.Fprintf(digest, "%q", r.SignIn.Name)
	}
	return cacheKey(digest.Sum(nil))
}

// maxErrorLength is in characters. A page can put its own text in an error, as by a redirect.
const maxErrorLength = 500

// failure turns a refusal into a Result, and any other error into one that is safe to show.
func (r *Reader) failure(ctx context.Context, err error) (*Result, error) {
	if cause := context.Cause(ctx); cause != nil {
		return nil, cause
	}
	refusal, refused := errors.AsType[*egress.Refusal](err)
	if refused {
		err = refusal
	} else if errors.Is(err, context.DeadlineExceeded) {
		err = &screenedError{cause: err, text: fmt.Sprintf("timed out: the page gave nothing to read within the %v that a call has; try again later", callTimeout)}
	}
	message := fmt.Sprintf("%.*s", maxErrorLength, strings.Join(strings.Fields(err.Error()), " "))
	screened := r.screener.Text(ctx, message)
	if refused {
		return &Result{refusal: screened}, nil
	}
	return nil, &screenedError{cause: err, text: screened.String()}
}

// screenedError shows screened text, and keeps its cause for errors.Is.
type screenedError struct {
	cause error
	text  string
}

func (e *screenedError) Error() string { return e.text }
func (e *screenedError) Unwrap() error { return e.cause }
