package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/control"
	"picket/browser/internal/settle"
	"picket/internal/browserpool"
	"picket/internal/devtools"
	"picket/internal/page"
	"picket/internal/sitestate"
)

// ErrEnded says that a session's browser or its last tab has gone.
var ErrEnded = errors.New("the session has ended: its browser crashed or was stopped, or its page used too much memory. " +
	"The last step may or may not have taken effect, and is not tried again")

// Target is the control or text that a step acts on.
type Target = control.Target

// SessionRequest describes a Session.
type SessionRequest struct {
	Request // its URL is the first page

	// State, if set, is given to the browser before that page loads.
	State *sitestate.State

	// Shows reports whether an agent may read a text in a document. Steps ask it
	// before they match text, so that none can spell out what is withheld.
	Shows func(ctx context.Context, doc *page.Document, text string) bool
	// Admit, if set, is asked before a step gives any input. The target is nil if it has none.
	Admit func(ctx context.Context, step Step, target *Target) error
	// ReadUpload returns the name and the bytes of the file of an upload step.
	ReadUpload func(path string) (name string, data []byte, err error)
	// KeepDownload, if set, is given each downloaded file, under the name that the page suggests.
	KeepDownload func(name string, data []byte) error
}

// Session is a browser context whose tabs last from call to call. They are frozen
// after each View, and so use no processor. Only Close may be called during another method.
type Session struct {
	browser  *Browser
	request  SessionRequest
	context  *browserpool.Context
	controls *control.Registry
	closing  sync.Once

	current *tab
	frozen  bool
	view    *View // the latest, until a step makes it stale
	stepped bool  // a step has been taken since the agent was last given a view
	notes   []page.Note

	drags     chan devtools.Event
	choosers  chan devtools.Event
	popupCame chan struct{}
	downloads downloads

	mu      sync.Mutex // guards what events change
	tabs    []*tab
	popups  []popup // not yet looked at
	opening string  // the address of a tab that a page has asked for since
	dialog  *dialog
}

// firstViewTime is how long a new session is left the processor, to be measured.
const firstViewTime = 250 * time.Millisecond

// Open starts a session on a page. It fails as Read does, and the caller must Close what it returns.
func (b *Browser) Open(ctx context.Context, request SessionRequest) (*Session, error) {
	if err := b.check(ctx, request.Request); err != nil {
		return nil, err
	}
	in, err := b.pool.Load().Take(ctx)
	if err != nil {
		return nil, err
	}
	s := &Session{
		browser: b, request: request, context: in, controls: control.NewRegistry(),
		drags: make(chan devtools.Event, 1), choosers: make(chan devtools.Event, 1), popupCame: make(chan struct{}, 1),
	}
	s.downloads.changed = make(chan struct{}, 1)
	s.current = s.addTab(ctx, in.Tab)
	if err := s.run(ctx, s.start); err != nil && !errors.Is(err, errDialog) {
		s.Close()
		return nil, err
	}
	time.AfterFunc(firstViewTime, in.Rest)
	return s, nil
}

func (s *Session) start(ctx context.Context) error {
	t := s.current
	background := context.WithoutCancel(ctx)
	handlers := browserpool.Handlers{Popup: func(held proto.TargetAttachedToTarget) bool { return s.takePopup(background, held) }}
	if s.request.KeepDownload != nil {
		handlers.Download = s.noticeDownload
	}
	err := errors.Join(
		s.context.Handle(ctx, handlers), settle.Attend(ctx, t.cdp), t.page.Drive(ctx),
		t.cdp.Apply(ctx, proto.PageSetInterceptFileChooserDialog{Enabled: true}),
	)
	if err != nil {
		return err
	}
	if state := s.request.State; state != nil {
		restored, err := restoreState(ctx, t.cdp, *state)
		if err != nil {
			return err
		}
		defer restored()
	}
	if err := s.orDownload(ctx, t.load(ctx)); err != nil {
		return err
	}
	return s.finish(ctx, t.page.AwaitLoad(ctx))
}

