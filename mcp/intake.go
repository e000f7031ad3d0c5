package mcp

import (
	"context"
	"sync/atomic"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/internal/frame"
)

// intake checks every incoming frame, and counts the tool calls that have no answer yet.
type intake struct {
	unanswered atomic.Int64
}

// admit returns no refusal if a frame may be handed to mcp-go.
func (in *intake) admit(data []byte) (*frame.Envelope, *frame.Error) {
	envelope, refusal := frame.Parse(data)
	if refusal == nil && envelope.Method == string(protocol.MethodToolsCall) {
		in.unanswered.Add(1)
	}
	return envelope, refusal
}

func (in *intake) addHooks(hooks *server.Hooks) {
	hooks.AddOnSuccess(func(_ context.Context, _ any, method protocol.MCPMethod, _, _ any) { in.answered(method) })
	hooks.AddOnError(func(_ context.Context, _ any, method protocol.MCPMethod, _ any, _ error) { in.answered(method) })
}

func (in *intake) answered(method protocol.MCPMethod) {
	if method == protocol.MethodToolsCall {
		in.unanswered.Add(-1)
	}
}

// awaitAnswers returns when every tool call has its answer, or patience ends.
func (in *intake) awaitAnswers(patience time.Duration) {
	for end := time.Now().Add(patience); in.unanswered.Load() > 0 && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
}
