package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/devtools"
	"picket/browser/egress"
	"picket/page"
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

// brokeOff is false for a navigation that was merely abandoned.
func (s stage) brokeOff() bool { return s.failure != "" && s.failure != "net::ERR_ABORTED" }

// journey follows the main frame from address to address, and holds the page to
// its limits on redirects and size.
type journey struct {
	mainFrame proto.PageFrameID
	abort     context.CancelCauseFunc

	mu       sync.Mutex
	stage    stage
	hops     int
	received int
}

func newJourney(mainFrame proto.PageFrameID, abort context.CancelCauseFunc) *journey {
	return &journey{mainFrame: mainFrame, abort: abort}
}

// report holds the fields of all the events that a journey reads.
type report struct {
	RequestID  string
	FrameID    proto.PageFrameID
	Type       proto.NetworkResourceType
	ErrorText  string
	DataLength int
	Request    struct{ URL string }
	Response   struct {
		Status   int
		MimeType string
	}
}

var journeyHandlers = map[string]func(*journey, *report){
	"Network.requestWillBeSent": (*journey).depart,
	"Network.responseReceived":  (*journey).arrive,
	"Network.dataReceived":      (*journey).receive,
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

func (j *journey) latest() stage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.stage
}

func (j *journey) depart(r *report) {
	if r.Type != proto.NetworkResourceTypeDocument || r.FrameID != j.mainFrame {
		return
	}
	if r.RequestID != j.stage.request {
		// The status stays, for a navigation that is abandoned.
		j.stage = stage{request: r.RequestID, first: r.Request.URL, status: j.stage.status}
	}
	j.stage.url = r.Request.URL
	if j.hops > page.MaxRedirects {
		j.abort(page.ErrTooManyRedirects)
	}
	j.hops++
}

func (j *journey) arrive(r *report) {
	if r.RequestID != j.stage.request {
		return
	}
	j.stage.status = r.Response.Status
	if kind := r.Response.MimeType; kind != "text/html" && kind != "application/xhtml+xml" {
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

// explain says why the main frame has no page, given Chromium's name for it.
func (v *visit) explain(failure string) error {
	stage := v.journey.latest()
	code := strings.TrimPrefix(failure, "net::")
	if target, err := url.Parse(stage.url); err == nil {
		if err := v.gate.Failure(target); err != nil && stage.url != "" {
			return err
		}
	}
	switch {
	case code == "ERR_ABORTED":
		return &NotHTMLError{URL: stage.first} // a download, or no content
	case code == "ERR_HTTP_RESPONSE_CODE_FAILURE" && stage.status != 0:
		return statusFailure(stage.status)
	case code == "ERR_INVALID_AUTH_CREDENTIALS":
		return statusFailure(http.StatusUnauthorized)
	case code == "ERR_UNSAFE_REDIRECT", code == "ERR_UNKNOWN_URL_SCHEME":
		return egress.ErrScheme
	case code == "ERR_TOO_MANY_REDIRECTS":
		return page.ErrTooManyRedirects
	case strings.HasPrefix(code, "ERR_CERT"):
		return &egress.Failure{Cause: fmt.Sprintf("%s (%s)", egress.BadCertificate, code)}
	}
	return &egress.Failure{Cause: fmt.Sprintf("the browser could not load the page (%s)", code)}
}

func statusFailure(status int) error {
	return &egress.Failure{Cause: strings.TrimSpace(fmt.Sprint("the server answered HTTP ", status, " ", http.StatusText(status)))}
}

func checkPage(ctx context.Context, guard *egress.Guard, address string) error {
	target, err := url.Parse(address)
	if err != nil {
		return egress.ErrBadURL
	}
	return guard.CheckPage(ctx, target)
}

func withoutUser(address string) string {
	target, err := url.Parse(address)
	if err != nil || target.User == nil {
		return address
	}
	target.User = nil
	return target.String()
}

// Each cross-site frame or worker may cost a process or a thread.
const (
	maxFrames   = 300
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
