package browser

import (
	"context"
	"fmt"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// NotHTMLError says that an address leads to some other type, which is better
// fetched without a browser.
type NotHTMLError struct {
	URL string // the request's own, unless a page sent the browser elsewhere
}

func (*NotHTMLError) Error() string { return "the address does not lead to an HTML page" }

// stage is one navigation of the main frame, with its redirects.
type stage struct {
	request  string
	first    string // the address that it began with
	url      string // the address that it has reached
	status   int
	failure  string // Chromium's name for it
	received int
}

const noteBrokeOff page.Note = "The connection broke before the page had all arrived, so its end is missing."

// brokeOff is false if the page itself stopped its loading.
func (s stage) brokeOff() bool { return s.failure != "" && s.failure != "net::ERR_ABORTED" }

// journey follows the main frame from address to address, and holds the page to
// its limits on redirects and size.
type journey struct {
	mainFrame proto.PageFrameID
	abort     context.CancelCauseFunc

	mu       sync.Mutex
	stage    *stage // the latest
	shown    *stage // the one whose document the tab has
	hops     int
	received int
}

func newJourney(mainFrame proto.PageFrameID, abort context.CancelCauseFunc) *journey {
	return &journey{mainFrame: mainFrame, abort: abort, stage: &stage{}, shown: &stage{}}
}

// report holds the fields of all the events that a journey reads.
type report struct {
	RequestID  string
	FrameID    proto.PageFrameID
	Type       proto.NetworkResourceType
	ErrorText  string
	DataLength int
	Request    struct{ URL string }
	Response   struct{ Status int }
	Frame      struct {
		ID       proto.PageFrameID
		MimeType string
	}
}

var journeyHandlers = map[string]func(*journey, *report){
	"Network.requestWillBeSent": (*journey).depart,
	"Network.responseReceived":  (*journey).arrive,
	"Network.dataReceived":      (*journey).receive,
	"Page.frameNavigated":       (*journey).commit,
	"Network.loadingFailed":     (*journey).fail,
}

func (j *journey) notice(event devtools.Event) {
	var r report
	if handle := journeyHandlers[event.Method]; handle != nil && event.Decode(&r) {
		j.mu.Lock()
		defer j.mu.Unlock()
		handle(j, &r)
	}
}

// stages returns the latest navigation, and the one whose document the tab has.
func (j *journey) stages() (latest, shown stage) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return *j.stage, *j.shown
}

func (j *journey) depart(r *report) {
	if r.Type != proto.NetworkResourceTypeDocument || r.FrameID != j.mainFrame {
		return
	}
	if r.RequestID != j.stage.request {
		j.stage = &stage{request: r.RequestID, first: r.Request.URL}
	}
	j.stage.url = r.Request.URL
	if j.hops > page.MaxRedirects {
		j.abort(page.ErrTooManyRedirects)
	}
	j.hops++
}

func (j *journey) arrive(r *report) {
	if r.RequestID == j.stage.request {
		j.stage.status = r.Response.Status
	}
}

// commit is not reached by a download, which leaves the page before it in place.
func (j *journey) commit(r *report) {
	if r.Frame.ID != j.mainFrame {
		return
	}
	j.shown = j.stage
	if kind := r.Frame.MimeType; kind != "text/html" && kind != "application/xhtml+xml" {
		j.abort(&NotHTMLError{URL: j.stage.first})
	}
}

// receive counts bytes after decompression, which the gate cannot see.
func (j *journey) receive(r *report) {
	j.received += r.DataLength
	if r.RequestID == j.stage.request {
		j.stage.received += r.DataLength
	}
	switch {
	case j.stage.received > page.MaxTextBytes:
		j.abort(page.ErrTextTooLarge)
	case j.received > page.MaxTransferBytes:
		j.abort(page.ErrTransferTooLarge)
	}
}

func (j *journey) fail(r *report) {
	if r.RequestID == j.stage.request {
		j.stage.failure = r.ErrorText
	}
}

// Each cross-site frame or worker may cost a process or a thread.
const (
	maxFrames   = 150
	maxSessions = 80
)

var (
	errTooManyFrames   = &page.LimitError{Limit: fmt.Sprintf("%d frames", maxFrames)}
	errTooManySessions = &page.LimitError{Limit: fmt.Sprintf("%d cross-site frames and workers", maxSessions)}
)

func checkFrames(tab *devtools.Tab) error {
	frames, sessions := tab.Size()
	switch {
	case frames > maxFrames:
		return errTooManyFrames
	case sessions > maxSessions:
		return errTooManySessions
	}
	return nil
}
