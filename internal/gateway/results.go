package gateway

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/frame"
	"picket/internal/gateway/upstream"
	"picket/internal/govern"
	"picket/mcp"
)

var errWrongShape = errors.New("the server's result has the wrong shape")

// verbatim is a block of content as the server wrote it. The embedded type only
// lets it pass for mcp-go's, which would drop the fields that it does not know.
type verbatim struct {
	protocol.TextContent
	raw jsontext.Value
}

func (v verbatim) MarshalJSON() ([]byte, error) { return v.raw, nil }

func (r route) callTool(ctx context.Context, call *mcp.Call) (*protocol.CallToolResult, error) {
	access := r.access(ctx, call)
	arguments, err := r.restored(access)
	if err != nil {
		return nil, err
	}
	params := map[string]any{"name": r.id.Name, "arguments": arguments}
	screened, tally, err := r.forward(ctx, call, access, upstream.Request{Method: protocol.MethodToolsCall, Params: params})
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
		result.RawStructuredContent = []byte(withNote(parts.Structured, note))
	}
	if !parts.IsError {
		r.ledger.Wrote(access)
	}
	return result, nil
}

// fetch takes a request for a prompt or a resource through the gate, as the server does a tool call.
func (r route) fetch(ctx context.Context, name string, request upstream.Request) (result []byte, err error) {
	call := &mcp.Call{Call: govern.Call{Name: name}}
	if call.Arguments, err = json.Marshal(request.Params, frame.Lenient); err != nil {
		return nil, err
	}
	err = r.server.Pass(ctx, call, r.checks(), func(ctx context.Context) (err error) {
		result, _, err = r.forward(ctx, call, r.access(ctx, call), request)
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
