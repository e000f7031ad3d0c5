package main

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"picket/warden"
)

// hookInput is the part of the Claude Agent SDK's PreToolUseHookInput that warden needs.
type hookInput struct {
	Event string `json:"hook_event_name"`
	Tool  string `json:"tool_name"`
	Input any    `json:"tool_input"`
	Dir   string `json:"cwd"`
}

// hookOutput is the SDK's PreToolUseHookSpecificOutput.
type hookOutput struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

const (
	hookEvent = "PreToolUse"
	// hookRefusal is the only exit status after which Claude Code does not run the tool.
	hookRefusal exitStatus = 2
)

func wardenHookCommand(a *app) *cobra.Command {
	refuse := func(_ *cobra.Command, err error) error {
		if err == nil {
			return nil
		}
		printProblem(err.Error())
		return hookRefusal
	}
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer Claude Code's PreToolUse hook",
		Long: "Answer Claude Code's PreToolUse hook on standard input and output. It asks or denies, and says\n" +
			"nothing of an action that it allows, so Claude Code's own prompts still apply. Any error denies.",
		Args: func(command *cobra.Command, args []string) error { return refuse(command, takes(0, 0)(command, args)) },
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			return refuse(command, a.configure(command))
		},
		RunE: func(command *cobra.Command, _ []string) error {
			// A trail that fails to flush must deny too, so it is closed here.
			return refuse(command, errors.Join(a.answerHook(command), a.close()))
		},
	}
	command.SetFlagErrorFunc(refuse)
	addSettingFlags(command.Flags(), "warden_policy")
	return command
}

func (a *app) answerHook(command *cobra.Command) error {
	text, err := readTextUpTo(command.InOrStdin(), maxActionBytes)
	if err != nil {
		return err
	}
	var input hookInput
	if json.Unmarshal(text, &input) != nil || input.Tool == "" || input.Event != hookEvent && input.Event != "" {
		return errors.New("standard input is not a PreToolUse event: a JSON object with tool_name and tool_input")
	}
	decision, err := a.checkAction(command.Context(), "warden.hook", warden.Action{Tool: input.Tool, Input: input.Input, Dir: input.Dir})
	if err != nil || decision.Verdict == warden.Allow {
		return err
	}
	output := hookOutput{Event: hookEvent, Decision: "deny", Reason: "Picket warden, " + decision.Why()}
	if decision.Verdict == warden.Approve {
		output.Decision = "ask"
	}
	return json.NewEncoder(command.OutOrStdout()).Encode(map[string]hookOutput{"hookSpecificOutput": output})
}
