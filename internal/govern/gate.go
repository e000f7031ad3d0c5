// Package govern is the one gate that admits every action, from MCP, the command
// line, the gateway, the hook and the Go API. It applies the kill switch, the
// caller's rate and the policy, holds what a fooled agent could do harm with
// until a person answers, and writes the audit trail. Whatever goes wrong denies.
package govern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"golang.org/x/time/rate"

	"picket/internal/audit"
	"picket/internal/caller"
	"picket/internal/govern/approval"
	"picket/internal/govern/record"
	"picket/internal/halt"
	"picket/keeper"
	"picket/warden"
)

// Config describes a Gate. It needs Home, and Warden for anything but the kill switch and answers.
type Config struct {
	Home   string
	Warden *warden.Warden
	// Keeper, if set, is read again before each call, so that the scrubber knows every secret.
	Keeper *keeper.Keeper
	// Halt and Trail are those of Home unless they are given.
	Halt  *halt.Switch
	Trail *audit.Trail
	Log   *slog.Logger
	// PerMinute is how many calls each caller may make. Zero means any number.
	PerMinute int
	// Client says whose record the local caller has.
	Client Client
	// PrivateHosts are the allow_private entries. Those that are names belong to the private network.
	PrivateHosts []string
}

// Gate admits actions. It is safe for concurrent use.
type Gate struct {
	Config
	// Approvals are the questions that wait for a person, and the answers that stand.
	Approvals *approval.Store

	records *record.Store
	link    func() link
	rates   sync.Map // caller → *rate.Limiter
}

// New returns a Gate. It touches nothing until it is used.
func New(config Config) *Gate {
	config.Halt = cmp.Or(config.Halt, halt.New(config.Home))
	config.Trail = cmp.Or(config.Trail, audit.Open(config.Home))
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	return &Gate{
		Config:    config,
		Approvals: approval.Open(config.Home, config.Halt),
		records:   record.Open(config.Home),
		link:      sync.OnceValue(config.Client.find),
	}
}

// Call is one action on its way through the Gate.
type Call struct {
	// Name is the tool, or the method of a request that is no tool call.
	Name string
	// Check, if set, admits the call by returning nil.
	Check func(context.Context) error
	// Outcome, if the run gives it a Decision, goes to the audit trail before the result leaves.
	Outcome audit.Entry

	// reporter and subject, if set, stand for Name in the audit trail.
	reporter, subject string
	pending           atomic.Pointer[Pending]
	ended             atomic.Bool
}

// Pending returns the question that the call ran into, or nil.
func (c *Call) Pending() *Pending { return c.pending.Load() }

type callKey struct{}

// callOf returns the call that ctx belongs to, while it runs.
func callOf(ctx context.Context) *Call {
	if call, ok := ctx.Value(callKey{}).(*Call); ok && !call.ended.Load() {
		return call
	}
	return &Call{}
}

// Denial is a considered refusal.
type Denial struct {
	Rule    string // for the audit trail, so free of the call's own text
	Message string // for the caller

	reason string // warden's fixed wording, for the audit trail
}

func (d *Denial) Error() string { return d.Message }

// BlockedPrefix starts the message of a Denial that is warden's.
const BlockedPrefix = "warden blocks this call: "

func blocked(decision warden.Decision) error {
	return &Denial{Rule: decision.Rule, Message: BlockedPrefix + decision.Why(), reason: decision.Reason}
}

var (
	errInternal   = errors.New("internal error; the call was denied, and the server's log has the cause")
	errToolDenied = &Denial{Rule: "policy.deny", Message: BlockedPrefix + "policy.deny: a deny rule of the policy names this tool"}
)

