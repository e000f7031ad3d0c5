package settle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"picket/internal/devtools"
	"picket/internal/page"
)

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
	// In strict mode, a function of the page's cannot get at its caller's source, which names the probe.
	const call = `function (method) { "use strict"; return (%[1]s.tools.%[2]s ??= %[3]s(%[1]s))[method](...[].slice.call(arguments, 1)) }`
	function := fmt.Sprintf(call, probeName, t.Name, expression(t.Source))
	return frame.CallAsPage(ctx, result, function, append([]any{method}, arguments...)...)
}

// expression turns a script that is one function into something that can be called.
func expression(source string) string { return "(" + strings.TrimRight(source, ";\r\n") + ")" }
