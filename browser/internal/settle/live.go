package settle

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

//go:embed live.js
var liveSource string

var live = Tool{Name: "live", Source: liveSource}

// A tab that an agent drives skips less time than a read does, since the agent
// must get to see a notice before it goes and a countdown before it ends. A
// debounce is shorter than quiet, and a notice lasts longer.
var (
	openTimeouts = timeouts{
		quiet: 900 * time.Millisecond, placeholder: 10 * time.Second, changing: 10 * time.Second,
		shell: 2 * time.Second, connected: 8 * time.Second, worker: 125 * time.Millisecond, limit: 12 * time.Second,
	}
	stepTimeouts = timeouts{
		quiet: 900 * time.Millisecond, placeholder: 5 * time.Second, changing: 5 * time.Second,
		connected: 3 * time.Second, limit: 7 * time.Second,
	}
)

const (
	// workerFrames is how many frames a worker has to answer in.
	workerFrames = 60
	// answerRounds bounds the waits for answers from workers and sockets in one step.
	answerRounds = 4
	// lateAnswer is how far the page's clock is moved for a step that has shown nothing yet.
	lateAnswer = 3 * time.Second
	// socketTimeout is how long a socket has to answer what a step sent.
	socketTimeout = 400 * time.Millisecond
)

const noteLazy page.Note = "The page may show more when it is scrolled."

