// Package hook speaks the hook protocols of Claude Code, Codex, Cursor and Gemini
// CLI. It reads an event, takes it to the gate, and writes the answer in the client's form.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/frame"
	"picket/internal/govern"
)

// event holds the fields that any of the clients sends.
type event struct {
	Name         string `json:"hook_event_name"`
	Session      string `json:"session_id"`
	Conversation string `json:"conversation_id"` // Cursor
	Dir          string `json:"cwd"`
	Turn         string `json:"turn_id"` // only Codex has one
	Agent        string `json:"agent_id"`
	// Source says who wrote a prompt, or why a conversation starts.
	Source string `json:"source"`
	Prompt string `json:"prompt"`

	Tool     string         `json:"tool_name"`
	CallID   string         `json:"tool_use_id"`
	Input    jsontext.Value `json:"tool_input"`
	Command  string         `json:"command"`
	Response jsontext.Value `json:"tool_response"`
	Output   jsontext.Value `json:"tool_output"` // Cursor
	MCP      struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"` // Gemini CLI
}

var errNoEvent = errors.New("standard input is not a PreToolUse event, a JSON object with tool_name and tool_input, nor another that the hook takes")

// Answer handles one event. An error must deny whatever the event is about.
func Answer(ctx context.Context, gate *govern.Gate, input []byte, out io.Writer) error {
	var e event
	if json.Unmarshal(input, &e, frame.Lenient) != nil {
		return errNoEvent
	}
	switch e.Name {
	case "", "PreToolUse", "BeforeTool", "preToolUse", "beforeShellExecution", "beforeMCPExecution":
		return e.beforeTool(ctx, gate, out)
	case "PostToolUse", "PostToolUseFailure", "AfterTool", "postToolUse", "postToolUseFailure":
		return gate.AfterTool(ctx, e.toolUse(), slices.Concat(e.Response, e.Output))
	case "UserPromptSubmit", "BeforeAgent":
		return e.onPrompt(ctx, gate)
	case "beforeSubmitPrompt":
		return errors.Join(e.onPrompt(ctx, gate), json.MarshalWrite(out, map[string]bool{"continue": true}))
	case "SessionStart", "sessionStart":
		return e.onStart(ctx, gate)
	case "SessionEnd", "sessionEnd":
		return nil // The record ends with the client, whose other conversations may go on.
	}
	return errNoEvent
}

// onPrompt leaves out the prompts that an agent writes: for a subagent, or to wake itself.
func (e event) onPrompt(ctx context.Context, gate *govern.Gate) error {
	if e.Agent != "" || !slices.Contains([]string{"", "user", "sdk"}, e.Source) {
		return nil
	}
	return gate.OnPrompt(ctx, cmp.Or(e.Conversation, e.Session), e.Prompt)
}

func (e event) onStart(ctx context.Context, gate *govern.Gate) error {
	switch e.Source {
	case "clear":
		return gate.OnClear(ctx)
	case "resume", "fork":
		return gate.OnResume(ctx)
	}
	return nil
}

func (e event) toolUse() govern.ToolUse {
	use := govern.ToolUse{
		Conversation: cmp.Or(e.Conversation, e.Session), ID: e.CallID, Tool: e.Tool, Arguments: e.Input, Dir: e.Dir,
		// Asked, Codex runs the tool, as Cursor does on this event, and Gemini CLI hangs if it has no terminal.
		ClientAsks: e.Turn == "" && e.Name != "preToolUse" && e.Name != "BeforeTool",
	}
	name, isCursorMCP := strings.CutPrefix(e.Tool, "MCP:")
	switch {
	case e.Name == "beforeShellExecution":
		use.Tool = "Shell"
		use.Arguments, _ = json.Marshal(map[string]string{"command": e.Command}, frame.Lenient) // strings always encode
	case e.Name == "beforeMCPExecution" || isCursorMCP:
		use.Tool = govern.CursorServer + name
		if text := ""; json.Unmarshal(e.Input, &text, frame.Lenient) == nil {
			use.Arguments = jsontext.Value(text)
		}
	case e.MCP.Server != "":
		use.Tool = "mcp__" + e.MCP.Server + "__" + e.MCP.Tool
	}
	if len(use.Arguments) == 0 {
		use.Arguments = jsontext.Value("null")
	}
	return use
}

func (e event) beforeTool(ctx context.Context, gate *govern.Gate, out io.Writer) error {
	use := e.toolUse()
	if use.Tool == "" {
		return errNoEvent
	}
	// Cursor reports these again, in events on which it can ask.
	if e.Name == "preToolUse" && (use.Tool == "Shell" || strings.HasPrefix(use.Tool, govern.CursorServer)) {
		return e.write(out, "allow", "")
	}
	err := gate.BeforeTool(ctx, use)
	pending, waits := errors.AsType[*govern.Pending](err)
	denial, denied := errors.AsType[*govern.Denial](err)
	switch {
	case err == nil:
		return e.write(out, "allow", "")
	case waits && use.ClientAsks:
		return e.write(out, "ask", askingText(pending))
	case waits:
		return e.write(out, "deny", "Picket warden: "+pending.Error())
	case denied && denial.Rule != "stopped":
		return e.write(out, "deny", "Picket warden, "+strings.TrimPrefix(denial.Message, govern.BlockedPrefix))
	}
	return err
}

// askingText leaves out the arguments, which the client shows beside it.
func askingText(pending *govern.Pending) string {
	text := strings.Join(append([]string{fmt.Sprintf("Picket warden, %s: %s", pending.Rule, pending.Reason)}, pending.Origins...), "\n")
	if pending.ID != "" {
		text += fmt.Sprintf("\nTo stop being asked: picket warden approve %s --for conversation", pending.ID)
	}
	return text
}

// write gives a decision. Where a client lets it, it says nothing of what it allows, so that the client's own prompts still apply.
func (e event) write(out io.Writer, decision, reason string) error {
	var answer any
	switch {
	case e.Name == "preToolUse" || strings.HasPrefix(e.Name, "before"):
		answer = map[string]string{"permission": decision, "user_message": reason, "agent_message": reason}
	case decision == "allow":
		return nil
	case e.Name == "BeforeTool":
		answer = map[string]string{"decision": decision, "reason": reason}
	default:
		answer = map[string]any{"hookSpecificOutput": map[string]string{
			"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
		}}
	}
	text, err := json.Marshal(answer, frame.Lenient, json.Deterministic(true))
	if err == nil {
		_, err = fmt.Fprintf(out, "%s\n", text)
	}
	return err
}
