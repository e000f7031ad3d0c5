package picket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"picket/browser"
	"picket/internal/govern"
	"picket/internal/page"
)

// Step is one thing to do in a Session.
type Step = browser.Step

// maxSteps is how many steps one call may have.
const maxSteps = 50

// OpenRequest says where a Session starts.
type OpenRequest struct {
	URL string `json:"url"`
	// SignIn names a keeper secret to sign in with.
	SignIn string `json:"sign_in"`
	// MaxLength is how many characters each view of the session may have.
	MaxLength int `json:"max_length"`
}

// Session is a browser context that lasts, in which an agent clicks and types. It
// shares nothing with any other, and ends when it is closed or left idle. It is
// safe for concurrent use, and serves one call at a time.
type Session struct {
	id, caller string
	reader     *Reader
	maxLength  int
	turn       chan struct{} // holds a token during a call
	idle       *time.Timer

	listing listing
	tabs    *browser.Session
	guard   sessionGuard
	signIns []*signIn
	views   viewer
	files   sessionFiles
	// held are the steps of a call that waits for a person, of which so many are done.
	held     []Step
	heldDone int
}

// Open starts a Session and returns the view of its first page. If the address is
// refused or waits for a person, there is a Result that says so and no Session.
func (r *Reader) Open(ctx context.Context, request OpenRequest) (opened *Session, result *Result, err error) {
	reading, err := Request{URL: request.URL, MaxLength: request.MaxLength}.normalized()
	if err != nil {
		return nil, nil, err
	}
	request.URL, request.MaxLength = reading.URL, reading.MaxLength
	result, err = r.pass(ctx, "picket_open", reading, func(ctx context.Context) (result *Result, err error) {
		if opened, err = r.sessions.reserve(ctx, r, request.MaxLength); err != nil {
			return nil, err
		}
		defer opened.release()
		if err = opened.open(ctx, request); err == nil {
			result, err = opened.show(ctx, opened.viewRequest(), false)
		}
		if err != nil {
			return r.failure(ctx, err)
		}
		return result, nil
	})
	if opened != nil && (err != nil || result.reading == nil) {
		opened.Close()
		opened = nil
	}
	return opened, result, err
}

func (s *Session) open(ctx context.Context, request OpenRequest) (err error) {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	g := &s.guard
	g.start(ctx, s.reader.gate)
	if err := s.admitAddress(ctx, request.URL); err != nil {
		return err
	}
	use := &signIn{}
	if request.SignIn != "" {
		if use, err = s.useSecret(ctx, request.SignIn, request.URL); err != nil {
			return err
		}
	}
	s.tabs, err = s.reader.browser.Open(ctx, browser.SessionRequest{
		Request: browser.Request{URL: request.URL, Visit: &g.visit, Filter: g.filter}, State: use.state,
		Admit: s.admit, Shows: s.views.shows, ReadUpload: g.admittedUpload, KeepDownload: s.files.keep,
	})
	if err == nil && request.SignIn != "" {
		err = s.signInAt(ctx, use, request.URL)
	}
	err = cmp.Or(g.outcome(), err)
	if _, waits := errors.AsType[*govern.Pending](err); waits {
		return err
	}
	return cmp.Or(s.notePrivateSources(context.WithoutCancel(ctx), request.URL, err != nil), err)
}

// notePrivateSources records the private sources that opening an address reached. An
// error can tell what a page holds, so they count before anything else can fail.
func (s *Session) notePrivateSources(ctx context.Context, address string, failed bool) error {
	visit := &s.guard.visit
	sources := []govern.Served{{URL: address, Private: visit.WasPrivate(address) || failed && visit.ReachedPrivate()}}
	if !failed {
		if frames := s.tabs.Frames(); len(frames) > 0 {
			sources = append(sources, s.served(frames[0]))
		}
	}
	for _, source := range sources {
		if !source.Private {
			continue
		}
		if err := s.reader.gate.NoteServed(ctx, source); err != nil {
			return err
		}
	}
	return nil
}

// ID returns the name by which Reader.Session finds the session.
func (s *Session) ID() string { return s.id }

// StepError says which step failed, and why. No later step was taken.
type StepError struct {
	Number int // from 1
	Do     string
	Err    error
	// View is the page as it then stood, or nil if it could not be read.
	View *Result

	steps string // for the audit trail
}

func (e *StepError) Error() string {
	return fmt.Sprintf("step %d (%s) failed: %v", e.Number, e.Do, e.Err)
}
func (e *StepError) Unwrap() error { return e.Err }

// Act takes steps in order, and returns what changed, or the view of a new page
// or tab. It stops at the first that fails, with a *StepError. If one waits for a
// person, the same call made again goes on from that step.
func (s *Session) Act(ctx context.Context, steps ...Step) (*Result, error) {
	if err := checkSteps(steps); err != nil {
		return nil, err
	}
	return s.call(ctx, "picket_act", func(ctx context.Context) (result *Result, _ error) {
		defer func() {
			if result != nil {
				result.steps = kindsOf(steps)
			}
		}()
		first := 0
		if slices.Equal(steps, s.held) {
			first = s.heldDone
		}
		s.held = nil
		for i, started := first, time.Now(); i < len(steps); i++ {
			if steps[i].Do == "close" && steps[i].Index == 0 {
				s.Close()
				return s.reader.closedResult(ctx)
			}
			err := fmt.Errorf("the steps before it used up the %v that a call has; repeat it", callTimeout)
			if time.Since(started) < callTimeout {
				err = s.step(ctx, steps[i])
			}
			if err != nil {
				return s.stepFailure(ctx, steps, i, err)
			}
		}
		return s.show(ctx, s.viewRequest(), true)
	})
}

