package settle

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/devtools"
)

var (
	//go:embed probe/core.js
	coreSource string
	//go:embed probe/clock.js
	clockSource string
	//go:embed probe/watchers.js
	watchersSource string
	//go:embed probe/manners.js
	mannersSource string
	//go:embed look.js
	lookSource string

	look = Tool{Name: "look", Source: lookSource}
)

// Prepare makes a tab's later documents ready to be settled. They are not
// painted until one of them needs it.
func Prepare(ctx context.Context, tab *devtools.Tab) error {
	tab.Hide(ctx)
	probe := expression(coreSource) + "();"
	for _, part := range []string{clockSource, watchersSource, mannersSource} {
		probe += expression(part) + "(__picket);"
	}
	return tab.Apply(ctx, proto.PageAddScriptToEvaluateOnNewDocument{Source: probe, RunImmediately: true})
}

// WarmUp has a prepared tab compile what every read runs.
func WarmUp(ctx context.Context, tab *devtools.Tab) error {
	return look.Call(ctx, tab.Main(), nil, "step", 0, "", false)
}

// Tool is a script that runs beside a page's own. Its source is one expression:
// a function that takes the probe and returns an object of methods. That object
// lasts as long as the document.
type Tool struct {
	Name, Source string
}

// Call runs one of the tool's methods in a frame, and decodes what it returns.
func (t Tool) Call(ctx context.Context, frame *devtools.Frame, result any, method string, arguments ...any) error {
	function := fmt.Sprintf("(method, ...rest) => (__picket.tools.%s ??= %s(__picket))[method](...rest)", t.Name, expression(t.Source))
	return frame.CallAsPage(ctx, result, function, append([]any{method}, arguments...)...)
}

// expression turns a script that is one function into something that can be called.
func expression(source string) string { return "(" + strings.TrimRight(source, ";\r\n") + ")" }
