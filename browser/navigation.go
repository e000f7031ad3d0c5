package browser

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// NotHTMLError says that an address leads to some other type, which is not for a browser to read.
type NotHTMLError struct {
	URL    string       // the address that the load began with
	Source *page.Source // what a read received
}

func (*NotHTMLError) Error() string { return "the address does not lead to an HTML page" }

// navigation is one load of the main frame, with its redirects.
type navigation struct {
	request  string
	first    string // the address that it began with
	url      string // the address that it has reached
	status   int
	failure  string // Chromium's name for it
	received int
	sized    bool // its length is declared
	stream   page.Stream
}

const noteBrokeOff page.Note = "The connection broke before the page had all arrived, so its end is missing."

// brokeOff is false if the page itself stopped its loading.
func (n navigation) brokeOff() bool { return n.failure != "" && n.failure != "net::ERR_ABORTED" }

// navigationLog follows the main frame from address to address, and holds the page to
// its limits on redirects and size.
type navigationLog struct {
	mainFrame proto.PageFrameID
	abort     context.CancelCauseFunc
	cutShort  func() // stops the load, and keeps what has come

	mu       sync.Mutex
	latest   *navigation
	shown    *navigation // the one whose document the tab has
	hops     int
	received int
}

func newNavigationLog(mainFrame proto.PageFrameID, abort context.CancelCauseFunc, cutShort func()) *navigationLog {
	return &navigationLog{mainFrame: mainFrame, abort: abort, cutShort: cutShort, latest: &navigation{}, shown: &navigation{}}
}

// navigationEvent holds the fields of all the events that the log reads.
type navigationEvent struct {
	RequestID  string
	FrameID    proto.PageFrameID
	Type       proto.NetworkResourceType
	ErrorText  string
	DataLength int
	Request    struct{ URL string }
	Response   struct {
		Status  int
		Headers struct {
			Length      string `json:"Content-Length"`
			LengthHTTP2 string `json:"content-length"`
		}
	}
	Frame struct {
		ID       proto.PageFrameID
		MimeType string
	}
}

var navigationHandlers = map[string]func(*navigationLog, *navigationEvent){
	"Network.requestWillBeSent": (*navigationLog).noteRequest,
	"Network.responseReceived":  (*navigationLog).noteResponse,
	"Network.dataReceived":      (*navigationLog).noteData,
	"Page.frameNavigated":       (*navigationLog).noteDocument,
	"Network.loadingFailed":     (*navigationLog).noteFailure,
}

func (l *navigationLog) notice(event devtools.Event) {
	var r navigationEvent
	if handle := navigationHandlers[event.Method]; handle != nil && event.Decode(&r) {
		l.mu.Lock()
		defer l.mu.Unlock()
		handle(l, &r)
	}
}

// current returns the latest navigation, and the one whose document the tab has.
func (l *navigationLog) current() (latest, shown navigation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return *l.latest, *l.shown
}

func (l *navigationLog) noteRequest(r *navigationEvent) {
	if r.Type != proto.NetworkResourceTypeDocument || r.FrameID != l.mainFrame {
		return
	}
	if r.RequestID != l.latest.request {
		l.latest = &navigation{request: r.RequestID, first: r.Request.URL}
	}
	l.latest.url = r.Request.URL
	if l.hops > page.MaxRedirects {
		l.abort(page.ErrTooManyRedirects)
	}
	l.hops++
}

func (l *navigationLog) noteResponse(r *navigationEvent) {
	if r.RequestID == l.latest.request {
		l.latest.status, l.latest.sized = r.Response.Status, r.Response.Headers.Length+r.Response.Headers.LengthHTTP2 != ""
	}
}

// noteDocument is not reached by a download, which leaves the page before it in place.
func (l *navigationLog) noteDocument(r *navigationEvent) {
	if r.Frame.ID != l.mainFrame {
		return
	}
	l.shown = l.latest
	if kind := r.Frame.MimeType; kind != "text/html" && kind != "application/xhtml+xml" {
		l.abort(&NotHTMLError{URL: l.latest.first})
	}
}

// noteData counts bytes after decompression, which the proxy cannot see.
func (l *navigationLog) noteData(r *navigationEvent) {
	l.received += r.DataLength
	if r.RequestID == l.latest.request {
		l.latest.received += r.DataLength
		if !l.latest.sized && l.latest.stream.NotePart(time.Now()) {
			l.cutShort()
		}
	}
	switch {
	case l.latest.received > page.MaxTextBytes:
		l.abort(page.ErrTextTooLarge)
	case l.received > page.MaxTransferBytes:
		l.abort(page.ErrTransferTooLarge)
	}
}

func (l *navigationLog) noteFailure(r *navigationEvent) {
	if r.RequestID == l.latest.request {
		l.latest.failure = r.ErrorText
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
