// Package upstream is the client for the MCP servers behind the gateway, and for
// those that canon scans. It keeps what a server sends as raw JSON, so that what
// is vetted is all that was said, and checks every frame before it is used.
package upstream

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/canon"
	"picket/internal/frame"
)

const (
	// startTimeLimit bounds a start, which may download a package, and the reading of the lists.
	startTimeLimit = 2 * time.Minute
	// notifyTimeLimit bounds a notification to a server that has stopped reading.
	notifyTimeLimit = 2 * time.Second
)

var errSlow = errors.New("the server did not answer within 2 minutes")

// Options are a connection's ties to its owner. Any of them may be zero.
type Options struct {
	Version string // of this program, as told to the server
	// Log gets each line of the server's stderr, and any stray output.
	Log func(line string)
	// OnListChanged is called before any later frame of the same stream is used.
	OnListChanged func()
	// Sample answers a sampling request. Without it they are refused.
	Sample func(ctx context.Context, params jsontext.Value) (any, error)
}

// Conn is a connection to one server. It is safe for concurrent use.
type Conn struct {
	name    string
	offers  func(tool string) bool
	options Options
	link    transport.Interface
	process *process // nil for HTTP
	end     context.CancelFunc

	hello     hello
	stateless bool // the server speaks only the revisions that have no handshake

	lastID   atomic.Int64
	progress sync.Map // request id → func(map[string]any)
	tools    sync.Map // name → *protocol.Tool, which says how it must be called
}

// Connect starts or reaches a server and greets it. A started server's
// environment is launch.Env and nothing else. The context bounds only this call.
func Connect(ctx context.Context, launch canon.Launch, options Options) (*Conn, error) {
	if options.Log == nil {
		options.Log = func(string) {}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeLimit, errSlow)
	defer cancel()
	lifetime, end := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, end)()
	c := &Conn{name: launch.Name, offers: launch.Offers, options: options, end: end}
	var err error
	if launch.Command != "" {
		c.process = newProcess(launch, options.Log)
		c.link = c.process
	} else if c.link, err = newHTTPLink(launch); err != nil {
		return nil, err
	}
	c.link.SetNotificationHandler(c.onNotification)
	if link, ok := c.link.(transport.BidirectionalInterface); ok {
		link.SetRequestHandler(c.onRequest)
	}
	if err := c.link.Start(lifetime); err != nil {
		return nil, withoutAddress(err)
	}
	if err := c.greet(ctx, lifetime); err != nil {
		c.Close(lifetime)
		return nil, err
	}
	return c, nil
}

// Done is closed when a started server has exited.
func (c *Conn) Done() <-chan struct{} {
	if c.process == nil {
		return nil
	}
	return c.process.exited
}

// Close ends the connection and the server's process tree. The server gets a
// moment to exit by itself, unless ctx is done.
func (c *Conn) Close(ctx context.Context) {
	if c.process != nil {
		c.process.askToExit(ctx)
	}
	c.end()
	_ = c.link.Close() // nothing more can be done about a server that will not say goodbye
}

// notify sends what needs no answer. If it is lost, the next request fails too.
func (c *Conn) notify(ctx context.Context, method protocol.MCPMethod, fields map[string]any) {
	ctx, cancel := context.WithTimeout(ctx, notifyTimeLimit)
	defer cancel()
	notification := protocol.JSONRPCNotification{JSONRPC: protocol.JSONRPC_VERSION}
	notification.Method, notification.Params.AdditionalFields = string(method), fields
	_ = c.link.SendNotification(ctx, notification)
}

func (c *Conn) onNotification(notification protocol.JSONRPCNotification) {
	switch notification.Method {
	case protocol.MethodNotificationToolsListChanged, protocol.MethodNotificationPromptsListChanged,
		protocol.MethodNotificationResourcesListChanged:
		if c.options.OnListChanged != nil {
			c.options.OnListChanged()
		}
	case string(protocol.MethodNotificationProgress):
		token, _ := notification.Params.AdditionalFields["progressToken"].(string)
		if report, found := c.progress.Load(token); found {
			report.(func(map[string]any))(notification.Params.AdditionalFields)
		}
	}
}

// onRequest answers pings and allowed sampling. A server may not question the
// person: it could imitate a request for approval.
func (c *Conn) onRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	var result any = struct{}{}
	var err error
	switch method := protocol.MCPMethod(request.Method); {
	case method == protocol.MethodSamplingCreateMessage && c.options.Sample != nil:
		result, err = c.options.Sample(ctx, jsontext.Value(request.RawSamplingParams))
	case method != protocol.MethodPing:
		err = errors.New("refused by Picket's gateway")
	}
	var encoded []byte
	if err == nil {
		encoded, err = json.Marshal(result, frame.Lenient)
	}
	if err != nil {
		return transport.NewJSONRPCErrorResponse(request.ID, protocol.METHOD_NOT_FOUND, err.Error(), nil), nil
	}
	return transport.NewJSONRPCResultResponse(request.ID, encoded), nil
}
