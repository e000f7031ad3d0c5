// Package picket reads a web page for an AI agent. It returns what a person
// would see on the page, minus any text that tries to give the agent orders.
//
// A page goes through an engine, then quarantine, then extract. Reader.Observe is
// that pipeline. Every call passes the same gate as over MCP: the kill switch, the
// policy, the rules of containment and the audit trail.
package picket

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"picket/browser"
	"picket/extract"
	"picket/internal/caller"
	"picket/internal/egress"
	"picket/internal/formats"
	"picket/internal/govern"
	"picket/internal/overrule"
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

// Reader reads pages. It is safe for concurrent use.
type Reader struct {
	guard    *egress.Guard
	browser  *browser.Browser
	screener *quarantine.Screener
	gate     *govern.Gate
	formats  formats.Reader
	cache    cache
	sessions sessions
	// closers end what New began.
	closers []func() error
}

// New returns a Reader. It starts no browser until one is needed.
func New(config Config) (_ *Reader, err error) {
	reader := &Reader{gate: config.Gate}
	if reader.gate == nil {
		if reader.gate, err = config.newGate(); err != nil {
			return nil, err
		}
		reader.closers = append(reader.closers, reader.gate.Keeper.Close, reader.gate.Trail.Close)
	}
	config.Egress.Home = reader.gate.Home
	if reader.guard, err = egress.New(config.Egress); err != nil {
		return nil, err
	}
	config.Browser.Guard = reader.guard
	reader.screener = quarantine.NewScreener(config.Judge).WithOverrules(overrule.Open(reader.gate.Home, reader.gate.Trail))
	reader.browser = browser.New(config.Browser)
	reader.formats.PDF.CacheDir = filepath.Join(reader.gate.Home, "cache")
	reader.sessions.config = config.Sessions
	reader.sessions.config.Downloads = cmp.Or(config.Sessions.Downloads, filepath.Join(reader.gate.Home, "downloads"))
	unwatch := reader.gate.Halt.OnStop(func() {
		reader.sessions.closeAll()
		reader.browser.Reset()
	})
	reader.closers = append(reader.closers, reader.browser.Close, reader.formats.Close, func() error { unwatch(); return nil })
	return reader, nil
}

// Warm starts the browser in the background, so that the first read does not wait for it.
func (r *Reader) Warm() { r.browser.Warm() }

