package upstream

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/frame"
)

// hello is what a server says about itself.
type hello struct {
	Version      string                    `json:"protocolVersion"`
	Instructions string                    `json:"instructions"`
	Capabilities map[string]jsontext.Value `json:"capabilities"`
}

func (c *Conn) identity() map[string]string {
	return map[string]string{"name": "picket", "version": c.options.Version}
}

// greet tries the handshake first. Nearly every server has it, and some never
// answer a method that they do not know.
func (c *Conn) greet(ctx, lifetime context.Context) error {
	err := c.shakeHands(ctx)
	if err == nil || ctx.Err() != nil {
		return err
	}
	c.stateless = true
	c.useVersion(protocol.ProtocolVersion20260728)
	if c.ask(ctx, Request{Method: protocol.MethodServerDiscover}, &c.hello) != nil {
		return fmt.Errorf("the handshake failed: %w", err)
	}
	go c.listen(lifetime)
	return nil
}

func (c *Conn) shakeHands(ctx context.Context) error {
	capabilities := map[string]struct{}{}
	if c.options.Sample != nil {
		capabilities["sampling"] = struct{}{}
	}
	params := map[string]any{
		"protocolVersion": protocol.LATEST_LEGACY_PROTOCOL_VERSION,
		"clientInfo":      c.identity(),
		"capabilities":    capabilities,
	}
	if err := c.ask(ctx, Request{Method: protocol.MethodInitialize, Params: params}, &c.hello); err != nil {
		return err
	}
	if !protocol.IsValidProtocolVersion(c.hello.Version) {
		return errors.New("the server speaks an unknown revision of MCP")
	}
	c.useVersion(c.hello.Version)
	c.notify(ctx, protocol.MethodNotificationInitialized, nil)
	return nil
}

func (c *Conn) useVersion(version string) {
	if link, ok := c.link.(transport.HTTPConnection); ok {
		link.SetProtocolVersion(version)
	}
}

// listen keeps open the request on which a stateless server reports changes.
func (c *Conn) listen(lifetime context.Context) {
	const pause = 5 * time.Second
	wanted := map[string]bool{"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true}
	for {
		_, err := c.Do(lifetime, Request{Method: protocol.MethodSubscriptionsListen, Params: map[string]any{"notifications": wanted}})
		if _, refused := errors.AsType[*Error](err); refused {
			return
		}
		select {
		case <-lifetime.Done():
			return
		case <-time.After(pause):
		}
	}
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