// kindsOf says what steps do, for the audit trail, without anything that they type.
func kindsOf(steps []Step) string {
	kinds := make([]string, len(steps))
	for i, step := range steps {
		kinds[i] = step.Do
	}
	return strings.Join(kinds, ", ")
}

// admitAddress applies the guard and the gate to an address that the agent gave.
func (s *Session) admitAddress(ctx context.Context, address string) error {
	parsed, err := url.Parse(address)
	if err == nil {
		err = s.reader.guard.CheckPage(ctx, parsed)
	}
	if err != nil {
		return err
	}
	if err := s.reader.gate.CheckAddress(ctx, address); err != nil {
		return err
	}
	s.guard.rules.Open(ctx, address)
	return nil
}

func checkSteps(steps []Step) error {
	if len(steps) == 0 || len(steps) > maxSteps {
		return fmt.Errorf("give from 1 to %d steps", maxSteps)
	}
	for i, step := range steps {
		err := cmp.Or(step.Check(), checkAddress(strings.TrimSpace(step.URL)))
		if step.Do == "close" && step.Index == 0 && i < len(steps)-1 {
			err = errors.New("close ends the session, so it must come last")
		}
		if err != nil {
			return fmt.Errorf("no step was taken, since step %d is wrong: %w", i+1, err)
		}
	}
	return nil
}

func (s *Session) step(ctx context.Context, step Step) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	return s.guarded(ctx, step, func() error {
		switch step.Do {
		case "sign_in":
			return s.signIn(ctx, step.Secret)
		case "goto":
			step.URL = strings.TrimSpace(step.URL)
			if err := s.admitAddress(ctx, step.URL); err != nil {
				return err
			}
		}
		return s.tabs.Do(ctx, step)
	})
}

// stepFailure is a Result if the step was refused or waits, and else a *StepError.
func (s *Session) stepFailure(ctx context.Context, steps []Step, failed int, cause error) (*Result, error) {
	result, err := s.reader.failure(ctx, cause)
	if result == nil && ctx.Err() == nil {
		failure := &StepError{Number: failed + 1, Do: steps[failed].Do, Err: err, steps: kindsOf(steps[:failed+1])}
		if !s.tabs.Ended() {
			failure.View, _ = s.show(ctx, s.viewRequest(), false) // the step's own error says more
		}
		if failure.View != nil {
			failure.View.failure = failure.Error()
		}
		return nil, failure
	}
	if _, waits := errors.AsType[*govern.Pending](cause); waits {
		s.held, s.heldDone = slices.Clone(steps), failed
	}
	if result != nil && len(steps) > 1 {
		result.refusal = fmt.Sprintf("Step %d (%s): %s", failed+1, steps[failed].Do, result.refusal)
	}
	return result, err
}

// Observe returns the session's view, with any of the options of a read. Its Mode is full by default.
func (s *Session) Observe(ctx context.Context, request Request) (*Result, error) {
	if request.Download != "" {
		return s.call(ctx, "picket_observe", func(ctx context.Context) (*Result, error) { return s.readDownload(ctx, request) })
	}
	request, err := request.forSession(s.maxLength)
	if err != nil {
		return nil, err
	}
	return s.call(ctx, "picket_observe", func(ctx context.Context) (*Result, error) {
		if request.StartIndex == 0 { // Later parts are of the same view.
			waiting, cancel := context.WithTimeout(ctx, loadTimeout)
			defer cancel()
			if err := s.tabs.Refresh(waiting, request.WaitFor); err != nil {
				return s.reader.failure(ctx, err)
			}
		}
		return s.show(ctx, request, false)
	})
}

// forSession is normalized, for the view of a session.
func (r Request) forSession(maxLength int) (Request, error) {
	switch {
	case r.URL != "" || r.isInline() || r.Lease != "":
		return r, errors.New("a session is read where it stands, so give no url, html or lease; to move it, use a goto step")
	case r.Engine == "static":
		return r, errors.New("a session is in the browser; leave out engine: static")
	}
	r.URL, r.Mode, r.MaxLength = "about:blank", cmp.Or(r.Mode, "full"), cmp.Or(r.MaxLength, maxLength)
	return r.normalized()
}

func (s *Session) viewRequest() Request {
	return Request{Mode: "full", Format: "markdown", MaxLength: s.maxLength}
}

// call passes the gate, and waits for the session's turn.
func (s *Session) call(ctx context.Context, tool string, run func(context.Context) (*Result, error)) (*Result, error) {
	return s.reader.pass(ctx, tool, Request{}, func(ctx context.Context) (*Result, error) {
		if err := s.acquire(ctx); err != nil {
			return nil, err
		}
		defer s.release()
		result, err := run(ctx)
		if result != nil {
			result.session = s.id
		}
		if err != nil && !s.tabs.Ended() { // An error can tell what the page holds, so the page counts as read.
			if frames := s.tabs.Frames(); len(frames) > 0 {
				err = cmp.Or(s.reader.gate.NoteServed(ctx, s.served(frames[0])), err)
			}
		}
		return result, err
	})
}

const noteClosed page.Note = "The session is closed."

func (r *Reader) closedResult(ctx context.Context) (*Result, error) {
	read, err := r.render(ctx, r.screen(ctx, &page.Document{Engine: page.EngineBrowser, Root: &page.Node{}}, Request{}, nil), Request{Mode: "full"})
	if err != nil {
		return nil, err
	}
	read.notes, read.terse = []page.Note{noteClosed}, true
	return &Result{reading: read}, nil
}