// Pass runs a call if it is admitted, and cancels it if Picket is stopped. If Pass
// returns an error, nothing that run produced may be used. Within a call of the
// same name it admits nothing anew, so the Go API may pass what MCP has passed.
func (g *Gate) Pass(ctx context.Context, call *Call, run func(context.Context) error) (err error) {
	if outer := callOf(ctx); outer.Name == call.Name && call.Check == nil {
		defer func() { outer.Outcome = call.Outcome }()
		return run(ctx)
	}
	ctx, cancel := g.Halt.Watch(context.WithValue(ctx, callKey{}, call))
	defer cancel()
	outcome := "denied"
	defer func(start time.Time) {
		call.ended.Store(true)
		if cause := recover(); cause != nil {
			g.Log.Error("panic", "tool", call.Name, "type", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
			err = errInternal
		}
		g.observe(ctx, call, outcome, start)
	}(time.Now())

	if err := g.admit(ctx, call); err != nil {
		return g.refuse(ctx, call.Name, err)
	}
	if err := g.audit(ctx, audit.Entry{Decision: "admit"}); err != nil {
		return err
	}
	outcome = "failed"
	err = run(ctx)
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	if _, denied := errors.AsType[*Denial](err); denied {
		return g.refuse(ctx, call.Name, err)
	}
	if err == nil && call.Outcome.Decision != "" {
		err = g.audit(ctx, call.Outcome)
	}
	if err == nil {
		outcome = "answered"
	}
	return err
}

// CheckSwitch admits a command that needs no more of the gate than its kill switch.
func (g *Gate) CheckSwitch(ctx context.Context, command string) error {
	if err := g.Halt.Check(); err != nil {
		return g.refuse(ctx, command, &Denial{Rule: "stopped", Message: err.Error()})
	}
	return nil
}

func (g *Gate) admit(ctx context.Context, call *Call) error {
	if err := g.Halt.Check(); err != nil {
		return &Denial{Rule: "stopped", Message: err.Error()}
	}
	if !g.withinRate(caller.From(ctx)) {
		return &Denial{Rule: "rate", Message: fmt.Sprintf("over the rate of %d calls a minute (PICKET_RATE); wait and try again", g.PerMinute)}
	}
	if g.Warden.Denies(call.Name) {
		return errToolDenied
	}
	if g.Keeper != nil {
		if err := g.Keeper.Refresh(); err != nil {
			return err
		}
	}
	if call.Check != nil {
		return call.Check(ctx)
	}
	return nil
}

// refuse records a refusal, and returns it. A question has its record already.
func (g *Gate) refuse(ctx context.Context, name string, err error) error {
	if _, asked := errors.AsType[*Pending](err); asked {
		return err
	}
	entry := audit.Entry{Tool: name, Decision: "deny", Rule: "error"}
	if denial, ok := errors.AsType[*Denial](err); ok {
		entry.Rule, entry.Reason = denial.Rule, denial.reason
	}
	return errors.Join(err, g.Trail.Record(ctx, entry))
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

// audit records an entry under the name of the call that ctx belongs to.
func (g *Gate) audit(ctx context.Context, entry audit.Entry) error {
	entry.Tool = cmp.Or(callOf(ctx).reporter, callOf(ctx).Name)
	entry.Subject = cmp.Or(entry.Subject, callOf(ctx).subject)
	return g.Trail.Record(ctx, entry)
}

func (g *Gate) observe(ctx context.Context, call *Call, outcome string, start time.Time) {
	metrics.GetOrCreateCounter(fmt.Sprintf("picket_calls_total{tool=%q,outcome=%q}", call.Name, outcome)).Inc()
	metrics.GetOrCreatePrometheusHistogram(fmt.Sprintf("picket_call_duration_seconds{tool=%q}", call.Name)).UpdateDuration(start)
	g.Log.InfoContext(ctx, "call", "caller", caller.From(ctx), "tool", call.Name, "outcome", outcome,
		"decision", call.Outcome.Decision, "ms", time.Since(start).Milliseconds())
}

// Within runs a check in the name of a tool's call. If that call has ended, as
// when a page sends something late, the check passes the gate as a call of its own.
func (g *Gate) Within(ctx context.Context, tool string, check func(context.Context) error) error {
	if callOf(ctx).Name == tool {
		return check(ctx)
	}
	return g.Pass(ctx, &Call{Name: tool}, check)
}
