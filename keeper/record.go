package keeper

import (
	"context"
	"errors"

	"picket/internal/audit"
	"picket/internal/halt"
)

// refusal is a denial, with the id of its rule for the audit trail.
type refusal struct{ rule, message string }

func (r refusal) Error() string { return r.message }

// Refuse records that something above the Keeper refused a use of the named secret, and returns the refusal.
func (k *Keeper) Refuse(ctx context.Context, name, rule, message string) error {
	return k.record(ctx, "use", name, refusal{rule, message})
}

// permit checks the kill switch, and records the outcome.
func (k *Keeper) permit(ctx context.Context, action, name string) error {
	return k.record(ctx, action, name, k.halt.Check())
}

// record writes the outcome of an action to the audit trail, and returns the action's error or its own.
func (k *Keeper) record(ctx context.Context, action, name string, outcome error) error {
	e := audit.Entry{Tool: "keeper." + action, Decision: "allow", Subject: name}
	if outcome != nil {
		e.Decision, e.Rule = "deny", "error"
	}
	if refused, ok := errors.AsType[refusal](outcome); ok {
		e.Rule = refused.rule
	} else if errors.Is(outcome, halt.ErrStopped) {
		e.Rule = "stopped"
	}
	return errors.Join(outcome, k.trail.Record(ctx, e))
}

// IsRefusal reports whether an error is a considered denial, and not a failure.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused
}