// Close ends the browser that the Reader started, and flushes the audit trail.
func (r *Reader) Close() error {
	r.sessions.closeAll()
	var errs []error
	for _, closer := range slices.Backward(r.closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}

// NoteRequest tells the Reader what the person asked the agent for. The destinations
// that it names need no approval, so it must never be given the agent's own words.
func (r *Reader) NoteRequest(ctx context.Context, request string) error {
	return r.gate.NoteRequest(ctx, request)
}

// Observe reads a page. An address that policy refuses is no error but a Result whose
// verdict is Block, and one that waits for a person has the verdict Approve. The text
// of an error is screened like the page's.
func (r *Reader) Observe(ctx context.Context, request Request) (*Result, error) {
	if request.Session != "" {
		session, err := r.Session(ctx, request.Session)
		if err != nil {
			return nil, err
		}
		return session.Observe(ctx, request)
	}
	return r.pass(ctx, "picket_observe", request, func(ctx context.Context) (*Result, error) {
		result, err := r.observe(ctx, request)
		if err != nil || result.reading == nil || request.isInline() { // The agent wrote that page, links included.
			return result, err
		}
		return result, r.noteRead(ctx, request, result.reading.provenance, result.Content())
	})
}

// pass takes a read through the gate, and records its verdict.
func (r *Reader) pass(ctx context.Context, name string, request Request, read func(context.Context) (*Result, error)) (result *Result, err error) {
	call := &govern.Call{Name: name}
	var failed *StepError
	err = r.gate.Pass(ctx, call, func(ctx context.Context) (err error) {
		if result, err = read(ctx); errors.As(err, &failed) { // The steps before it were taken.
			call.Outcome = failed.outcome()
			return nil
		}
		if err != nil {
			return err
		}
		call.Outcome = result.outcome()
		if address, err := url.Parse(r.gate.Keeper.Scrub(strings.TrimSpace(request.URL))); err == nil && !request.isInline() && request.URL != "" {
			call.Outcome.Subject, call.Outcome.Path = address.Hostname(), address.Path
		}
		return nil
	})
	if err == nil && failed != nil {
		err = failed
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (r *Reader) observe(ctx context.Context, request Request) (*Result, error) {
	request, err := request.normalized()
	if err != nil {
		return nil, err
	}
	// The first part always comes from a new load, so nothing stale is served unasked.
	if request.StartIndex > 0 {
		if kept := r.cache.get(caller.From(ctx), keyOf(request)); kept != nil {
			if request.Lease != "" { // It may have been revoked since.
				if _, err := r.gate.Keeper.Scope(ctx, r.gate.Keeper.LeaseHandle(ctx, request.Lease)); err != nil {
					return nil, err
				}
			}
			return partOf(kept, request)
		}
	}
	read, err := r.readEnough(ctx, request)
	if err != nil {
		return r.failure(ctx, err)
	}
	if request.StartIndex > 0 && !request.isInline() {
		read.notes = append(read.notes, "The page was loaded again for this part, so offsets may have moved.")
	}
	result, err := partOf(read, request)
	if err == nil && result.NextIndex() > 0 && !read.partial {
		r.cache.put(caller.From(ctx), keyOf(request), read)
	}
	return result, err
}

// readEnough reads only the start of a long file, if that fills the first part with more to come.
func (r *Reader) readEnough(ctx context.Context, request Request) (*reading, error) {
	if request.StartIndex == 0 && request.Find == "" && request.Selector == "" && !request.Outline {
		request.enough = 2 * min(request.MaxLength, page.MaxTextBytes)
	}
	read, _, err := r.read(ctx, request, nil)
	if err == nil && read.partial && read.content.Part(0, 1).Total <= request.MaxLength {
		request.enough = 0
		read, _, err = r.read(ctx, request, nil)
	}
	return read, err
}

// read is the pipeline. A witness is shown what is withheld, and gets a screenshot.
func (r *Reader) read(ctx context.Context, request Request, witness func(quarantine.Evidence)) (*reading, *page.Document, error) {
	screening, cancel := context.WithTimeout(ctx, screenTimeout)
	defer cancel()
	loading, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()

	request.visit = &egress.Visit{}
	doc, err := r.load(loading, request, witness != nil)
	from := provenanceOf(request, doc)
	// An error can tell what the page holds, so the source counts before anything else can fail.
	if _, waits := errors.AsType[*govern.Pending](err); !waits && (from.private || request.visit.Credential != nil) {
		err = cmp.Or(r.noteRead(ctx, request, from, ""), err)
	}
	if err != nil {
		return nil, nil, withRetryAdvice(err, request.visit)
	}
	request.report("screening")
	read, err := r.render(ctx, r.screen(screening, doc, request, witness), request)
	if err != nil {
		return nil, nil, err
	}
	if doc.Status >= 400 && read.content.Part(0, 1).Total == 0 {
		return nil, nil, withRetryAdvice(statusError(doc.Status), request.visit)
	}
	read.provenance, read.partial = from, doc.Partial
	if advice := request.visit.RetryAdvice(); advice != "" {
		read.notes = append(read.notes, page.Note(advice))
	}
	return read, doc, ctx.Err()
}

func withRetryAdvice(err error, visit *egress.Visit) error {
	if advice := visit.RetryAdvice(); advice != "" {
		return fmt.Errorf("%w. %s", err, advice)
	}
	return err
}

func (r *Reader) screen(ctx context.Context, doc *page.Document, request Request, witness func(quarantine.Evidence)) *quarantine.Safe {
	return r.screener.Screen(ctx, page.Seal(doc), quarantine.Options{
		Task: request.Task, Expanded: request.Expand, Supplied: request.isInline(), Witness: witness,
		Redact: r.gate.Keeper.Scrub, Redactions: r.gate.Keeper.Markers(),
	})
}

func (r *Reader) render(ctx context.Context, safe *quarantine.Safe, request Request) (*reading, error) {
	address := request.URL
	if request.isInline() { // it is then only the base of links
		address = ""
	}
	content, err := extract.Render(ctx, safe, extract.Options{
		Address:  address,
		Mode:     extract.Mode(request.Mode),
		Format:   extract.Format(request.Format),
		Find:     request.Find,
		Selector: request.Selector,
		Outline:  request.Outline,
		Images:   request.Images,
	})
	if err != nil {
		return nil, err
	}
	return &reading{content: content}, nil
}

// maxPartBytes bounds a part of up to the default length, as a JSON string. Some clients
// cut the middle out of a longer result, and the next part would skip it.
const maxPartBytes = 40_000

func quotedSize(text string) int {
	quoted, _ := jsontext.AppendQuote(nil, text) // it mends invalid UTF-8
	return len(quoted)
}

func partOf(read *reading, request Request) (*Result, error) {
	part := read.content.Part(request.StartIndex, request.MaxLength)
	for length := request.MaxLength; length <= DefaultMaxLength && quotedSize(part.Text) > maxPartBytes; {
		length = utf8.RuneCountInString(part.Text) * maxPartBytes / quotedSize(part.Text)
		part = read.content.Part(request.StartIndex, length)
	}
	if request.StartIndex > 0 && request.StartIndex >= part.Total {
		return nil, fmt.Errorf("start_index %d is past the end: the content has %d characters", request.StartIndex, part.Total)
	}
	return &Result{reading: read, part: part}, nil
}

func keyOf(r Request) cacheKey {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q", []string{r.URL, r.Mode, r.Format, r.Engine, r.Selector, r.Find, r.WaitFor, r.Task, r.Lease})
	fmt.Fprint(digest, r.Outline, r.Expand, r.Images, len(r.HTML), r.HTML)
	if r.File != nil {
		fmt.Fprintf(digest, "%q%s", r.File.ContentType, r.File.Body)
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
	var refused *Result
	if pending, waits := errors.AsType[*govern.Pending](err); waits {
		err, refused = pending, &Result{approval: pending.ID, rule: pending.Rule}
	} else if denial, denied := errors.AsType[*govern.Denial](err); denied {
		err, refused = denial, &Result{rule: denial.Rule}
	} else if refusal, barred := errors.AsType[*egress.Refusal](err); barred {
		err, refused = refusal, &Result{rule: "egress"}
	} else if errors.Is(err, context.DeadlineExceeded) {
		err = &screenedError{cause: err, text: fmt.Sprintf("timed out: the page gave nothing to read within the %v that a call has; try again later", callTimeout)}
	}
	message := fmt.Sprintf("%.*s", maxErrorLength, strings.Join(strings.Fields(r.gate.Keeper.Scrub(err.Error())), " "))
	screened := r.screener.Text(ctx, message)
	if refused != nil {
		refused.refusal = screened.String()
		if refused.approval != "" {
			refused.refusal = err.Error() // It holds only origins, and it must not lose its instruction to the screen.
		}
		return refused, nil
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
