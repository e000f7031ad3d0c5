package gateway

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/canon"
	"picket/internal/audit"
	"picket/internal/caller"
	"picket/internal/govern/approval"
	"picket/internal/secrets"
	"picket/mcp"
	"picket/warden"
)

const (
	approvalQuestion = "approval"
	approvalField    = "allow"
)

// seekApproval admits a call only on a person's word, given through the client
// or at the command line.
func (r route) seekApproval(ctx context.Context, call *mcp.Call, decision warden.Decision) error {
	_, target, err := r.vetted(ctx)
	if err != nil {
		return err
	}
	wanted := approval.Call{
		Caller: caller.From(ctx), Tool: call.Name, Target: target, Arguments: jsontext.Value(call.Arguments),
		Why: decision.Why(), Redact: r.redact,
	}
	answer := r.answerTo(call, wanted)
	if answer == refused {
		return &mcp.Denial{Rule: "declined", Message: "the person declined this call"}
	}
	approved := answer == allowed
	if !approved {
		if approved, err = r.config.Approvals.Take(wanted); err != nil {
			return err
		}
	}
	if approved {
		entry := audit.Entry{Tool: call.Name, Decision: "approved", Rule: decision.Rule, Input: call.Arguments}
		return r.config.Server.Gate.Trail.Record(ctx, entry)
	}
	if r.id.Kind == canon.KindTool && call.Request.Params.RequestState == "" && canElicit(ctx) {
		return &mcp.Denial{Rule: decision.Rule, Message: "waiting for a person", Result: r.question(wanted)}
	}
	id, err := r.config.Approvals.Ask(wanted)
	if err != nil {
		return err
	}
	return &mcp.Denial{Rule: decision.Rule, Message: fmt.Sprintf("this call needs a person's approval: %s\n"+
		"Ask them to run `picket warden approve %s`, then repeat the call with the same arguments.", decision.Why(), id)}
}

type answer int

const (
	unanswered answer = iota // not asked, dismissed, or not an answer to this gateway's question
	refused
	allowed
)

func (r route) answerTo(call *mcp.Call, wanted approval.Call) answer {
	params := call.Request.Params
	response := server.ElicitationResponse(params.InputResponses, approvalQuestion)
	if !r.questions.Close(params.RequestState, wanted) || response == nil || response.Action == protocol.ElicitationResponseActionCancel {
		return unanswered
	}
	fields, _ := response.Content.(map[string]any)
	if response.Action == protocol.ElicitationResponseActionAccept && fields[approvalField] == true {
		return allowed
	}
	return refused
}

// question has a box to tick, since some clients accept an empty form by themselves.
func (r route) question(wanted approval.Call) *protocol.CallToolResult {
	box := map[string]any{"type": "boolean", "title": "Allow this call, once", "default": false}
	form := protocol.ElicitationParams{
		Message:         "Picket: " + wanted.Summary(),
		RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{approvalField: box}, "required": []string{approvalField}},
	}
	return server.NewInputRequestBuilder(r.questions.Open(wanted)).Elicit(approvalQuestion, form).ToolResult()
}

func canElicit(ctx context.Context) bool {
	can := clientCapabilities(ctx).Elicitation
	return can != nil && (can.Form != nil || can.URL == nil)
}

func clientCapabilities(ctx context.Context) protocol.ClientCapabilities {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientCapabilities != nil {
		return *info.ClientCapabilities
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return session.GetClientCapabilities()
	}
	return protocol.ClientCapabilities{}
}

// redact keeps secrets out of what is shown and stored for a person.
func (g *Gateway) redact(text string) string {
	return secrets.Redact(string(g.config.Server.Scrub([]byte(text))))
}
