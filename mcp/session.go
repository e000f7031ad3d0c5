package mcp

import (
	"context"
	"errors"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket"
	"picket/browser"
)

// SessionTools returns the tools with which an agent clicks, types and looks.
func SessionTools(reader *picket.Reader) []Tool {
	return []Tool{openTool(reader), actTool(reader), screenshotTool(reader)}
}

func resultAnswer(result *picket.Result, err error) (Answer, error) {
	if failed, ok := errors.AsType[*picket.StepError](err); ok && failed.View != nil {
		return Answer{Structured: failed.View, Text: failed.View.String(), Failed: true}, nil
	}
	if err != nil {
		return Answer{}, err
	}
	return Answer{Structured: result, Text: result.String()}, nil
}

func openTool(reader *picket.Reader) Tool {
	about := protocol.Description
	definition := protocol.NewTool("picket_open",
		protocol.WithDescription(`Open a page to click or type in. Returns a session and its view: Markdown with controls as [e4 button "Save"].`),
		protocol.WithDestructiveHintAnnotation(false),
		protocol.WithString("url", protocol.Required()),
		protocol.WithString("sign_in", about("A keeper secret's name.")),
		protocol.WithInteger("max_length", protocol.Min(1)),
	)
	return NewTool(definition, func(ctx context.Context, request picket.OpenRequest) (Answer, error) {
		_, result, err := reader.Open(ctx, request)
		return resultAnswer(result, err)
	})
}

func actTool(reader *picket.Reader) Tool {
	fields := map[string]any{
		"do":    map[string]any{"type": "string", "enum": browser.StepKinds()},
		"index": map[string]any{"type": "integer"}, "count": map[string]any{"type": "integer"},
		"accept": map[string]any{"type": "boolean"},
	}
	for _, name := range []string{"ref", "name", "text", "key", "button", "to", "path", "url", "secret"} {
		fields[name] = map[string]any{"type": "string"}
	}
	definition := protocol.NewTool("picket_act",
		protocol.WithDescription("Take steps in a session, in order; returns what changed. Target by ref, or by name (a control's, or seen text). "+
			"click: optional count (2), button (right), key (Shift), to (x,y in the target). "+
			"type: text (replaces; dates 2027-03-14; with no target, at the caret). select, wait: text. press: key (Enter, Control+A). "+
			"drag: to (ref, name or dx,dy). scroll: to (down, top…). "+
			"upload: path. goto: url. tab: index. dialog: accept, text. sign_in: secret. close ends the session."),
		protocol.WithString("session", protocol.Required()),
		protocol.WithArray("steps", protocol.Required(), protocol.Items(map[string]any{"type": "object", "properties": fields, "required": []string{"do"}})),
	)
	type arguments struct {
		Session string        `json:"session"`
		Steps   []picket.Step `json:"steps"`
	}
	return NewTool(definition, func(ctx context.Context, in arguments) (Answer, error) {
		session, err := reader.Session(ctx, in.Session)
		if err != nil {
			return Answer{}, err
		}
		return resultAnswer(session.Act(ctx, in.Steps...))
	})
}

func screenshotTool(reader *picket.Reader) Tool {
	definition := protocol.NewTool("picket_screenshot",
		protocol.WithDescription("A picture of a session's window, one control (ref) or the whole page (full), or of the page, image or PDF at a url."),
		protocol.WithReadOnlyHintAnnotation(true),
		protocol.WithDestructiveHintAnnotation(false),
		protocol.WithString("session"), protocol.WithString("url"), protocol.WithString("ref"), protocol.WithBoolean("full"),
	)
	return NewTool(definition, func(ctx context.Context, request picket.ScreenshotRequest) (Answer, error) {
		shot, err := reader.Screenshot(ctx, request)
		if err != nil {
			return Answer{}, err
		}
		if shot.Image == nil {
			return resultAnswer(shot.Result, nil)
		}
		return Answer{Text: shot.String(), Image: shot.Image, ImageType: shot.MediaType}, nil
	})
}
