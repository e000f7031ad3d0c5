package govern

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/audit"
	"picket/internal/frame"
	"picket/internal/govern/record"
	"picket/warden"
)

// Action is the call of a tool that is not Picket's own, behind the gateway or the hook.
type Action struct {
	// Tool is the name by which warden and the policy know it, such as mcp__mail__send_email.
	Tool      string
	Arguments jsontext.Value
	Dir       string
	Hints     warden.Hints
	// Target identifies the server and the tool's definition, to which an approval is bound.
	Target string
	// Loss, if set, says what the call would destroy without the agent knowing it. A person is then asked.
	Loss string

	// conversation is the client's id for the one that the call is part of, if it gives one.
	conversation string
	clientAsks   bool
}

// CheckAction applies warden and both rules of containment to a tool's call.
func (g *Gate) CheckAction(ctx context.Context, action Action) error {
	var input any
	if err := json.Unmarshal(action.Arguments, &input, frame.Lenient); err != nil {
		return &Denial{Rule: "arguments", Message: "the arguments cannot be read, so they cannot be judged"}
	}
	assessed := g.Warden.Assess(warden.Action{Tool: action.Tool, Input: input, Dir: action.Dir, Hints: action.Hints})
	if assessed.Decision.Verdict == warden.Block {
		return blocked(assessed.Decision)
	}
	q := &question{shown: action.Arguments, target: action.Target, clientAsks: action.clientAsks}
	call := toolCall{name: action.Tool, effect: assessed.Effect}
	if assessed.Effect != warden.Command {
		call.fields = fieldsOf("", input)
	}
	err := g.withRecord(ctx, func(r *record.Record) error {
		if action.conversation != "" && !r.InConversation(action.conversation) {
			r.JoinConversation(action.conversation)
		}
		switch decision := assessed.Decision; {
		case decision.Verdict == warden.Approve:
			call.hold(r, q, decision.Rule, decision.Reason)
			// A lasting answer is about a tool, and must not cover whatever warden finds in its arguments.
			q.onlyOnce = q.onlyOnce || decision.Rule != "tool.acts"
		case !assessed.Allowed:
			call.judge(r, q)
		}
		if action.Loss != "" {
			q.add("marker.dropped", action.Loss, "", "")
			q.onlyOnce = true
		}
		judged := g.judgeAddresses(r, q, assessed, call)
		noteArguments(r, action.Arguments, judged)
		return nil
	})
	if err != nil {
		return err
	}
	return g.ask(ctx, q)
}

// judgeAddresses applies the first rule to the addresses that a call would reach, and returns them.
func (g *Gate) judgeAddresses(r *record.Record, q *question, assessed warden.Assessment, call toolCall) []string {
	if assessed.SendsOutput {
		r.AddSource(userFiles)
	}
	addresses := assessed.Addresses
	for _, text := range call.addresses() {
		if _, named := g.Warden.CheckAddress(text); !named && !assessed.Allowed && !slices.Contains(addresses, text) {
			addresses = append(addresses, text)
		}
	}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(addresses))) {
		// Headers and the like go to the host too, so with them a link is not as it was shown.
		d := destinationOf(text)
		if (assessed.SendsHeaders || call.carriesMore()) && !g.mayWriteTo(r, d) || !g.mayOpen(r, d) {
			q.addPrivateFlow(r, "an address", d)
		}
	}
	return addresses
}

// noteArguments enters what the agent wrote into a call, besides the addresses that the call opens.
func noteArguments(r *record.Record, arguments jsontext.Value, opened []string) {
	if len(r.Sources()) == 0 {
		return
	}
	texts := strings.Split(Strings(arguments), "\n")
	for i, text := range texts {
		if slices.Contains(opened, text) {
			texts[i] = writtenPart(r, destinationOf(text))
		}
	}
	noteWritten(r, texts...)
}

// Judge says what warden makes of an action, for a caller that is about to run it
// elsewhere, and records that. An address that the first rule would hold needs approval.
func (g *Gate) Judge(ctx context.Context, name string, action warden.Action) (warden.Decision, error) {
	if err := g.CheckSwitch(ctx, name); err != nil {
		return warden.Decision{}, err
	}
	decision := g.Warden.Check(ctx, action)
	err := g.withRecord(ctx, func(r *record.Record) error {
		if decision.Verdict != warden.Allow || len(r.Sources()) == 0 {
			return nil
		}
		// Nothing is opened yet, so no link is counted.
		waits := func(text string) bool {
			d := destinationOf(text)
			return !g.mayWriteTo(r, d) && !isFreeLink(r, d)
		}
		if slices.ContainsFunc(g.Warden.Assess(action).Addresses, waits) {
			decision = warden.Decision{
				Verdict: warden.Approve, Tier: warden.Red, Rule: "private.leaves",
				Reason: "reaches an address that this caller wrote after it read something private",
			}
		}
		return nil
	})
	if err != nil {
		return warden.Decision{}, err
	}
	input, err := json.Marshal(action.Input, frame.Lenient, json.Deterministic(true))
	if err == nil {
		err = g.Trail.Record(ctx, audit.Entry{
			Tool: name, Decision: decision.Verdict.String(), Rule: decision.Rule, Reason: decision.Reason,
			Subject: warden.KindOf(action.Tool), Input: input,
		})
	}
	if err != nil {
		return warden.Decision{}, fmt.Errorf("%s: %w", name, err)
	}
	return decision, nil
}

// NoteTools enters the tools that this process serves to its client. The hook
// leaves their calls to this gate, so that nothing is asked twice.
func (g *Gate) NoteTools(ctx context.Context, names []string) error {
	return g.withRecord(ctx, func(r *record.Record) error {
		if names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.Has(record.Tool, name) }); len(names) > 0 {
			r.Add(record.Entry{Kind: record.Tool}, names...)
		}
		return nil
	})
}
