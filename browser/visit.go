package browser

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/expand"
	"picket/browser/internal/settle"
	"picket/browser/internal/sight"
	"picket/internal/browserpool"
	"picket/internal/devtools"
	"picket/internal/egress"
	"picket/internal/page"
)

const (
	defaultTimeout = 30 * time.Second
	// waitingShare is how much of a read's time may go on waiting for the page.
	// The rest is kept for measuring it.
	waitingShare = 0.7
)

// visit is one attempt at a read, in one room.
type visit struct {
	Request
	tab      *devtools.Tab
	gate     *egress.Gate
	guard    *egress.Guard
	page     *settle.Page
	journey  *journey
	requests *interceptor
	abort    context.CancelCauseFunc

	alphabets *sight.Alphabets
}

func (b *Browser) visit(ctx context.Context, room *browserpool.Room, request Request) (*page.Document, error) {
	deadline, given := ctx.Deadline()
	if !given {
		deadline = time.Now().Add(defaultTimeout)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	v := &visit{Request: request, tab: room.Tab, gate: room.Gate, guard: b.config.Guard, alphabets: &b.alphabets, abort: abort}
	v.page = settle.Follow(v.tab, time.Now().Add(time.Duration(waitingShare*float64(time.Until(deadline)))))
	v.journey = newJourney(v.tab.Main().ID, abort)
	v.requests = &interceptor{visit: v, ctx: ctx, signedIn: make(chan struct{}, maxSignedIn)}
	v.tab.Listen(v.notice)
	go func() {
		select {
		case <-room.Gone():
			abort(devtools.ErrGone)
		case <-v.tab.Crashed():
			abort(devtools.ErrGone)
		case <-v.gate.Done():
			abort(v.gate.Err())
		case <-ctx.Done():
		}
	}()

	doc, err := v.run(ctx)
	if cause := context.Cause(ctx); cause != nil && (err != nil || !errors.Is(cause, context.DeadlineExceeded)) {
		return nil, cause
	}
	return doc, err
}

const noteFrameCrashed page.Note = "A frame of the page crashed, and its text is missing."

func (v *visit) notice(event devtools.Event) {
	switch event.Method {
	case "Fetch.requestPaused":
		go v.requests.decide(event)
	case "Page.javascriptDialogOpening":
		var dialog proto.PageJavascriptDialogOpening
		leaving := event.Decode(&dialog) && dialog.Type == proto.PageDialogTypeBeforeunload
		event.Session.Start(proto.PageHandleJavaScriptDialog{Accept: leaving})
	case "Inspector.targetCrashed":
		v.page.Note(noteFrameCrashed)
	case "Page.frameAttached", "Target.attachedToTarget":
		if err := checkFrames(v.tab); err != nil {
			v.abort(err)
		}
	default:
		v.journey.notice(event)
		v.page.Notice(event)
	}
}

func (v *visit) run(ctx context.Context) (*page.Document, error) {
	v.report("loading")
	if err := v.navigate(ctx); err != nil {
		return nil, err
	}
	if v.Patience > 0 {
		v.page.WaitAtMost(v.Patience)
	}
	doc, err := v.settleAndMeasure(ctx)
	if err != nil {
		return nil, err
	}
	_, shown := v.journey.stages()
	doc.Status = shown.status
	if shown.brokeOff() {
		v.page.Note(noteBrokeOff)
	}
	if v.HTML != "" {
		doc.URL, doc.Status = v.URL, 0
	}
	doc.Notes = append(v.page.Notes(), doc.Notes...)
	return doc, nil
}

func (v *visit) navigate(ctx context.Context) error {
	if v.WaitFor != "" {
		if err := settle.CheckSelector(ctx, v.tab, v.WaitFor); err != nil {
			return err
		}
	}
	if err := v.requests.start(ctx); err != nil {
		return err
	}
	address := v.URL
	if v.HTML == "" {
		v.gate.Open()
	} else {
		address = inlineAddress(v.URL)
	}
	var result proto.PageNavigateResult
	err := v.tab.Session().Do(ctx, proto.PageNavigate{URL: address}, &result)
	if _, refused := errors.AsType[*devtools.Error](err); refused {
		return egress.ErrBadURL
	}
	if err == nil && result.ErrorText != "" {
		return v.explain(result.ErrorText)
	}
	return err
}

// settleAndMeasure starts again if the page replaces its document meanwhile.
func (v *visit) settleAndMeasure(ctx context.Context) (*page.Document, error) {
	for {
		documents, err := v.settle(ctx)
		if err != nil {
			return nil, err
		}
		v.report("measuring")
		doc, err := v.measure(ctx)
		if v.page.Documents() == documents || ctx.Err() != nil {
			return doc, err
		}
		if err := v.tab.Thaw(ctx); err != nil {
			return nil, err
		}
	}
}

// settle returns how many documents the main frame has had when it is done.
func (v *visit) settle(ctx context.Context) (int, error) {
	if err := v.page.Settle(ctx, settle.Options{WaitFor: v.WaitFor, Stay: v.HTML != ""}); err != nil {
		return 0, err
	}
	documents := v.page.Documents()
	if v.tab.Main().Failed {
		latest, _ := v.journey.stages()
		return 0, v.explain(latest.failure)
	}
	return documents, nil
}

func (v *visit) measure(ctx context.Context) (*page.Document, error) {
	options := sight.Options{Selector: v.Selector, Screenshot: v.Screenshot, Alphabets: v.alphabets}
	freezeAndMeasure := func(ctx context.Context, keepAttr string) (*page.Document, error) {
		if err := v.page.Freeze(ctx); err != nil {
			return nil, err
		}
		if v.HTML != "" && v.URL == "" {
			if err := keepLinksRelative(ctx, v.tab); err != nil {
				return nil, err
			}
		}
		options.KeepAttr = keepAttr
		address := v.tab.Main().URL
		doc, err := sight.Measure(ctx, v.tab, options)
		if err != nil {
			return nil, err
		}
		options.Screenshot = false // only the first is kept
		doc.URL = withoutUser(address)
		return doc, nil
	}
	if !v.Expand {
		return freezeAndMeasure(ctx, "")
	}
	v.report("expanding")
	v.requests.readOnly.Store(true)
	return expand.Run(ctx, v.tab, v.page, freezeAndMeasure)
}

func (v *visit) report(stage string) {
	if v.Progress != nil {
		v.Progress(stage)
	}
}

func withoutUser(address string) string {
	target, err := url.Parse(address)
	if err != nil || target.User == nil {
		return address
	}
	target.User = nil
	return target.String()
}
