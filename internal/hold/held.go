package hold

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"picket/internal/page"
)

// Limits on what is held at once.
const (
	maxHeld      = 64
	maxHeldBytes = 2 * maxBody
)

const (
	noteTooMany Dropped   = "The page sent more than can wait for approval at once, and the rest was dropped."
	noteUnread  page.Note = "The approved request was sent, but the page no longer waited for its reply, so the view may not show its effect."
)

var errSocketClosed = errors.New("the approved message was not sent, because its WebSocket has closed; repeat the step")

// heldRequest is a request that waits. The Filter's lock guards the fields that change.
type heldRequest struct {
	*Request
	check   Check
	send    sendFunc  // nil for a message
	decided chan bool // takes whether it may leave

	question error
	reported bool // Outcome has returned its question, or an earlier one of the same step
	detached bool // the browser no longer waits for its reply
}

func (h *heldRequest) isFor(target *url.URL) bool {
	return h != nil && sourceKey("", h.URL) == sourceKey("", target)
}

// questionAhead queues a request behind a held one to the same path, so that a
// page which sends one with every keystroke raises one question.
func (f *Filter) questionAhead(request *Request) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, held := range f.held {
		if held.Method == request.Method && held.URL.Host == request.URL.Host && held.URL.Path == request.URL.Path {
			return &Waiting{held.question}
		}
	}
	return nil
}

// hold needs the lock held.
func (f *Filter) hold(request *heldRequest) (*heldRequest, error) {
	size := len(request.Body)
	for _, other := range f.held {
		size += len(other.Body)
	}
	if len(f.held) >= maxHeld || size > maxHeldBytes {
		f.noteRefusal(noteTooMany)
		return nil, noteTooMany
	}
	// A tab answers no command while it navigates, so it is told to stay where it is.
	request.detached = request.Navigates
	f.held = append(f.held, request)
	return request, nil
}

// await reports whether the browser's own request may go on. If the browser
// cannot wait, the request stays held without it.
func (f *Filter) await(ctx context.Context, request *heldRequest) bool {
	if request.Navigates {
		return false
	}
	if request.Frame == nil || request.Frame.Suspend(ctx) {
		select {
		case allowed := <-request.decided:
			return allowed
		case <-ctx.Done():
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	request.detached = true
	return len(request.decided) > 0 && <-request.decided
}

// Outcome returns the notes on what was dropped since the last call. Its error
// is the question of the first request that is held, or else the first refusal.
func (f *Filter) Outcome() (notes []page.Note, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	notes, err = f.notes, f.refusal
	f.notes, f.refusal, f.stoppedLoad = nil, nil, false
	for _, request := range slices.Backward(f.held) {
		request.reported, err = true, request.question
	}
	return notes, err
}

// HasAsked reports whether a request whose question Outcome returned is still held.
func (f *Filter) HasAsked() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.held) > 0 && f.held[0].reported
}

// Abandon refuses the held requests that Outcome has reported, since the agent has moved on.
func (f *Filter) Abandon() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.held = slices.DeleteFunc(f.held, func(request *heldRequest) bool {
		if request.reported {
			request.decided <- false
		}
		return request.reported
	})
}

// Resume checks the held requests again, in order, and sends each that is now
// allowed, once. It stops at one that still waits. A refusal drops those behind it too.
func (f *Filter) Resume(ctx context.Context) error {
	f.mu.Lock()
	requests := slices.Clone(f.held)
	f.mu.Unlock()
	for _, request := range requests {
		refusal := request.check()
		detached := f.decide(request, refusal)
		if _, waits := errors.AsType[*Waiting](refusal); waits {
			break
		}
		if refusal != nil {
			f.Abandon()
			break
		}
		if detached {
			if err := f.sendDetached(ctx, request); err != nil {
				return err
			}
		}
	}
	return nil
}

// decide passes a check's result to the browser's request, and reports whether that has gone.
func (f *Filter) decide(request *heldRequest, refusal error) (detached bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if waiting, waits := errors.AsType[*Waiting](refusal); waits {
		request.question = waiting.Question
		return request.detached
	}
	f.noteRefusal(refusal)
	f.held = slices.DeleteFunc(f.held, func(other *heldRequest) bool { return other == request })
	if request.Frame != nil && !request.detached {
		request.Frame.Resume()
	}
	request.decided <- refusal == nil
	return request.detached
}

// sendDetached sends a request that the browser has given up. For a navigation,
// the frame is sent to its address again, and the held request takes that one's place.
func (f *Filter) sendDetached(ctx context.Context, request *heldRequest) error {
	if request.send == nil {
		return errSocketClosed
	}
	if request.Navigates && request.Frame != nil {
		f.mu.Lock()
		f.replay = request
		f.mu.Unlock()
		err := request.Frame.Navigate(ctx, request.URL.String()+request.Fragment)
		if f.takeReplay(request.URL) == nil {
			return err
		}
	}
	response, err := request.send(ctx)
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.noteRefusal(Dropped(noteUnread))
	return response.Body.Close()
}

func (f *Filter) takeReplay(target *url.URL) (request *heldRequest) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.replay.isFor(target) {
		request, f.replay = f.replay, nil
	}
	return request
}

// Holds reports whether any request is held.
func (f *Filter) Holds() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.held) > 0
}

// StoppedLoad reports whether a tab's navigation was held or refused since Outcome was called.
func (f *Filter) StoppedLoad() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.stoppedLoad
}
