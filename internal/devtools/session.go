package devtools

import (
	"context"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"
)

// Session talks to one target: the browser, a tab, a cross-site frame or a
// worker. The target runs its commands in the order in which they were started.
type Session struct {
	conn     *Conn
	id       proto.TargetSessionID
	listener atomic.Pointer[func(Event)]
}

// Start sends a command and does not wait, so that several share a round trip.
func (s *Session) Start(request proto.Request) *Call {
	return s.conn.start(s, request.ProtoReq(), request)
}

// Do sends a command and decodes its reply into result, which may be nil.
func (s *Session) Do(ctx context.Context, request proto.Request, result any) error {
	return s.Start(request).Wait(ctx, result)
}

// With returns the session as a client for rod's typed calls, bound to ctx.
func (s *Session) With(ctx context.Context) proto.Client { return client{s, ctx} }

// Listen sets the function that gets the session's events, in order. It runs on
// the connection's reader, so it may Start commands but must never wait.
func (s *Session) Listen(listener func(Event)) { s.listener.Store(&listener) }

type client struct {
	session *Session
	ctx     context.Context
}

func (c client) GetContext() context.Context { return c.ctx }

func (c client) Call(ctx context.Context, _, method string, params any) ([]byte, error) {
	call := c.session.conn.start(c.session, method, params)
	if err := call.Wait(ctx, nil); err != nil {
		return nil, err
	}
	return call.result, nil
}

// Raw is a command, or a form of one, that is newer than rod's types.
type Raw struct {
	Method string
	Params map[string]any
}

// ProtoReq implements proto.Request.
func (r Raw) ProtoReq() string { return r.Method }

// MarshalJSON encodes the parameters.
func (r Raw) MarshalJSON() ([]byte, error) { return encode(r.Params) }

// Call is a command that has been sent.
type Call struct {
	session *Session
	method  string
	done    chan struct{}
	result  []byte
	err     error
}

// Wait decodes the reply into result, which may be nil. It fails with an *Error,
// with ErrGone, or with the cause of ctx.
func (c *Call) Wait(ctx context.Context, result any) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.done:
	}
	if c.err != nil || result == nil {
		return c.err
	}
	return decode(c.result, result)
}

func (c *Call) finish(result []byte, err error) *Call {
	c.result, c.err = result, err
	close(c.done)
	return c
}

// WaitAll waits for every call and returns the first failure.
func WaitAll(ctx context.Context, calls ...*Call) error {
	for _, call := range calls {
		if err := call.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// Event is a notice from a target.
type Event struct {
	Session *Session
	Method  string
	params  []byte
}

// Decode reads the event's parameters into params, and reports whether they fit.
func (e Event) Decode(params any) bool { return decode(e.params, params) == nil }
