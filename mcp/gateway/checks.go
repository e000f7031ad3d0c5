package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/canon"
	"picket/internal/audit"
	"picket/internal/caller"
	"picket/internal/frame"
	"picket/internal/secrets"
	"picket/mcp"
	"picket/mcp/gateway/approval"
	"picket/mcp/gateway/screen"
	"picket/mcp/gateway/upstream"
	"picket/warden"
)

const (
	approvalQuestion = "approval"
	approvalField    = "allow"
)

// route is one tool, prompt or resource, and the server that it belongs to.
type route struct {
	*Gateway
	backend *backend
	// id is the pinned item behind the route. A resource has its server's.
	id canon.ID
	// action is the name by which warden knows the route.
	action string
}

func (g *Gateway) newRoute(b *backend, id canon.ID, action string) route {
	return route{Gateway: g, backend: b, id: id, action: "mcp" + separator + b.prefix + separator + action}
}

// checks are what the gateway adds to the gate. Warden comes last, since it may use up an approval.
func (r route) checks() []mcp.Check { return []mcp.Check{r.checkCanon, checkMarkers, r.checkWarden} }

func (r route) checkCanon(ctx context.Context, _ *mcp.Call) error {
	_, _, err := r.vetted(ctx)
	return err
}

// vetted returns the connection, and what identifies the server and the item, if canon serves them.
func (r route) vetted(ctx context.Context) (conn *upstream.Conn, target string, err error) {
	waiting, cancel := context.WithTimeoutCause(ctx, r.config.Timeout, r.timeoutError())
	defer cancel()
	if conn, err = r.backend.await(waiting); err != nil {
		return nil, "", err
	}
	v := r.currentView(ctx)
	item, err := v.serves(r.id)
	if err != nil {
		return nil, "", err
	}
	launch, err := v.reaches(r.backend)
	return conn, launch + item, err
}

func checkMarkers(_ context.Context, call *mcp.Call) error {
	carries, err := screen.CarriesMarker(jsontext.Value(call.Arguments))
	if err != nil || !carries {
		return err
	}
	return &mcp.Denial{Rule: "marker", Message: "the arguments hold one of Picket's markers, which stands for text that you were not shown. " +
		"Writing it would destroy that text; change only the parts around it."}
}

func (r route) checkWarden(ctx context.Context, call *mcp.Call) error {
	var input map[string]any
	if err := json.Unmarshal(call.Arguments, &input, frame.Lenient); err != nil {
		return &mcp.Denial{Rule: "arguments", Message: "the arguments cannot be read, so they cannot be judged"}
	}
	if uri, _ := input["uri"].(string); r.id.Kind == canon.KindServer && !namesAPlace(uri) {
		delete(input, "uri")
	}
	decision := r.config.Firewall.Check(ctx, warden.Action{Tool: r.action, Input: input, Dir: r.backend.launch.Dir})
	switch decision.Verdict {
	case warden.Allow:
		return nil
	case warden.Approve:
		return r.seekApproval(ctx, call, decision)
	}
	return &mcp.Denial{Rule: decision.Rule, Message: "warden blocks this call: " + decision.Why()}
}

// namesAPlace tells a file or a host from a server's own name for a resource, such as memo://notes.
func namesAPlace(uri string) bool {
	scheme, _, hasScheme := strings.Cut(strings.ToLower(strings.TrimSpace(uri)), ":")
	return !hasScheme || slices.Contains(strings.Fields("file http https ws wss ftp ftps sftp ssh smb gopher"), scheme)
}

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
		return r.record(ctx, call, "approved", decision.Rule)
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

func (g *Gateway) record(ctx context.Context, call *mcp.Call, decision, rule string) error {
	return g.config.Server.Gate.Trail.Record(ctx, audit.Entry{Tool: call.Name, Decision: decision, Rule: rule, Input: call.Arguments})
}

// redact keeps secrets out of what is shown and stored for a person.
func (g *Gateway) redact(text string) string {
	return secrets.Redact(string(g.config.Server.Scrub([]byte(text))))
}
