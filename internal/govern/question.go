package govern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/audit"
	"picket/internal/caller"
	"picket/internal/frame"
	"picket/internal/govern/approval"
	"picket/internal/govern/record"
	"picket/internal/secrets"
	"picket/internal/terminal"
)

// Pending says that a call waits for a person. It is no permission.
type Pending struct {
	// ID names the question. It is empty if the client asks by itself.
	ID string
	// Rule and Reason say why it waits.
	Rule, Reason string
	// Origins say where each destination came from.
	Origins []string
	// Summary is what the person is shown: what would leave, where to, and where that came from.
	Summary string
	// Lasting lists what an answer for the conversation, or for always, would allow. Without any, it can be allowed only once.
	Lasting []string
}

func (p *Pending) Error() string {
	return fmt.Sprintf("this call needs a person's approval: %s: %s\n"+
		"Ask them to run `picket warden approve %s`, then repeat the call with the same arguments.", p.Rule, p.Reason, p.ID)
}

// question gathers the reasons for which one call has to wait. With none, nothing is asked.
type question struct {
	// shown is what would leave. With target, it is what an approval is bound to.
	shown   any
	target  string
	picture []byte
	// host and path are where a held request would go, for the audit trail.
	host, path string

	rule                      string
	reasons, origins, lasting []string
	onlyOnce                  bool
	// clientAsks means that the client puts the question to the person, and takes the answer.
	clientAsks bool
}

// add gives a reason, where its destination came from, and what a lasting answer to it would allow.
func (q *question) add(rule, reason, origin, lasting string) {
	q.rule = cmp.Or(q.rule, rule)
	for list, text := range map[*[]string]string{&q.reasons: reason, &q.origins: origin, &q.lasting: lasting} {
		if text != "" && !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
}

// ask returns nil if a person has allowed what q is about, and else a *Pending or a *Denial.
func (g *Gate) ask(ctx context.Context, q *question) error {
	if q.rule == "" {
		return nil
	}
	call, err := g.approvalFor(ctx, q)
	if err != nil {
		return err
	}
	entry := audit.Entry{Decision: "approve", Rule: q.rule, Subject: q.host, Path: q.path, Input: call.Arguments}
	allowed, id, err := g.Approvals.Seek(call)
	switch {
	case errors.Is(err, approval.ErrDeclined):
		return &Denial{Rule: "declined", Message: err.Error()}
	case errors.Is(err, approval.ErrTooMany):
		return &Denial{Rule: "flood", Message: err.Error()}
	case err != nil:
		return err
	case allowed:
		entry.Decision = "approved"
		return g.audit(ctx, entry)
	}
	if err := g.audit(ctx, entry); err != nil {
		return err
	}
	pending := &Pending{ID: id, Rule: q.rule, Reason: g.redact(strings.Join(q.reasons, "; ")), Summary: call.Summary(), Lasting: call.Lasting}
	for _, origin := range q.origins {
		pending.Origins = append(pending.Origins, terminal.Plain(g.redact(origin)))
	}
	callOf(ctx).pending.Store(pending)
	return pending
}

func (g *Gate) approvalFor(ctx context.Context, q *question) (approval.Call, error) {
	call := approval.Call{
		Caller: caller.From(ctx), Tool: callOf(ctx).Name, Target: q.target,
		Why: q.rule + ": " + strings.Join(q.reasons, "; "), Origins: q.origins, Picture: q.picture,
		ClientAsks: q.clientAsks, Redact: g.redact,
	}
	call.Client, _ = g.recordName(ctx)
	// What a lasting answer allows is stored, so it must hold no secret.
	if !q.onlyOnce && !slices.ContainsFunc(q.lasting, func(text string) bool { return g.redact(text) != text }) {
		call.Lasting = q.lasting
	}
	var err error
	if call.Arguments, err = json.Marshal(q.shown, frame.Lenient, json.Deterministic(true), jsontext.PreserveRawStrings(true)); err != nil {
		return call, err
	}
	err = g.withRecord(ctx, func(r *record.Record) error {
		call.Conversation = r.Conversation()
		return nil
	})
	return call, err
}

// Answer takes a person's answer to the question with that id.
func (g *Gate) Answer(ctx context.Context, id string, answer approval.Answer) error {
	entry := audit.Entry{Tool: "warden_approve", Decision: "grant", Rule: string(answer), Subject: id}
	if answer == approval.Decline {
		entry.Decision, entry.Rule = "decline", ""
	}
	if err := g.Trail.Record(ctx, entry); err != nil {
		return err
	}
	return g.Approvals.Answer(id, answer)
}

// TakeBack ends the lasting answer with that id.
func (g *Gate) TakeBack(ctx context.Context, id string) error {
	if err := g.Approvals.TakeBack(id); err != nil {
		return err
	}
	return g.Trail.Record(ctx, audit.Entry{Tool: "warden_approve", Decision: "take-back", Subject: id})
}

// redact keeps secrets out of what is shown and stored for a person.
func (g *Gate) redact(text string) string {
	if g.Keeper != nil {
		text = g.Keeper.Scrub(text)
	}
	return secrets.Redact(text)
}
