package upstream

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/frame"
)

// Error is a server's own refusal of a request. Its message has not been screened.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("the server answered with error %d", e.Code) }

// Request is one request to a server.
type Request struct {
	Method protocol.MCPMethod
	Params map[string]any
	// OnProgress, if set, asks for progress and gets the fields of each report.
	OnProgress func(fields map[string]any)
}

// Do returns the result of a request. The server is told when ctx ends first.
func (c *Conn) Do(ctx context.Context, request Request) (jsontext.Value, error) {
	if c.needsTask(request) {
		return c.doAsTask(ctx, request)
	}
	return c.send(ctx, request)
}

func (c *Conn) send(ctx context.Context, request Request) (jsontext.Value, error) {
	id := c.lastID.Add(1)
	meta := map[string]any{}
	if request.OnProgress != nil {
		token := fmt.Sprint(id)
		meta["progressToken"] = token
		c.progress.Store(token, request.OnProgress)
		defer c.progress.Delete(token)
	}
	message, err := c.message(id, request, meta)
	if err != nil {
		return nil, err
	}
	response, err := c.link.SendRequest(ctx, message)
	switch {
	case ctx.Err() != nil:
		go c.notify(context.WithoutCancel(ctx), protocol.MethodNotificationCancelled, map[string]any{"requestId": id})
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, withoutAddress(err)
	case response.Error != nil:
		return nil, &Error{Code: response.Error.Code, Message: response.Error.Message}
	}
	result := jsontext.Value(response.Result)
	if result.Kind() != '{' {
		return nil, errors.New("the server's result is not an object")
	}
	return result, nil
}

func (c *Conn) ask(ctx context.Context, request Request, into any) error {
	result, err := c.Do(ctx, request)
	if err != nil {
		return err
	}
	if json.Unmarshal(result, into, frame.Lenient) != nil {
		return fmt.Errorf("the server's answer to %s has the wrong shape", request.Method)
	}
	return nil
}

// message adds what a stateless server needs with each request.
func (c *Conn) message(id int64, request Request, meta map[string]any) (transport.JSONRPCRequest, error) {
	if c.stateless {
		meta[protocol.MetaKeyProtocolVersion] = protocol.ProtocolVersion20260728
		meta[protocol.MetaKeyClientInfo] = c.identity()
		meta[protocol.MetaKeyClientCapabilities] = struct{}{}
	}
	fields := map[string]any{}
	maps.Copy(fields, request.Params)
	if len(meta) > 0 {
		fields["_meta"] = meta
	}
	params, err := json.Marshal(fields, frame.Lenient)
	message := transport.JSONRPCRequest{
		JSONRPC: protocol.JSONRPC_VERSION,
		ID:      protocol.NewRequestId(id),
		Method:  string(request.Method),
		Params:  jsontext.Value(params),
	}
	if c.stateless && c.process == nil {
		message.Header = c.headers(request, params)
	}
	return message, err
}

func (c *Conn) headers(request Request, params []byte) http.Header {
	header := http.Header{}
	for name, value := range protocol.StandardHeaders(protocol.ProtocolVersion20260728, request.Method, params) {
		header.Set(name, value)
	}
	if tool := c.toolOf(request); tool != nil {
		for name, value := range protocol.GenerateParamHeaders(tool, params) {
			header.Set(name, value)
		}
	}
	return header
}
