package gateway

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/audit"
	"picket/internal/gateway/screen"
	"picket/internal/gateway/upstream"
	"picket/internal/govern"
	"picket/internal/overrule"
	"picket/mcp"
)

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("the server gave no answer or progress for %s (--timeout); it may still carry out the call", time.Duration(e))
}

// forward sends an admitted call to its server, and returns the screened result.
func (r route) forward(ctx context.Context, call *mcp.Call, access screen.Access, request upstream.Request) (jsontext.Value, screen.Tally, error) {
	// Progress and errors can be as private as a result.
	if err := r.config.Server.Gate.NoteServed(ctx, govern.Served{Server: r.backend.prefix}); err != nil {
		return nil, screen.Tally{}, err
	}
	result, err := r.exchange(ctx, call, request)
	if err != nil {
		return nil, screen.Tally{}, err
	}
	result, tally, err := r.ledger.Screen(overrule.WithCall(ctx, r.backend.prefix, call.Arguments), r.config.Screen, access, result)
	if err == nil && govern.ShowsLinks(r.action) {
		err = r.config.Server.Gate.NoteServed(ctx, govern.Served{Server: r.backend.prefix, Text: govern.Strings(result)})
	}
	switch {
	case len(tally.Withheld) > 0:
		call.Outcome = audit.Entry{Decision: "quarantine"}
	case tally.Redacted > 0:
		call.Outcome = audit.Entry{Decision: "redact"}
	}
	return result, tally, err
}

func (r route) exchange(ctx context.Context, call *mcp.Call, request upstream.Request) (jsontext.Value, error) {
	// The server may have changed since the gate's check.
	conn, _, err := r.vetted(ctx)
	if err != nil {
		return nil, err
	}
	waiting, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(r.config.Timeout, func() { cancel(timeoutError(r.config.Timeout)) })
	defer silence.Stop()
	request.OnProgress = func(fields map[string]any) {
		silence.Reset(r.config.Timeout)
		r.passProgress(ctx, call, fields)
	}
	defer r.backend.track(&flight{ctx: ctx, silence: silence})()

	result, err := conn.Do(waiting, request)
	if refusal, ok := errors.AsType[*upstream.Error](err); ok {
		return nil, r.screened(ctx, fmt.Errorf("%w:\n\n%s", refusal, refusal.Message))
	}
	if err != nil && ctx.Err() == nil {
		r.backend.invalidate() // it may have crashed, hung or forgotten its session
		return nil, r.screened(ctx, err)
	}
	return result, err
}

func (r route) passProgress(ctx context.Context, call *mcp.Call, fields map[string]any) {
	meta := call.Request.Params.Meta
	progress, isNumber := fields["progress"].(float64)
	if meta == nil || meta.ProgressToken == nil || !isNumber {
		return
	}
	report := map[string]any{"progressToken": meta.ProgressToken, "progress": progress}
	if total, ok := fields["total"].(float64); ok {
		report["total"] = total
	}
	if message, ok := fields["message"].(string); ok {
		report["message"] = r.config.Screen.Text(ctx, message)
	}
	// Progress is advisory: a client that misses it still gets the result.
	_ = r.server.Core().SendNotificationToClient(ctx, string(protocol.MethodNotificationProgress), report)
}
