// Package settle brings a tab to the state in which a person would read it:
// loaded, rid of its consent dialog, and scrolled through.
//
// It waits on events and never sleeps on a finished page. Timers are not waited
// for but run early, whenever no request is in flight.
package settle

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"picket/internal/devtools"
	"picket/internal/page"
)

// Errors that settling can end in, beside a *page.LimitError and the tab's own.
var (
	ErrBadSelector = errors.New("wait_for is not a valid CSS selector")
	ErrUnstyled    = errors.New("timed out: a style sheet never arrived, so what the page shows cannot be told; try again later")
)

const (
	noteLoading  page.Note = "The page was still loading when it was read, so parts may be missing."
	noteChanging page.Note = "The page was still changing when it was read."
	noteTimer    page.Note = "A timer on the page may change its text within a minute; wait_for can wait for that."
	noteAwaited  page.Note = "Nothing matched wait_for in time; this is the page as it then stood."
)

// noticeableTimer is how soon a timer that was not run must be due to get a note.
const noticeableTimer = time.Minute

// Page follows one tab through a read.
type Page struct {
	tab        *devtools.Tab
	traffic    *traffic
	clock      *clock
	deadline   time.Time // when to stop waiting and read what there is
	stuckAfter time.Duration
	views      []view // how each frame looked last
	recycling  []*devtools.Frame
	focused    bool

	pausedWorkers []*devtools.Session

	mu    sync.Mutex
	notes []page.Note
}

// Follow starts to follow a tab, whose events must all be passed to Notice.
func Follow(tab *devtools.Tab, deadline time.Time) *Page {
	return &Page{
		tab: tab, traffic: newTraffic(tab.Main().ID), clock: newClock(tab),
		deadline: deadline, stuckAfter: time.Until(deadline) / stuckShare,
	}
}

// Notice takes one of the tab's events.
func (p *Page) Notice(event devtools.Event) {
	if event.Method == "Page.domContentEventFired" && event.Session == p.tab.Session() {
		p.traffic.noteParsed()
	}
	p.traffic.note(event)
}

// Documents counts the documents that the main frame has had.
func (p *Page) Documents() int { return p.traffic.snapshot().documents }

// WaitAtMost brings the deadline forward.
func (p *Page) WaitAtMost(duration time.Duration) {
	duration = min(duration, time.Until(p.deadline))
	p.deadline, p.stuckAfter = time.Now().Add(duration), min(p.stuckAfter, duration)
}

// Expired reports whether the time for waiting is over.
func (p *Page) Expired() bool { return !time.Now().Before(p.deadline) }

// Note adds a note to the read, once.
func (p *Page) Note(note page.Note) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

// Notes says what was left out or still loading.
func (p *Page) Notes() []page.Note {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.notes)
}

// Options says what to wait for.
type Options struct {
	WaitFor string // a CSS selector
	Stay    bool   // follow no refresh
	Loaded  func() // if set, called when the page is quiet, before it is scrolled
}

// Settle returns when the page that the tab is loading is ready to be frozen.
func (p *Page) Settle(ctx context.Context, options Options) error {
	defer p.stopStuckScripts(ctx)()
	if err := p.load(ctx, loadTimeouts, options); err != nil {
		return err
	}
	p.pauseIdleWorkers()
	if options.Loaded != nil {
		options.Loaded()
	}
	if err := p.dismissConsent(ctx); err != nil {
		return err
	}
	if !p.needsPainting() && !p.focused {
		p.tab.Hide(ctx) // or each move would be drawn
	}
	scrolled, err := p.scrollThrough(ctx)
	if err != nil {
		return err
	}
	if scrolled {
		if err := p.dismissConsent(ctx); err != nil {
			return err
		}
	}
	if err := p.awaitLastAnswer(ctx); err != nil {
		return err
	}
	if options.WaitFor != "" && p.presence() == absent {
		if err := p.wait(ctx, loadTimeouts, options.WaitFor); err != nil {
			return err
		}
	}
	return p.conclude(options)
}

// Freeze freezes the tab, first stopping any script that would never let it.
func (p *Page) Freeze(ctx context.Context) error {
	defer p.stopStuckScripts(ctx)()
	return p.tab.Freeze(ctx)
}

// Act does something to a settled page, such as a click, and settles it again.
func (p *Page) Act(ctx context.Context, action func()) error {
	defer p.stopStuckScripts(ctx)()
	p.awaitWorkers()
	action()
	if err := p.react(ctx); err != nil {
		return err
	}
	if _, err := p.scrollThrough(ctx); err != nil {
		return err
	}
	return p.conclude(Options{})
}

// react waits for what a click or a scroll has set off.
func (p *Page) react(ctx context.Context) error { return p.wait(ctx, reactTimeouts, "") }

func (p *Page) conclude(options Options) error {
	state := p.traffic.snapshot()
	if state.unstyled {
		return ErrUnstyled
	}
	if main := p.views[0]; state.overdue || main.Busy || main.Placeholder && (main.Sparse || state.sockets > 0) {
		p.Note(noteLoading)
	}
	if slices.ContainsFunc(p.views, func(v view) bool { return v.NextWritingTimer.within(noticeableTimer) }) {
		p.Note(noteTimer)
	}
	if p.leftWorker(state) {
		p.Note(noteWorker)
	}
	if options.WaitFor != "" && p.presence() == absent {
		p.Note(noteAwaited)
	}
	return nil
}
