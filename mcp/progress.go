package mcp

import (
	"context"
	"sync/atomic"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

type progressKey struct{}

// withProgress lets a tool report its steps, if the client asked for them.
func (s *Server) withProgress(ctx context.Context, request protocol.CallToolRequest) context.Context {
	if request.Params.Meta == nil || request.Params.Meta.ProgressToken == nil {
		return ctx
	}
	var steps atomic.Int64
	return context.WithValue(ctx, progressKey{}, func(message string) {
		// Progress is advisory: a client that misses it still gets the result.
		_ = s.core.SendNotificationToClient(ctx, "notifications/progress", map[string]any{
			"progressToken": request.Params.Meta.ProgressToken,
			"progress":      steps.Add(1),
			"message":       message,
		})
	})
}

// progressOf returns the function that reports a call's steps, or nil.
func progressOf(ctx context.Context) func(string) {
	report, _ := ctx.Value(progressKey{}).(func(string))
	return report
}
