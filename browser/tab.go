package browser

import (
	"context"
	"errors"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/settle"
	"picket/browser/internal/sight"
	"picket/internal/browserpool"
	"picket/internal/devtools"
	"picket/internal/egress"
	"picket/internal/page"
)

const (
	defaultTimeout = 30 * time.Second
	// waitingShare is how much of an operation's time may go on waiting for the
	// page. The rest is kept for measuring it.
	waitingShare = 0.7
)

// tab is one browser tab, followed from page to page until it is closed. It
// serves one operation at a time; see run.
type tab struct {
	Request
	cdp        *devtools.Tab
	context    *browserpool.Context
	guard      *egress.Guard
	alphabets  *sight.Alphabets
	page       *settle.Page
	navigation *navigationLog
	requests   *interceptor
	assets     atomic.Pointer[keptAssets] // nil unless this is a read that is not signed in

	close     context.CancelFunc
	operation atomic.Pointer[context.CancelCauseFunc] // ends the latest one
}

// openTab starts to follow one of a context's tabs. The tab keeps the values of
// ctx, but outlives it.
func (b *Browser) openTab(ctx context.Context, in *browserpool.Context, cdp *devtools.Tab, request Request) *tab {
	t := &tab{Request: request, cdp: cdp, context: in, guard: b.config.Guard, alphabets: &b.alphabets}
	t.page = settle.Follow(cdp, waitingDeadline(ctx))
	ctx, t.close = context.WithCancel(context.WithoutCancel(ctx))
	t.navigation = newNavigationLog(cdp.Main().ID, t.abort, t.page.StopLoading)
	t.requests = newInterceptor(ctx, t)
	cdp.Listen(t.notice)
	return t
}

func withDefaultTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, given := ctx.Deadline(); given {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, defaultTimeout)
}

// waitingDeadline is when to stop waiting for a page, and measure what there is.
func waitingDeadline(ctx context.Context) time.Time {
	left := defaultTimeout
	if deadline, given := ctx.Deadline(); given {
		left = time.Until(deadline)
	}
	return time.Now().Add(time.Duration(waitingShare * float64(left)))
}

// run runs one operation on the tab. It ends early, with the cause as its
// error, if the browser dies or the page breaks a limit.
func (t *tab) run(ctx context.Context, operation func(context.Context) error) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	t.operation.Store(&abort)
	go func() {
		select {
		case <-t.context.Gone():
			abort(devtools.ErrGone)
		case <-t.cdp.Crashed():
			abort(devtools.ErrGone)
		case <-t.context.Proxy.Done():
			abort(t.context.Proxy.Err())
		case <-ctx.Done():
		}
	}()
	err := operation(ctx)
	if cause := context.Cause(ctx); cause != nil && (err != nil || !errors.Is(cause, context.DeadlineExceeded)) {
		return cause
	}
	return err
}

// abort ends the operation in progress, if there is one.
func (t *tab) abort(cause error) {
	if abort := t.operation.Load(); abort != nil {
		(*abort)(cause)
	}
}

const noteFrameCrashed page.Note = "A frame of the page crashed, and its text is missing."

func (t *tab) notice(event devtools.Event) {
	switch event.Method {
	case "Fetch.requestPaused":
		go t.requests.decide(event)
	case "Page.javascriptDialogOpening":
		var dialog proto.PageJavascriptDialogOpening
		leaving := event.Decode(&dialog) && dialog.Type == proto.PageDialogTypeBeforeunload
		event.Session.Start(proto.PageHandleJavaScriptDialog{Accept: leaving})
	case "Inspector.targetCrashed":
		t.page.Note(noteFrameCrashed)
	case "Page.frameAttached", "Target.attachedToTarget":
		if err := checkFrames(t.cdp); err != nil {
			t.abort(err)
		}
	default:
		t.navigation.notice(event)
		t.page.Notice(event)
		if kept := t.assets.Load(); kept != nil {
			kept.recorder.Notice(event)
		}
	}
}

// navigate returns once the tab has begun to receive the page at an address.
func (t *tab) navigate(ctx context.Context, address string) error {
	var result proto.PageNavigateResult
	err := t.cdp.Session().Do(ctx, proto.PageNavigate{URL: address}, &result)
	if _, refused := errors.AsType[*devtools.Error](err); refused {
		return egress.ErrBadURL
	}
	if err == nil && result.ErrorText != "" {
		return t.explain(result.ErrorText)
	}
	return err
}

// loadFailure says why the tab shows the browser's error page, if it does.
func (t *tab) loadFailure() error {
	if !t.cdp.Main().Failed {
		return nil
	}
	latest, _ := t.navigation.current()
	return t.explain(latest.failure)
}

// measure reads the frozen tab.
func (t *tab) measure(ctx context.Context, options sight.Options) (*page.Document, error) {
	address := t.cdp.Main().URL
	options.Alphabets = t.alphabets
	doc, err := sight.Measure(ctx, t.cdp, options)
	if err != nil {
		return nil, err
	}
	doc.URL = withoutUser(address)
	return doc, nil
}

// annotate adds what the tab knows of how a document was loaded.
func (t *tab) annotate(doc *page.Document) {
	_, shown := t.navigation.current()
	doc.Status = shown.status
	if shown.brokeOff() {
		t.page.Note(noteBrokeOff)
	}
	doc.Notes = append(t.page.Notes(), doc.Notes...)
}

func withoutUser(address string) string {
	target, err := url.Parse(address)
	if err != nil || target.User == nil {
		return address
	}
	target.User = nil
	return target.String()
}
