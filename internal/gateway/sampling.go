package gateway

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/internal/govern"
	"picket/internal/govern/approval"
	"picket/mcp"
)

// sample passes a server's request to the client's model, through the gate and the screen.
func (g *Gateway) sample(b *backend, params jsontext.Value) (result *protocol.CreateMessageResult, err error) {
	f := b.flightOfSoleCaller()
	if f == nil || server.IsModernRequest(f.ctx) || mcp.ClientCapabilities(f.ctx).Sampling == nil {
		return nil, errors.New("sampling needs a call in flight, from one client that takes sampling requests")
	}
	// The client may ask its person first.
	f.silence.Reset(approval.Lifetime)
	defer f.silence.Reset(g.config.Timeout)

	call := &mcp.Call{Call: govern.Call{Name: b.listedName("sampling")}, Arguments: []byte(params)}
	err = g.server.Pass(f.ctx, call, nil, func(ctx context.Context) error {
		screened, _, err := g.config.Screen.JSON(ctx, params)
		if err != nil {
			return err
		}
		var request protocol.CreateMessageRequest
		if err := json.Unmarshal(screened, &request.CreateMessageParams); err != nil {
			return errors.New("the sampling request has the wrong shape")
		}
		request.IncludeContext = ""                                 // the server may not read the conversation
		result, err = g.server.Core().RequestSampling(ctx, request) //nolint:staticcheck // current in the revisions with a handshake
		return err
	})
	return result, err
}
