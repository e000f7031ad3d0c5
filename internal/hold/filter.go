// Package hold pauses what a browser context sends, outside the page and before
// a byte leaves. It sits in the context's proxy, so it sees every frame, worker,
// popup, beacon, redirect and WebSocket alike, and no script can get round it.
// It also adds secrets to requests, so that they never enter the browser.
package hold

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"picket/internal/egress"
	"picket/internal/page"
)

// MethodMessage is the method of a message on a WebSocket.
const MethodMessage = "WEBSOCKET"

// Request is an HTTP request, or a message on a WebSocket, that is about to leave.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
	// HasPassword says that it holds the placeholder of a password.
	HasPassword bool
	Source
}

// Rules decide what leaves.
type Rules interface {
	// Judge returns nil for a request that is free. It may remove headers.
	Judge(*Request) Check
	// Watches reports whether a request may need judging, before its body is known.
	Watches(*Request) bool
}

// Check admits a request by returning nil. If it returns a *Waiting, the request
// is held, and the Check is called again at Resume.
type Check func() error

// Waiting says that a request waits for the answer to a question.
type Waiting struct{ Question error }

func (w *Waiting) Error() string { return w.Question.Error() }
func (w *Waiting) Unwrap() error { return w.Question }

// Dropped refuses a request without failing the step that caused it.
type Dropped page.Note

func (d Dropped) Error() string { return string(d) }

// SeeOther answers a request with a redirect to this address, and sends nothing.
type SeeOther string

func (SeeOther) Error() string { return "the request was answered with a redirect" }

// maxBody bounds a request, since it is kept whole while it is judged.
const maxBody = 128 << 20

var errBodyTooLarge = errors.New("the page tried to send more than 128 MiB at once, which was stopped")

// Filter is the egress.Inspector of one browser context.
type Filter struct {
	rules Rules // may be nil

	mu          sync.Mutex
	proxy       *egress.Proxy
	inspectAll  bool
	credentials []*egress.Credential
	stoppedLoad bool // since Outcome was called
	password    *Password
	readOnly    bool
	sources     map[string]Source
	held        []*heldRequest
	replay      *heldRequest // a navigation that has been allowed, and is being repeated
	refusal     error        // the first since Outcome was called
	notes       []page.Note
}

// New returns a Filter that applies rules, which may be nil.
func New(rules Rules) *Filter { return &Filter{rules: rules, sources: map[string]Source{}} }

// Attach puts the Filter in a proxy that is not yet open.
func (f *Filter) Attach(proxy *egress.Proxy) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.proxy != proxy {
		f.proxy = proxy
		proxy.Inspect(f)
	}
	if f.inspectAll {
		proxy.EndTLS()
	}
}

// InspectAll extends the Filter to what is sent over TLS. Until then sites talk
// to the browser itself, so an ordinary visit looks like any other.
func (f *Filter) InspectAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.inspectAll = true; f.proxy != nil {
		f.proxy.EndTLS()
	}
}

func (f *Filter) inspectsAll() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.inspectAll
}

// AddCredential adds a header to the first-party requests that it covers, in place of any earlier one's.
func (f *Filter) AddCredential(credential *egress.Credential) {
	f.InspectAll()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.credentials = append([]*egress.Credential{credential}, f.credentials...)
}

// SetReadOnly refuses from now on every message, and every request but GET and HEAD.
func (f *Filter) SetReadOnly() {
	f.InspectAll()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.readOnly = true
}

func (f *Filter) isReadOnly() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.readOnly
}

// OnlyReads reports whether a method is GET, HEAD, or the OPTIONS by which a browser asks ahead.
func (r *Request) OnlyReads() bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead ||
		r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
}

