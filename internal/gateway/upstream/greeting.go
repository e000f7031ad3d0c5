package upstream

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/pause"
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
	const retryInterval = 5 * time.Second
	wanted := map[string]bool{"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true}
	for {
		_, err := c.Do(lifetime, Request{Method: protocol.MethodSubscriptionsListen, Params: map[string]any{"notifications": wanted}})
		if _, refused := errors.AsType[*Error](err); refused || !pause.For(lifetime, retryInterval) {
			return
		}
	}
}
