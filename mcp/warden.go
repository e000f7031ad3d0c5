package mcp

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/frame"
	"picket/internal/govern"
	"picket/warden"
)

type checkArguments struct {
	Tool  string         `json:"tool"`
	Input jsontext.Value `json:"input"`
}

// WardenTools returns warden_check.
func WardenTools(gate *govern.Gate) []Tool {
	definition := protocol.NewTool("warden_check",
		protocol.WithToolTitle("Check whether an action is safe"),
		protocol.WithDescription("Judge a shell command, request, file operation or other tool call before running it. "+
			"allow: go ahead. approve: ask the person first; it is not permission. block: do not run it. Nothing is run."),
		protocol.WithReadOnlyHintAnnotation(true),
		protocol.WithDestructiveHintAnnotation(false),
		protocol.WithIdempotentHintAnnotation(true),
		protocol.WithOpenWorldHintAnnotation(false),
		protocol.WithString("tool", protocol.Required(),
			protocol.Description("shell, fetch, read, write, delete, or the name of any other tool.")),
		protocol.WithObject("input", protocol.Required(),
			protocol.Description(`The tool's arguments, such as {"command": "git push", "cwd": "/src/app"}, {"url": "…", "method": "POST"} or {"path": "…"}.`)),
	)
	return []Tool{NewTool(definition, func(ctx context.Context, arguments checkArguments) (Answer, error) {
		action := warden.Action{Tool: arguments.Tool}
		if action.Tool == "" {
			return Answer{}, errors.New(`the argument "tool" is empty; name the tool, such as shell`)
		}
		if err := json.Unmarshal(arguments.Input, &action.Input, frame.Lenient); err != nil {
			return Answer{}, errors.New(`the argument "input" holds a number out of range`)
		}
		decision, err := gate.Judge(ctx, definition.Name, action)
		return Answer{Structured: decision}, err
	})}
}