// RoundTrip implements egress.Inspector.
func (f *Filter) RoundTrip(outgoing *http.Request, next http.RoundTripper) (*http.Response, error) {
	if held := f.takeReplay(outgoing.URL); held != nil {
		return held.send(outgoing.Context())
	}
	request := &Request{Method: outgoing.Method, URL: outgoing.URL, Header: outgoing.Header, Source: f.sourceOf(outgoing)}
	if f.isReadOnly() && !request.OnlyReads() {
		return refused(request), nil
	}
	if outgoing.Body != nil {
		defer outgoing.Body.Close()
		var err error
		if request.Body, err = io.ReadAll(io.LimitReader(outgoing.Body, maxBody+1)); err != nil {
			return nil, err
		}
	}
	send := f.sender(request, next)
	held, err := f.judge(request, send)
	elsewhere, redirects := errors.AsType[SeeOther](err)
	switch {
	case redirects:
		return &http.Response{StatusCode: http.StatusSeeOther, Header: http.Header{"Location": {string(elsewhere)}}, Body: http.NoBody}, nil
	case err != nil:
		return refused(request), nil
	case held == nil:
		return send(outgoing.Context())
	case f.await(outgoing.Context(), held):
		return held.send(outgoing.Context())
	}
	return refused(request), nil
}

// AdmitMessage implements egress.Inspector.
func (f *Filter) AdmitMessage(handshake *http.Request, message []byte) bool {
	if f.isReadOnly() {
		return false
	}
	request := &Request{Method: MethodMessage, URL: handshake.URL, Header: handshake.Header.Clone(), Body: message, Source: f.sourceOf(handshake)}
	held, err := f.judge(request, nil)
	return err == nil && (held == nil || f.await(handshake.Context(), held))
}

type sendFunc func(context.Context) (*http.Response, error)

// sender fixes now which secrets a request gets, however long it is held.
func (f *Filter) sender(request *Request, next http.RoundTripper) sendFunc {
	f.mu.Lock()
	credentials, password := f.credentials, f.password
	f.mu.Unlock()
	request.HasPassword = password.isIn(request)
	return func(ctx context.Context) (*http.Response, error) {
		var scrub egress.Scrubber
		signed := *request
		signed.Header = request.Header.Clone()
		if password.fillIn(&signed) {
			scrub = password.Scrub
		}
		outgoing, err := http.NewRequestWithContext(ctx, signed.Method, "", bytes.NewReader(signed.Body))
		if err != nil {
			return nil, err
		}
		outgoing.URL, outgoing.Header = signed.URL, signed.Header
		for _, credential := range credentials {
			if request.FirstParty && credential.AppliesTo(request.Method, request.URL) {
				credential.AddTo(outgoing)
				scrub = credential.Scrub
				break
			}
		}
		if scrub == nil {
			return next.RoundTrip(outgoing)
		}
		return scrub.RoundTrip(outgoing, next)
	}
}

// judge returns neither a held request nor an error if the request may leave now.
func (f *Filter) judge(request *Request, send sendFunc) (*heldRequest, error) {
	var check Check
	if len(request.Body) > maxBody {
		check = func() error { return errBodyTooLarge }
	} else if f.rules != nil {
		check = f.rules.Judge(request)
	}
	if check == nil {
		return nil, nil
	}
	err := f.questionAhead(request)
	if err == nil {
		err = check()
	}
	if _, redirects := errors.AsType[SeeOther](err); redirects {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stoppedLoad = f.stoppedLoad || err != nil && request.Top
	if waiting, waits := errors.AsType[*Waiting](err); waits {
		return f.hold(&heldRequest{Request: request, check: check, question: waiting.Question, send: send, decided: make(chan bool, 1)})
	}
	f.noteRefusal(err)
	return nil, err
}

// noteRefusal needs the lock held.
func (f *Filter) noteRefusal(err error) {
	if dropped, ok := errors.AsType[Dropped](err); !ok && f.refusal == nil {
		f.refusal = err
	} else if ok && dropped != "" && !slices.Contains(f.notes, page.Note(dropped)) {
		f.notes = append(f.notes, page.Note(dropped))
	}
}

// refused answers for the server, since a browser repeats a request that is hung
// up on. No content leaves a page in place. A script gets an error that it will
// neither retry nor take for the end of its session.
func refused(request *Request) *http.Response {
	status := http.StatusConflict
	if request.Navigates {
		status = http.StatusNoContent
	}
	return &http.Response{StatusCode: status, Header: http.Header{"Cache-Control": {"no-store"}}, Body: http.NoBody}
}