func (s *Session) addTab(ctx context.Context, cdp *devtools.Tab) *tab {
	t := s.browser.openTab(ctx, s.context, cdp, s.request.Request)
	t.navigation.abort = func(cause error) {
		if _, otherType := errors.AsType[*NotHTMLError](cause); !otherType { // A person can look at text or a picture.
			t.abort(cause)
		}
	}
	cdp.Listen(func(event devtools.Event) { s.notice(t, event) })
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.tabs) > 0 {
		t.operation.Store(s.tabs[0].operation.Load())
	}
	s.tabs = append(s.tabs, t)
	return t
}

func (s *Session) notice(t *tab, event devtools.Event) {
	offer := func(to chan devtools.Event) {
		select {
		case to <- event:
		default:
		}
	}
	switch event.Method {
	case "Page.javascriptDialogOpening", "Page.javascriptDialogClosed":
		s.noticeDialog(t, event)
	case "Page.windowOpen":
		s.noticeOpening(event)
	case "Input.dragIntercepted":
		offer(s.drags)
	case "Page.fileChooserOpened":
		offer(s.choosers)
	case "Network.loadingFailed":
		s.downloads.noticeFailure(t, event)
		t.notice(event)
	default:
		t.notice(event)
	}
}

// run runs one operation on the current tab, with fresh limits. A dialog ends it with errDialog.
func (s *Session) run(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := withDefaultTimeout(ctx)
	defer cancel()
	if err := s.dropClosedTabs(); err != nil {
		return err
	}
	s.context.Proxy.ResetTransfer()
	for _, t := range s.allTabs() {
		t.navigation.resetLimits()
		s.note(t.page.Notes()...)
		t.page.Renew(waitingDeadline(ctx))
	}
	t := s.current
	err := t.run(ctx, func(ctx context.Context) error {
		for _, other := range s.allTabs() { // Whatever ends an operation in one tab ends this one.
			other.operation.Store(t.operation.Load())
		}
		if s.openDialog() != nil {
			return errDialog
		}
		defer t.page.Watch(ctx)()
		return operation(ctx)
	})
	if errors.Is(err, devtools.ErrGone) {
		if err := s.dropClosedTabs(); err != nil || s.current != t {
			return err // A popup that closes itself has done what it was asked.
		}
	}
	return err
}

// resetLimits gives the tab its limits on redirects and size afresh.
func (l *navigationLog) resetLimits() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hops, l.received = 0, 0
}

// Rest freezes the session, if no View has, until its next call. A tab that
// has a dialog open, or waits for a document, cannot be frozen.
func (s *Session) Rest() {
	const timeout = 2 * time.Second
	if s.frozen || s.current.page.Navigating() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	_ = s.run(ctx, s.freeze) // the next call meets any failure again
}

// Ended reports whether nothing more can be done in the session.
func (s *Session) Ended() bool { return s.dropClosedTabs() != nil }

// Close ends the session and its tabs.
func (s *Session) Close() {
	s.closing.Do(func() {
		s.context.Close()
		if s.downloads.haveBegun() {
			s.context.RemoveDownloads()
		}
		for _, t := range s.allTabs() {
			t.close()
			t.cdp.Release()
		}
	})
}

func (s *Session) note(notes ...page.Note) {
	for _, note := range notes {
		if !slices.Contains(s.notes, note) {
			s.notes = append(s.notes, note)
		}
	}
}

// freeze stops every tab, the current one first.
func (s *Session) freeze(ctx context.Context) error {
	if s.frozen {
		return nil
	}
	s.frozen = true
	if err := s.current.cdp.Freeze(ctx); err != nil {
		s.frozen = false
		return errors.Join(err, s.current.cdp.Thaw(ctx))
	}
	for _, t := range s.allTabs() {
		if t != s.current {
			if err := t.page.Freeze(ctx); err != nil && !t.isClosed() {
				return err
			}
		}
	}
	return nil
}

// thaw lets every tab run, which makes the latest view stale.
func (s *Session) thaw(ctx context.Context) error {
	s.view = nil
	if !s.frozen {
		return nil
	}
	s.frozen = false
	for _, t := range s.allTabs() {
		if err := t.cdp.Thaw(ctx); err != nil && !t.isClosed() {
			return err
		}
	}
	return nil
}
