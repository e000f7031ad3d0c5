package mcp

import (
	"context"
	"crypto/rand"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/internal/frame"
)

const (
	largeParams    = 1 << 10
	ticketLifetime = 2 * time.Minute
)

// intake checks every incoming frame. It also carries large arguments round
// mcp-go, which parses a frame about ten times on its way to a tool: they are
// swapped for a ticket, and swapped back before the tool is called.
type intake struct {
	held       sync.Map     // ticket → jsontext.Value
	unanswered atomic.Int64 // tool calls
}

// admit returns the frame to hand to mcp-go.
func (in *intake) admit(data []byte) ([]byte, *frame.Error) {
	envelope, refusal := frame.Parse(data)
	if refusal != nil {
		return nil, refusal
	}
	if envelope.Method != string(protocol.MethodToolsCall) {
		return data, nil
	}
	if len(envelope.Params) >= largeParams {
		var err error
		if data, err = in.hold(envelope); err != nil {
			return nil, &frame.Error{ID: envelope.ID, Code: protocol.INVALID_PARAMS, Message: `the field "params" must be an object`}
		}
	}
	in.unanswered.Add(1)
	return data, nil
}

func (in *intake) addHooks(hooks *server.Hooks) {
	hooks.AddBeforeCallTool(in.restore)
	hooks.AddOnSuccess(func(_ context.Context, _ any, method protocol.MCPMethod, _, _ any) { in.answered(method) })
	hooks.AddOnError(func(_ context.Context, _ any, method protocol.MCPMethod, _ any, _ error) { in.answered(method) })
}

func (in *intake) answered(method protocol.MCPMethod) {
	if method == protocol.MethodToolsCall {
		in.unanswered.Add(-1)
	}
}

// awaitAnswers returns when every tool call has its answer, or patience ends.
func (in *intake) awaitAnswers(patience time.Duration) {
	for end := time.Now().Add(patience); in.unanswered.Load() > 0 && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
}

func (in *intake) hold(envelope *frame.Envelope) ([]byte, error) {
	var params map[string]jsontext.Value
	err := json.Unmarshal(envelope.Params, &params, frame.Lenient)
	if err != nil {
		return nil, err
	}
	ticket := rand.Text()
	in.held.Store(ticket, params["arguments"])
	// A frame that mcp-go refuses never claims its arguments.
	time.AfterFunc(ticketLifetime, func() { in.held.Delete(ticket) })

	params["arguments"] = jsontext.Value(`{"` + ticketName + `":` + strconv.Quote(ticket) + `}`)
	if envelope.Params, err = json.Marshal(params, frame.Lenient); err != nil {
		return nil, err
	}
	return json.Marshal(envelope, frame.Lenient)
}

const ticketName = "picket/ticket"

// restore gives a request its arguments back, in raw form only.
func (in *intake) restore(_ context.Context, _ any, request *protocol.CallToolRequest) {
	ticket, isTicket := request.GetArguments()[ticketName].(string)
	if !isTicket {
		return
	}
	request.Params.Arguments = nil
	request.Params.RawArguments = []byte(`"expired"`) // no tool takes a string, so the call is refused
	if arguments, found := in.held.LoadAndDelete(ticket); found {
		request.Params.RawArguments = []byte(arguments.(jsontext.Value))
	}
}
