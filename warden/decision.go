package warden

import "encoding/json"

// Verdict is what should happen to an action. Its zero value refuses.
type Verdict int

// The verdicts. Approve means that a person must agree first; it is no permission.
const (
	Block Verdict = iota
	Approve
	Allow
)

func (v Verdict) String() string { return [...]string{"block", "approve", "allow"}[v] }

// Tier is how much harm an action can do. A lower tier is worse.
type Tier int

// The tiers.
const (
	// Black is never acceptable: downloaded code into a shell, secrets sent out, wiping a system.
	Black Tier = iota
	// Red destroys work, faces outward, raises privilege or persists.
	Red
	// Yellow is local and recoverable, or an unknown program.
	Yellow
	// Green is known to only read.
	Green
)

var tierNames = [...]string{"black", "red", "yellow", "green"}

func (t Tier) String() string { return tierNames[t] }

// Decision is the judgement of one action. It repeats nothing of the action's
// own text, so it is safe to log and to show.
type Decision struct {
	Verdict Verdict
	Tier    Tier
	// Rule is the id of the rule that decided, and Reason says what the action does.
	Rule, Reason string
}

// Why returns the rule and the reason as one line.
func (d Decision) Why() string { return d.Rule + ": " + d.Reason }

// MarshalJSON writes the fields decision, tier and why.
func (d Decision) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{"decision": d.Verdict.String(), "tier": d.Tier.String(), "why": d.Why()})
}

// rule is one reason to put an action in a tier.
type rule struct {
	tier       Tier
	id, reason string
}

func (r rule) decision() Decision {
	verdict := [...]Verdict{Black: Block, Red: Approve, Yellow: Allow, Green: Allow}[r.tier]
	return Decision{Verdict: verdict, Tier: r.tier, Rule: r.id, Reason: r.reason}
}
