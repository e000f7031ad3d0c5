package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/internal/caller"
	"picket/internal/govern"
	"picket/internal/govern/approval"
)

const (
	approvalQuestion = "approval"
	allowField       = "allow"
	scopeField       = "for"
)

// askedQuestion ties a request state, which only this process knows, to one question about one call.
type askedQuestion struct {
	id   string
	call [sha256.Size]byte
}

func digestOf(ctx context.Context, call *Call) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %s", caller.From(ctx), call.Name, approval.Canonical([]byte(call.Arguments))))
}

// elicit puts the question that a call ran into to the person, through the client. The
// form has a box to tick, since some clients accept an empty one by themselves.
func (s *Server) elicit(ctx context.Context, call *Call) *protocol.CallToolResult {
	pending, state := call.Pending(), rand.Text()
	s.asked.Store(state, askedQuestion{id: pending.ID, call: digestOf(ctx, call)})
	time.AfterFunc(approval.Lifetime, func() { s.asked.Delete(state) })

	fields := map[string]any{allowField: map[string]any{"type": "boolean", "title": "Allow this", "default": false}}
	if len(pending.Lasting) > 0 {
		fields[scopeField] = map[string]any{
			"type": "string", "title": "How long", "default": approval.Once,
			"enum":        []approval.Answer{approval.Once, approval.ForConversation, approval.Always},
			"description": "More than once allows: " + strings.Join(pending.Lasting, ", "),
		}
	}
	form := protocol.ElicitationParams{
		Message:         "Picket: " + pending.Summary,
		RequestedSchema: map[string]any{"type": "object", "properties": fields, "required": []string{allowField}},
	}
	return server.NewInputRequestBuilder(state).Elicit(approvalQuestion, form).ToolResult()
}

// takeAnswer gives the gate the answer that a repeated call brings. One that was
// dismissed, or that answers no question of this server's about this call, is none.
func (s *Server) takeAnswer(ctx context.Context, call *Call) (answered bool, err error) {
	params := call.Request.Params
	asked, found := s.asked.LoadAndDelete(params.RequestState)
	if !found || asked.(askedQuestion).call != digestOf(ctx, call) {
		return false, nil
	}
	response := server.ElicitationResponse(params.InputResponses, approvalQuestion)
	if response == nil || response.Action == protocol.ElicitationResponseActionCancel {
		return false, nil
	}
	answer := approval.Decline
	if fields, _ := response.Content.(map[string]any); response.Action == protocol.ElicitationResponseActionAccept && fields[allowField] == true {
		scope, _ := fields[scopeField].(string)
		answer = cmp.Or(approval.Answer(scope), approval.Once)
	}
	// The person may have answered elsewhere in the meantime, and then that answer stands.
	if err := s.config.Gate.Answer(ctx, asked.(askedQuestion).id, answer); !errors.Is(err, approval.ErrUnknown) || answer == approval.Decline {
		return true, err
	}
	return false, nil
}

// waitingResult tells the agent how a person can answer. It has no structured
// content for a tool with an output schema, which clients would hold it to.
func waitingResult(pending *govern.Pending, tool protocol.Tool) (*protocol.CallToolResult, error) {
	if tool.RawOutputSchema != nil {
		return protocol.NewToolResultError(pending.Error()), nil
	}
	fields := map[string]string{"verdict": "approve", "approval": pending.ID, "why": pending.Error()}
	result, err := Answer{Structured: fields, Text: pending.Error()}.result()
	if err == nil {
		result.IsError = true
	}
	return result, err
}

func canElicit(ctx context.Context) bool {
	can := ClientCapabilities(ctx).Elicitation
	return can != nil && (can.Form != nil || can.URL == nil)
}

// ClientCapabilities returns those of the client whose request ctx belongs to.
func ClientCapabilities(ctx context.Context) protocol.ClientCapabilities {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientCapabilities != nil {
		return *info.ClientCapabilities
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return session.GetClientCapabilities()
	}
	return protocol.ClientCapabilities{}
}
