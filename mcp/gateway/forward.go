package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/audit"
	"picket/internal/frame"
	"picket/mcp"
	"picket/mcp/gateway/screen"
	"picket/mcp/gateway/upstream"
	"picket/quarantine"
)

var errWrongShape = errors.New("the server's result has the wrong shape")

func (g *Gateway) timeoutError() error { return timeoutError(g.config.Timeout) }

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("the server gave no answer or progress for %s (--timeout); it may still carry out the call", time.Duration(e))
}

// forward sends an admitted call to its server, and returns the screened result.
func (r route) forward(ctx context.Context, call *mcp.Call, request upstream.Request) (jsontext.Value, screen.Tally, error) {
	result, err := r.exchange(ctx, call, request)
	if err != nil {
		return nil, screen.Tally{}, err
	}
	result, tally, err := r.config.Screen.JSON(ctx, result)
	if slices.ContainsFunc(tally.Withheld, func(item quarantine.Item) bool { return item.Certain }) {
		r.config.Firewall.NoteServed(ctx, "", true)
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
	silence := time.AfterFunc(r.config.Timeout, func() { cancel(r.timeoutError()) })
	defer silence.Stop()
	request.OnProgress = func(fields map[string]any) {
		silence.Reset(r.config.Timeout)
		r.passProgress(ctx, call, fields)
	}
	if r.backend.samples {
		defer r.backend.track(&flight{ctx: ctx, silence: silence})()
	}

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

// verbatim is a block of content as the server wrote it. The embedded type only
// lets it pass for mcp-go's, which would drop the fields that it does not know.
type verbatim struct {
	protocol.TextContent
	raw jsontext.Value
}

func (v verbatim) MarshalJSON() ([]byte, error) { return v.raw, nil }

func (r route) callTool(ctx context.Context, call *mcp.Call) (*protocol.CallToolResult, error) {
	params := map[string]any{"name": r.id.Name, "arguments": jsontext.Value(call.Arguments)}
	screened, tally, err := r.forward(ctx, call, upstream.Request{Method: protocol.MethodToolsCall, Params: params})
	if err != nil {
		return nil, err
	}
	var parts struct {
		Type       string           `json:"resultType"`
		Content    []jsontext.Value `json:"content"`
		Structured jsontext.Value   `json:"structuredContent"`
		IsError    bool             `json:"isError"`
		Meta       *protocol.Meta   `json:"_meta"`
	}
	if json.Unmarshal(screened, &parts, frame.Lenient) != nil {
		return nil, errWrongShape
	}
	if parts.Type == string(protocol.ResultTypeInputRequired) {
		return nil, errors.New("the server asked the client for input, which the gateway does not pass on")
	}
	result := &protocol.CallToolResult{RawStructuredContent: []byte(parts.Structured), IsError: parts.IsError}
	result.Meta = parts.Meta
	for _, block := range parts.Content {
		result.Content = append(result.Content, verbatim{raw: block})
	}
	if note := tally.Note(); note != "" {
		result.Content = append(result.Content, protocol.NewTextContent(note))
	}
	return result, nil
}

// fetch takes a request for a prompt or a resource through the gate, as the server does a tool call.
func (r route) fetch(ctx context.Context, name string, request upstream.Request) (result []byte, err error) {
	call := &mcp.Call{Name: name}
	if call.Arguments, err = json.Marshal(request.Params, frame.Lenient); err != nil {
		return nil, err
	}
	err = r.config.Server.Gate.Pass(ctx, call, r.checks(), func(ctx context.Context) (err error) {
		result, _, err = r.forward(ctx, call, request)
		return err
	})
	return result, err
}

func (r route) getPrompt(ctx context.Context, request protocol.GetPromptRequest) (*protocol.GetPromptResult, error) {
	params := map[string]any{"name": r.id.Name, "arguments": request.Params.Arguments}
	screened, err := r.fetch(ctx, r.backend.listedName(r.id.Name), upstream.Request{Method: protocol.MethodPromptsGet, Params: params})
	if err != nil {
		return nil, err
	}
	var parts struct {
		Description string `json:"description"`
		Messages    []struct {
			Role    protocol.Role  `json:"role"`
			Content jsontext.Value `json:"content"`
		} `json:"messages"`
	}
	if json.Unmarshal(screened, &parts, frame.Lenient) != nil {
		return nil, errWrongShape
	}
	result := &protocol.GetPromptResult{Description: parts.Description, Messages: []protocol.PromptMessage{}}
	for _, message := range parts.Messages {
		result.Messages = append(result.Messages, protocol.PromptMessage{Role: message.Role, Content: verbatim{raw: message.Content}})
	}
	return result, nil
}

// verbatimResource is to a resource's contents what verbatim is to a block.
type verbatimResource struct {
	protocol.TextResourceContents
	raw jsontext.Value
}

func (v verbatimResource) MarshalJSON() ([]byte, error) { return v.raw, nil }

func (r route) readResource(ctx context.Context, uri string) ([]protocol.ResourceContents, error) {
	request := upstream.Request{Method: protocol.MethodResourcesRead, Params: map[string]any{"uri": uri}}
	screened, err := r.fetch(ctx, r.backend.listedName("read_resource"), request)
	if err != nil {
		return nil, err
	}
	var parts struct {
		Contents []jsontext.Value `json:"contents"`
	}
	if json.Unmarshal(screened, &parts, frame.Lenient) != nil {
		return nil, errWrongShape
	}
	contents := make([]protocol.ResourceContents, len(parts.Contents))
	for i, raw := range parts.Contents {
		contents[i] = verbatimResource{raw: raw}
	}
	return contents, nil
}
