package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/canon"
	"picket/mcp"
)

// listPatience is how long a client's list waits for the servers to confirm theirs.
const listPatience = 2 * time.Second

func (g *Gateway) addHooks(hooks *server.Hooks) {
	// A server need not announce a change, so each list asks again. A server
	// that is at work may be unable to answer, and would be taken for hung.
	hooks.AddBeforeListTools(func(ctx context.Context, _ any, _ *protocol.ListToolsRequest) {
		for _, b := range g.backends {
			if b.isIdle() {
				b.invalidate()
			}
		}
		g.awaitAll(ctx, listPatience)
		g.currentView(ctx)
	})
	hooks.AddAfterListTools(func(_ context.Context, _ any, _ *protocol.ListToolsRequest, result *protocol.ListToolsResult) {
		result.Tools = slices.DeleteFunc(slices.Clone(result.Tools), isHeld)
	})
	hooks.AddOnError(g.recordUnknown)
	hooks.AddAfterListResourceTemplates(hideFallback)
	hooks.AddAfterInitialize(func(_ context.Context, _ any, _ *protocol.InitializeRequest, result *protocol.InitializeResult) {
		result.Instructions = g.instructions()
	})
	hooks.AddAfterDiscover(func(_ context.Context, _ any, _ *protocol.DiscoverRequest, result *protocol.DiscoverResult) {
		result.Instructions = g.instructions()
	})
}

// recordUnknown takes a request that mcp-go has refused through the gate, for its
// record. The name is the caller's own text, so it is left out.
func (g *Gateway) recordUnknown(ctx context.Context, _ any, _ protocol.MCPMethod, _ any, err error) {
	deny := func(context.Context, *mcp.Call) error { return &mcp.Denial{Rule: "unknown"} }
	for name, notFound := range map[string]error{
		"unknown_tool": server.ErrToolNotFound, "unknown_prompt": server.ErrPromptNotFound, "unknown_resource": server.ErrResourceNotFound,
	} {
		if errors.Is(err, notFound) {
			_ = g.config.Server.Gate.Pass(ctx, &mcp.Call{Name: name}, []mcp.Check{deny}, nil) // it can only deny
		}
	}
}

func (g *Gateway) instructions() string {
	v := g.view.Load()
	var sections []string
	for _, r := range v.reviews {
		var parts struct {
			Text string `json:"instructions"`
		}
		if r.Item.Kind == canon.KindInstructions && v.served[r.Item.ID] != "" && json.Unmarshal(r.Item.Definition, &parts) == nil {
			sections = append(sections, fmt.Sprintf("About the tools named %s*:\n%s", g.backendOf(r.Item.ID).listedName(""), parts.Text))
		}
	}
	return strings.Join(sections, "\n\n")
}
