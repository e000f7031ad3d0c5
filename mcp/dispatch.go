package mcp

import (
	"context"
	legacy "encoding/json"
	"errors"
	"io"
	"maps"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/internal/frame"
)

// dispatcher runs the tool calls of a stdio session. mcp-go's own loop parses a
// frame a dozen times and encodes a result three times, which costs more than
// most tools do. So its handler gets the call without the arguments, which
// travel in the context, and the result is encoded here.
type dispatcher struct {
	core    *server.MCPServer
	replies io.Writer
	slots   chan struct{}

	mu      sync.Mutex
	session context.Context // nil while no call may start
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// dispatched is what the context of a call carries.
type dispatched struct {
	arguments jsontext.Value
	// registered says that mcp-go knows the call, so that the next frame can cancel it.
	registered func()
}

type dispatchedKey struct{}

func dispatchedIn(ctx context.Context) (call dispatched, found bool) {
	call, found = ctx.Value(dispatchedKey{}).(dispatched)
	return call, found
}

func addDispatchHooks(hooks *server.Hooks) {
	hooks.AddBeforeCallTool(func(ctx context.Context, _ any, request *protocol.CallToolRequest) {
		if call, found := dispatchedIn(ctx); found {
			request.Params.RawArguments = []byte(call.arguments)
			call.registered()
		}
	})
}

// open takes the context in which mcp-go serves the session.
func (d *dispatcher) open(session context.Context) context.Context {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.session, d.cancel = context.WithCancel(session)
	return session
}

// close cancels the calls, and waits for them to end.
func (d *dispatcher) close() {
	d.mu.Lock()
	if d.session != nil {
		d.session = nil
		d.cancel()
	}
	d.mu.Unlock()
	d.running.Wait()
}

// take starts a tool call. It leaves to mcp-go any other frame, and a call for which it has no room.
func (d *dispatcher) take(envelope frame.Envelope) bool {
	var params map[string]jsontext.Value
	if envelope.Method != string(protocol.MethodToolsCall) || envelope.ID == nil || json.Unmarshal(envelope.Params, &params, frame.Lenient) != nil {
		return false
	}
	arguments := params["arguments"]
	delete(params, "arguments")
	envelope.Params, _ = json.Marshal(params, frame.Lenient) // Both were just read as JSON.
	request, _ := json.Marshal(envelope, frame.Lenient)

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.session == nil || len(d.slots) == cap(d.slots) {
		return false
	}
	d.slots <- struct{}{}
	registered := make(chan struct{})
	call := dispatched{arguments, sync.OnceFunc(func() { close(registered) })}
	ctx := context.WithValue(d.session, dispatchedKey{}, call)
	d.running.Go(func() {
		defer func() { <-d.slots }()
		response := d.handle(ctx, request)
		call.registered()
		reply, err := encodeResponse(response)
		if err != nil {
			reply = (&frame.Error{ID: envelope.ID, Code: protocol.INTERNAL_ERROR, Message: "the call failed, or its result is not valid JSON"}).Reply()
		}
		_, _ = d.replies.Write(append(reply, '\n')) // A client that has gone needs no answer.
	})
	<-registered
	return true
}

// handle returns nil after a panic.
func (d *dispatcher) handle(ctx context.Context, request []byte) protocol.JSONRPCMessage {
	defer func() { _ = recover() }()
	return d.core.HandleMessage(ctx, request)
}

// encodeResponse has mcp-go encode all of a result but its two large members.
func encodeResponse(message protocol.JSONRPCMessage) ([]byte, error) {
	if message == nil {
		return nil, errors.New("no response")
	}
	response, _ := message.(protocol.JSONRPCResponse)
	result, isToolResult := response.Result.(*protocol.CallToolResult)
	if !isToolResult || result == nil {
		return legacy.Marshal(message)
	}
	large := map[string]any{"content": append([]protocol.Content{}, result.Content...)}
	small := *result
	if len(result.RawStructuredContent) > 0 {
		large["structuredContent"], small.StructuredContent = jsontext.Value(result.RawStructuredContent), nil
	}
	small.Content, small.RawStructuredContent = nil, nil
	encoded, err := small.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(encoded, &members); err != nil {
		return nil, err
	}
	whole := map[string]any{}
	for name, value := range members {
		whole[name] = value
	}
	maps.Copy(whole, large)
	response.Result = whole
	// Some clients take U+2028 for the end of a frame.
	return json.Marshal(response, frame.Lenient, json.Deterministic(true), jsontext.EscapeForJS(true))
}
