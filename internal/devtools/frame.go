package devtools

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"
)

// ErrScript says that a script threw. It leaves the exception out, since that
// may hold page text.
var ErrScript = errors.New("a script of Picket's failed in the page")

// ErrNoScripts says that a frame has no world of its own to run a script in.
var ErrNoScripts = errors.New("the frame runs no scripts")

// WorldName names the isolated world of every frame.
const WorldName = "picket"

// Frame is one document of a tab.
type Frame struct {
	ID      proto.PageFrameID
	Parent  *Frame   // nil for the main frame
	Session *Session // differs from the parent's if the frame is cross-site
	URL     string
	Failed  bool // it holds the browser's error page, not a page's content

	tab   *Tab
	state *frameState
}

// World returns the frame's isolated world, which shares the page's DOM but
// none of its JavaScript. It lasts as long as the document.
func (f *Frame) World(ctx context.Context) (proto.RuntimeExecutionContextID, error) {
	f.tab.mu.Lock()
	world := f.state.isolated
	f.tab.mu.Unlock()
	if world != 0 {
		return world, nil
	}
	created, err := proto.PageCreateIsolatedWorld{FrameID: f.ID, WorldName: WorldName}.Call(f.Session.With(ctx))
	if err != nil {
		return 0, err
	}
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	f.state.isolated = created.ExecutionContextID
	return created.ExecutionContextID, nil
}

// Eval evaluates an expression in the isolated world and decodes its value into
// result, which may be nil. A promise is not awaited, so it works when frozen.
func (f *Frame) Eval(ctx context.Context, expression string, result any) error {
	world, err := f.World(ctx)
	if err != nil {
		return err
	}
	return f.Run(ctx, proto.RuntimeEvaluate{Expression: expression, ContextID: world, ReturnByValue: true}, result)
}

// CallAsPage calls a function among the page's own scripts, and awaits its
// promise unless the tab is frozen. The page can falsify the result. A function
// whose source never varies is compiled only once.
func (f *Frame) CallAsPage(ctx context.Context, result any, function string, arguments ...any) error {
	f.tab.mu.Lock()
	world, runs := f.state.mainWorld, !f.tab.frozen
	f.tab.mu.Unlock()
	if world == 0 {
		return ErrNoScripts
	}
	values := make([]map[string]any, len(arguments))
	for i, argument := range arguments {
		values[i] = map[string]any{"value": argument}
	}
	return f.Run(ctx, Raw{"Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": function, "arguments": values,
		"executionContextId": world, "returnByValue": true, "awaitPromise": runs,
	}}, result)
}

// Run sends a Runtime.evaluate or Runtime.callFunctionOn that returns by value,
// and decodes that value into result, which may be nil.
func (f *Frame) Run(ctx context.Context, request proto.Request, result any) error {
	return f.Session.Start(request).Value(ctx, result)
}

// Value is the second half of Frame.Run, for a call that was started ahead.
func (c *Call) Value(ctx context.Context, result any) error {
	var reply struct {
		Result           struct{ Value any }
		ExceptionDetails *struct{}
	}
	reply.Result.Value = result
	if err := c.Wait(ctx, &reply); err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return ErrScript
	}
	return nil
}

// Owner returns the element that holds a child frame, as an object in the
// parent's isolated world.
func (f *Frame) Owner(ctx context.Context) (proto.RuntimeRemoteObjectID, error) {
	world, err := f.Parent.World(ctx)
	if err != nil {
		return "", err
	}
	parent := f.Parent.Session.With(ctx)
	owner, err := proto.DOMGetFrameOwner{FrameID: f.ID}.Call(parent)
	if err != nil {
		return "", err
	}
	element, err := proto.DOMResolveNode{BackendNodeID: owner.BackendNodeID, ExecutionContextID: world}.Call(parent)
	if err != nil {
		return "", err
	}
	return element.Object.ObjectID, nil
}

// Quote spells text as a JavaScript string.
func Quote(text string) string {
	quoted, _ := encode(text) // every string can be encoded
	return string(quoted)
}
