package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/canon"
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
		isSlow := func(b *backend) bool { return !b.hasRun() && time.Now().After(g.slowAfter) }
		awaitAll(ctx, slices.DeleteFunc(slices.Clone(g.backends), isSlow), listPatience)
		g.currentView(ctx)
	})
	hooks.AddAfterListTools(func(_ context.Context, _ any, _ *protocol.ListToolsRequest, result *protocol.ListToolsResult) {
		result.Tools = slices.DeleteFunc(slices.Clone(result.Tools), isHeld)
	})
	hooks.AddAfterListResourceTemplates(hideFallback)
	hooks.AddAfterInitialize(func(_ context.Context, _ any, _ *protocol.InitializeRequest, result *protocol.InitializeResult) {
		result.Instructions = g.instructions()
	})
	hooks.AddAfterDiscover(func(_ context.Context, _ any, _ *protocol.DiscoverRequest, result *protocol.DiscoverResult) {
		result.Instructions = g.instructions()
	})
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
