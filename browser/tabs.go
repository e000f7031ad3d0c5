package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// maxTabs bounds the memory of one session.
const maxTabs = 8

const (
	noteTabClosed page.Note = "The tab has closed."
	noteNewTab    page.Note = "A new tab has opened, and this is its view."
)

// popup is a tab that a page has opened.
type popup struct {
	*tab  // nil if it was refused
	ready chan error
}

func (s *Session) noticeOpening(event devtools.Event) {
	var opening proto.PageWindowOpen
	s.mu.Lock()
	defer s.mu.Unlock()
	if event.Decode(&opening) {
		s.opening = opening.URL
	}
}

// takePopups returns the tabs that have opened, and whether with an address. The browser
// may report one later than the page that opens it does.
func (s *Session) takePopups(ctx context.Context) (popups []popup, loads bool) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.opening != "" && len(s.popups) == 0 && ctx.Err() == nil {
		s.mu.Unlock()
		select {
		case <-s.popupCame:
		case <-ctx.Done():
		}
		s.mu.Lock()
	}
	popups, loads = s.popups, strings.HasPrefix(s.opening, "http")
	s.popups, s.opening = nil, ""
	return popups, loads
}

// takePopup sets up a new tab like the others before it may send anything.
func (s *Session) takePopup(ctx context.Context, held proto.TargetAttachedToTarget) bool {
	opened := popup{ready: make(chan error, 1)}
	if tabs := s.allTabs(); len(tabs) < maxTabs && len(tabs) > 0 {
		opened.tab = s.addTab(ctx, tabs[0].cdp.Popup(held))
		go func() { opened.ready <- opened.start(ctx) }()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.popupCame <- struct{}{}:
	default:
	}
	if len(s.popups) <= maxTabs {
		s.popups = append(s.popups, opened)
	}
	return opened.tab != nil
}

func (p popup) start(ctx context.Context) error {
	ctx, cancel := withDefaultTimeout(ctx)
	defer cancel()
	if err := p.requests.start(ctx); err != nil {
		p.cdp.Close()
		return err
	}
	if err := p.cdp.Resume().Wait(ctx, nil); err != nil {
		return err
	}
	return p.page.Drive(ctx)
}

// awaitLoad looks past the blank page that every new tab has at first.
func (p popup) awaitLoad(ctx context.Context, loads bool) error {
	if loads {
		p.page.AwaitTraffic(ctx, answerTimeout, func() bool {
			latest, _ := p.navigation.current()
			return p.page.Documents() > 0 || latest.failure != "" || p.isClosed()
		})
	}
	return p.page.AwaitLoad(ctx)
}

// followPopups waits for the tabs that have opened, and goes to the last, as a browser does.
func (s *Session) followPopups(ctx context.Context) error {
	popups, loads := s.takePopups(ctx)
	for _, opened := range popups {
		if opened.tab == nil {
			s.note(page.Note(fmt.Sprintf("A new tab was refused, since a session may have %d. Close one with a close step and its index.", maxTabs)))
			continue
		}
		var err error
		select {
		case err = <-opened.ready:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		opened.page.Renew(waitingDeadline(ctx))
		if err == nil {
			err = opened.awaitLoad(ctx, loads)
		}
		if latest, _ := opened.navigation.current(); opened.page.Documents() == 0 && latest.failure != "" {
			opened.cdp.Close() // It was opened only for a download.
		}
		if opened.isClosed() {
			continue
		}
		if s.current = opened.tab; err != nil {
			return err
		}
		s.note(noteNewTab)
	}
	return nil
}

func (t *tab) isClosed() bool {
	select {
	case <-t.cdp.Crashed():
	case <-t.context.Gone():
	case <-t.context.Proxy.Done():
	default:
		return false
	}
	return true
}

func (s *Session) allTabs() []*tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tabs)
}

// dropClosedTabs goes to the last tab if the current one has closed. It fails if none is left.
func (s *Session) dropClosedTabs() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tabs = slices.DeleteFunc(s.tabs, func(t *tab) bool {
		closed := t.isClosed()
		if closed {
			t.close()
		}
		if closed && s.dialog != nil && s.dialog.tab == t {
			s.dialog = nil
		}
		return closed
	})
	if len(s.tabs) == 0 {
		return ErrEnded
	}
	if !slices.Contains(s.tabs, s.current) {
		s.current, s.view = s.tabs[len(s.tabs)-1], nil
		s.note(noteTabClosed)
	}
	return nil
}

func (s *Session) tabAt(index int) (*tab, error) {
	tabs := s.allTabs()
	if index < 1 || index > len(tabs) {
		return nil, fmt.Errorf("there is no tab %d: the session has %d", index, len(tabs))
	}
	return tabs[index-1], nil
}

// noteTabs says which tab is shown, if there is a choice, and forgets the refs of those that have closed.
func (s *Session) noteTabs() {
	var open []*devtools.Tab
	for _, t := range s.allTabs() {
		open = append(open, t.cdp)
	}
	s.controls.Forget(open)
	if len(open) > 1 {
		s.note(page.Note(fmt.Sprintf("This is tab %d of %d.", slices.Index(open, s.current.cdp)+1, len(open))))
	}
}
