package settle

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

var (
	//go:embed probe/core.js
	coreSource string
	//go:embed probe/clock.js
	clockSource string
	//go:embed probe/watchers.js
	watchersSource string
	//go:embed probe/unattended.js
	unattendedSource string
	//go:embed status.js
	statusSource string

	status = Tool{Name: "status", Source: statusSource}
)

// Prepare makes a tab's later documents ready to be settled. They are not
// painted until one of them needs it.
func Prepare(ctx context.Context, tab *devtools.Tab) error {
	tab.Hide(ctx)
	probe := expression(coreSource) + "();"
	for _, part := range []string{clockSource, watchersSource, unattendedSource} {
		probe += expression(part) + "(__picket);"
	}
	return tab.Apply(ctx, proto.PageAddScriptToEvaluateOnNewDocument{Source: probe, RunImmediately: true})
}

// WarmUp has a prepared tab compile what most reads run.
func WarmUp(ctx context.Context, tab *devtools.Tab) error {
	main := tab.Main()
	return cmp.Or(status.call(ctx, main, nil, "step", 0, "", false), consent.call(ctx, main, nil, "answer"), scroll.call(ctx, main, nil, "next"))
}

// Tool is a script that runs beside a page's own. Its source is one expression:
// a function that takes the probe and returns an object of methods. That object
// lasts as long as the document.
type Tool struct {
	Name, Source string
}

const noteHindered page.Note = "The page's scripts kept Picket from waiting, scrolling or clicking as usual, so parts may be missing."

// Use runs one of a tool's methods in a frame, decodes what it returns, and reports
// whether that worked. It is no fault that a frame has gone or has moved on.
func (p *Page) Use(ctx context.Context, tool Tool, frame *devtools.Frame, result any, method string, arguments ...any) bool {
	err := tool.call(ctx, frame, result, method, arguments...)
	if errors.Is(err, devtools.ErrScript) && frame.Parent == nil && !frame.Failed {
		p.Note(noteHindered)
	}
	return err == nil
}

func (t Tool) call(ctx context.Context, frame *devtools.Frame, result any, method string, arguments ...any) error {
	function := fmt.Sprintf("(method, ...rest) => (__picket.tools.%s ??= %s(__picket))[method](...rest)", t.Name, expression(t.Source))
	return frame.CallAsPage(ctx, result, function, append([]any{method}, arguments...)...)
}

// expression turns a script that is one function into something that can be called.
func expression(source string) string { return "(" + strings.TrimRight(source, ";\r\n") + ")" }