// Drive makes the tab painted and focused, as one in front of a person is.
func (p *Page) Drive(ctx context.Context) error {
	p.focused = true
	focus := p.tab.Session().Start(proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	if _, err := p.tab.Show(ctx); err != nil {
		return err
	}
	return focus.Wait(ctx, nil)
}

// Renew starts another call on the tab, which has its own deadline and notes.
func (p *Page) Renew(deadline time.Time) {
	p.deadline, p.stuckAfter = deadline, time.Until(deadline)/stuckShare
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notes = nil
}

// ExpectDocument says that the tab is about to load a page, though no event has told so yet.
func (p *Page) ExpectDocument() {
	p.traffic.mu.Lock()
	defer p.traffic.mu.Unlock()
	p.traffic.expectFrame(&notice{FrameID: p.traffic.mainFrame, Disposition: "currentTab"})
}

// AwaitTraffic returns once done, which it asks whenever the tab's requests change, or after a timeout.
func (p *Page) AwaitTraffic(ctx context.Context, timeout time.Duration, done func() bool) {
	w := waiter{Page: p}
	for until := time.Now().Add(timeout); !done() && time.Now().Before(until) && ctx.Err() == nil; {
		_ = w.pause(ctx, until) // the loop sees that ctx has ended
	}
}

// Watch stops scripts that run without end, until the function that it returns is called.
func (p *Page) Watch(ctx context.Context) (stop func()) { return p.stopStuckScripts(ctx) }

// AwaitLoad waits for the page that the tab is loading. Unlike Settle, it
// neither scrolls nor answers a consent dialog.
func (p *Page) AwaitLoad(ctx context.Context) error {
	for parsed := false; !parsed; { // A document may come just as the wait for the one before it ends.
		if err := p.load(ctx, openTimeouts, Options{}); err != nil {
			return err
		}
		parsed = p.traffic.noteAwaited() || p.Expired()
	}
	if slices.ContainsFunc(p.views, func(v view) bool { return v.WatchesScrolling }) {
		p.Note(noteLazy)
	}
	return p.concludeStep()
}

// BeginStep comes just before an agent's input. From then on, time is skipped
// only for the timers that the input causes.
func (p *Page) BeginStep(ctx context.Context) {
	p.traffic.beginStep()
	p.awaitWorkers()
	p.inEveryFrame(func(frame *devtools.Frame) { p.Use(ctx, live, frame, nil, "begin") })
}

// AwaitStep waits for whatever the input since BeginStep has set off. It reports
// whether the page has asked for a download, of which no event tells until it arrives.
func (p *Page) AwaitStep(ctx context.Context, scrolled bool) (downloads bool, err error) {
	p.inEveryFrame(func(frame *devtools.Frame) { _ = live.call(ctx, frame, nil, "handle", scrolled) }) // it may have navigated
	limits := stepTimeouts
	for range answerRounds {
		if !p.HasNewDocument() {
			if err := p.wait(ctx, limits, ""); err != nil {
				return false, err
			}
		}
		if p.HasNewDocument() {
			return false, p.AwaitLoad(ctx)
		}
		var end struct{ Answered, Downloads, Unanswered bool }
		_ = live.call(ctx, p.tab.Main(), &end, "end", workerFrames)
		downloads = end.Downloads
		if late := p.views[0].NextSlowTimer; end.Unanswered && limits == stepTimeouts && late.within(lateAnswer) {
			limits.quiet = late.duration() + timerSlice
		} else if !end.Answered {
			break
		}
	}
	return downloads, p.concludeStep()
}

// CatchUp lets a tab that was frozen deal with what has come meanwhile. It skips no time.
func (p *Page) CatchUp(ctx context.Context) error {
	err := p.wait(ctx, timeouts{limit: time.Second}, "")
	if err == nil && p.HasNewDocument() {
		return p.AwaitLoad(ctx)
	}
	return cmp.Or(err, p.concludeStep())
}

// Navigating reports whether the tab has asked for a document that it does not have yet.
func (p *Page) Navigating() bool { return p.traffic.navigating(p.traffic.mainFrame) }

func (p *Page) concludeStep() error {
	if p.traffic.snapshot().unstyled {
		return ErrUnstyled
	}
	if len(p.views) > 0 && (p.traffic.snapshot().overdue || p.views[0].Busy) {
		p.Note(noteLoading)
	}
	return nil
}

// AwaitSelector waits until a CSS selector matches, and notes it if none does.
func (p *Page) AwaitSelector(ctx context.Context, selector string) error {
	if err := CheckSelector(ctx, p.tab, selector); err != nil {
		return err
	}
	err := p.wait(ctx, openTimeouts, selector)
	if p.presence() == absent {
		p.Note(noteAwaited)
	}
	return err
}

// Advance lets the page get on: to the latest step's next timer, if that is due
// within the horizon, or else for a moment of real time. It returns how far the
// page's clock moved, and whether the amount of its text changed.
func (p *Page) Advance(ctx context.Context, horizon time.Duration) (passed time.Duration, changed bool, err error) {
	started, skipped, characters := time.Now(), p.clock.ahead(), p.characters()
	span := time.Duration(0)
	for _, v := range p.views {
		if v.NextTimer.within(horizon) && (span == 0 || v.NextTimer.duration()+timerSlice < span) {
			span = v.NextTimer.duration() + timerSlice
		}
	}
	if span == 0 {
		err = (&waiter{Page: p}).pause(ctx, started.Add(pollInterval))
	}
	if err == nil {
		err = p.wait(ctx, timeouts{quiet: span, placeholder: span, changing: span, limit: stepTimeouts.limit}, "")
	}
	return time.Since(started) + p.clock.ahead() - skipped, p.characters() != characters, err
}

func (p *Page) inEveryFrame(do func(*devtools.Frame)) {
	var group sync.WaitGroup
	for _, frame := range p.tab.Frames() {
		group.Go(func() { do(frame) })
	}
	group.Wait()
}

// beginStep stops counting earlier requests: what an agent repeats is no poll,
// and a request that is still open by now is not one that the step waits for.
func (t *traffic) beginStep() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.asked)
	t.reloads, t.stepped = 0, true
	for id, p := range t.pending {
		if p.kind != proto.NetworkResourceTypeStylesheet && p.kind != proto.NetworkResourceTypeDocument {
			delete(t.pending, id)
		}
	}
}

func (t *traffic) noteAwaited() (parsed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stepDocuments = t.documents
	return !t.parsing
}

// HasNewDocument reports whether the main frame has a document that AwaitLoad has not waited for.
func (p *Page) HasNewDocument() bool {
	t := p.traffic
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.documents != t.stepDocuments
}

// expectAnswer gives a socket a moment to answer what a step sent on it.
func (t *traffic) expectAnswer(n *notice) {
	if id := "answer " + n.RequestID; t.stepped && t.asked[id] < answerRounds {
		t.asked[id]++
		t.pending[id] = &pending{kind: proto.NetworkResourceTypeWebSocket, giveUp: time.Now().Add(socketTimeout)}
	}
}

func (t *traffic) takeAnswer(n *notice) { t.finish(&notice{RequestID: "answer " + n.RequestID}) }
