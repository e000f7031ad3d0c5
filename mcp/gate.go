package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/time/rate"

	"picket/internal/audit"
	"picket/internal/caller"
	"picket/internal/halt"
)

// Call is one request on its way through the Gate.
type Call struct {
	// Name is the tool, or the method of a request that is no tool call.
	Name string
	// Arguments is a JSON object. Read it rather than the Request's arguments.
	Arguments json.RawMessage
	Request   protocol.CallToolRequest

	// Outcome, if the run gives it a Decision, goes to the audit trail before the result leaves.
	Outcome audit.Entry
}

// Check admits a call by returning nil. Any error denies it.
type Check func(context.Context, *Call) error

// Denial is a Check's considered refusal.
type Denial struct {
	Rule    string // for the audit trail, so free of the call's own text
	Message string // for the caller
	// Result, if set, answers the call in place of Message, as a request for approval does.
	Result *protocol.CallToolResult
}

func (d *Denial) Error() string { return d.Message }

// Gate is what every call passes: the kill switch, the caller's rate, any
// further checks, and the audit trail. Whatever goes wrong denies the call.
type Gate struct {
	Halt  *halt.Switch
	Trail *audit.Trail
	Log   *slog.Logger
	// PerMinute is how many calls each caller may make. Zero means any number.
	PerMinute int
	// Checks apply to every call, ahead of the call's own.
	Checks []Check

	rates sync.Map // caller → *rate.Limiter
}

var errInternal = errors.New("internal error; the call was denied, and the server's log has the cause")

// Pass runs a call if it is admitted, and cancels it if Picket is stopped.
// If Pass returns an error, nothing that run produced may be used.
func (g *Gate) Pass(ctx context.Context, call *Call, checks []Check, run func(context.Context) error) (err error) {
	ctx, cancel := g.Halt.Watch(ctx)
	defer cancel()
	outcome := "denied"
	defer func(start time.Time) {
		if cause := recover(); cause != nil {
			g.Log.Error("panic", "tool", call.Name, "type", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
			err = errInternal
		}
		g.observe(ctx, call, outcome, start)
	}(time.Now())

	if err := g.admit(ctx, call, checks); err != nil {
		rule := "error"
		if denial, ok := errors.AsType[*Denial](err); ok {
			rule = denial.Rule
		}
		return errors.Join(err, g.record(ctx, call, audit.Entry{Decision: "deny", Rule: rule}))
	}
	if err := g.record(ctx, call, audit.Entry{Decision: "admit"}); err != nil {
		return err
	}
	outcome = "failed"
	err = run(ctx)
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	if err == nil && call.Outcome.Decision != "" {
		err = g.record(ctx, call, call.Outcome)
	}
	if err == nil {
		outcome = "answered"
	}
	return err
}

func (g *Gate) admit(ctx context.Context, call *Call, checks []Check) error {
	if err := g.Halt.Check(); err != nil {
		return &Denial{Rule: "stopped", Message: err.Error()}
	}
	if !g.withinRate(caller.From(ctx)) {
		return &Denial{Rule: "rate", Message: fmt.Sprintf("over the rate of %d calls a minute (PICKET_RATE); wait and try again", g.PerMinute)}
	}
	for _, list := range [][]Check{g.Checks, checks} {
		for _, check := range list {
			if err := check(ctx, call); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Gate) withinRate(name string) bool {
	if g.PerMinute == 0 {
		return true
	}
	limiter, found := g.rates.Load(name)
	if !found {
		limiter, _ = g.rates.LoadOrStore(name, rate.NewLimiter(rate.Limit(g.PerMinute)/60, g.PerMinute))
	}
	return limiter.(*rate.Limiter).Allow()
}

func (g *Gate) record(ctx context.Context, call *Call, entry audit.Entry) error {
	entry.Tool = call.Name
	return g.Trail.Record(ctx, entry)
}

func (g *Gate) observe(ctx context.Context, call *Call, outcome string, start time.Time) {
	metrics.GetOrCreateCounter(fmt.Sprintf("picket_calls_total{tool=%q,outcome=%q}", call.Name, outcome)).Inc()
	metrics.GetOrCreatePrometheusHistogram(fmt.Sprintf("picket_call_duration_seconds{tool=%q}", call.Name)).UpdateDuration(start)
	g.Log.InfoContext(ctx, "call", "caller", caller.From(ctx), "tool", call.Name, "outcome", outcome,
		"decision", call.Outcome.Decision, "ms", time.Since(start).Milliseconds())
}
