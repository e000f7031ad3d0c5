// Package devtools speaks the Chrome DevTools Protocol: one connection to a
// browser, sessions on it, and a tab with all of its frames.
//
// Commands and results are rod's proto types. The connection is Picket's own, so
// that commands can be pipelined and no message can cause a panic.
package devtools

import (
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/go-rod/rod/lib/proto"
)

// ErrGone says that the browser or the tab crashed or was closed.
var ErrGone = errors.New("the browser or its tab has gone")

// Transport carries whole messages. Read and Send are each called from one
// goroutine, and Close makes both return.
type Transport interface {
	Read() ([]byte, error)
	Send(message []byte) error
	Close() error
}

// Conn is a connection to one browser.
type Conn struct {
	transport Transport
	wake      chan struct{}
	done      chan struct{}

	mu       sync.Mutex
	lastID   int64
	outbox   [][]byte // unbounded, so that an event handler can always send
	calls    map[int64]*Call
	sessions map[proto.TargetSessionID]*Session
	closed   bool
}

// message is a reply or an event.
type message struct {
	ID        int64                 `json:"id"`
	SessionID proto.TargetSessionID `json:"sessionId"`
	Method    string                `json:"method"`
	Params    jsontext.Value        `json:"params"`
	Result    jsontext.Value        `json:"result"`
	Error     *Error                `json:"error"`
}

type command struct {
	ID        int64                 `json:"id"`
	SessionID proto.TargetSessionID `json:"sessionId,omitempty"`
	Method    string                `json:"method"`
	Params    jsontext.Value        `json:"params"`
}

// Error is the browser's refusal of a command.
type Error struct {
	Method  string `json:"-"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Method, e.Message) }

// NewConn starts to serve a transport, and owns it from then on.
func NewConn(transport Transport) *Conn {
	c := &Conn{
		transport: transport,
		wake:      make(chan struct{}, 1),
		done:      make(chan struct{}),
		calls:     map[int64]*Call{},
		sessions:  map[proto.TargetSessionID]*Session{},
	}
	go c.readAll()
	go c.sendAll()
	return c
}

// Browser returns the session of the browser itself.
func (c *Conn) Browser() *Session { return c.session("") }

// Done is closed once the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the connection. Calls in progress fail with ErrGone.
func (c *Conn) Close() {
	c.mu.Lock()
	wasClosed := c.closed
	c.closed = true
	c.failCalls(func(*Call) bool { return true })
	c.mu.Unlock()
	if !wasClosed {
		close(c.done)
		_ = c.transport.Close()
	}
}

func (c *Conn) session(id proto.TargetSessionID) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[id] == nil {
		c.sessions[id] = &Session{conn: c, id: id}
	}
	return c.sessions[id]
}

// forget ends a session whose target crashed or detached; its calls get no reply.
func (c *Conn) forget(session *Session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sessions, session.id)
	c.failCalls(func(call *Call) bool { return call.session == session })
}

func (c *Conn) failCalls(match func(*Call) bool) {
	for id, call := range c.calls {
		if match(call) {
			delete(c.calls, id)
			call.finish(nil, ErrGone)
		}
	}
}

func (c *Conn) start(session *Session, method string, params any) *Call {
	call := &Call{session: session, method: method, done: make(chan struct{})}
	encoded, err := encode(params)
	if err != nil {
		return call.finish(nil, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || c.sessions[session.id] != session {
		return call.finish(nil, ErrGone)
	}
	c.lastID++
	line, err := encode(command{c.lastID, session.id, method, encoded})
	if err != nil {
		return call.finish(nil, err)
	}
	c.calls[c.lastID] = call
	c.outbox = append(c.outbox, line)
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return call
}

func (c *Conn) sendAll() {
	defer c.Close()
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		lines := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, line := range lines {
			if c.transport.Send(line) != nil {
				return
			}
		}
	}
}

func (c *Conn) readAll() {
	defer c.Close()
	for {
		line, err := c.transport.Read()
		if err != nil {
			return
		}
		var m message
		if err := decode(line, &m); err != nil {
			return
		}
		if m.Method != "" {
			c.deliverEvent(&m)
		} else {
			c.deliverReply(&m)
		}
	}
}

func (c *Conn) deliverEvent(m *message) {
	c.mu.Lock()
	session := c.sessions[m.SessionID]
	c.mu.Unlock()
	if session == nil {
		return
	}
	if listener := session.listener.Load(); listener != nil {
		(*listener)(Event{Session: session, Method: m.Method, params: m.Params})
	}
}

func (c *Conn) deliverReply(m *message) {
	c.mu.Lock()
	call := c.calls[m.ID]
	delete(c.calls, m.ID)
	c.mu.Unlock()
	switch {
	case call == nil:
	case m.Error != nil:
		m.Error.Method = call.method
		call.finish(nil, m.Error)
	default:
		call.finish(m.Result, nil)
	}
}
