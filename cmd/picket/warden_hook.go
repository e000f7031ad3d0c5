package main

import (
	"errors"

	"github.com/spf13/cobra"

	"picket/internal/govern"
	"picket/internal/hook"
)

// hookRefusal is the only exit status after which a client does not run the tool.
const hookRefusal exitStatus = 2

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
		Short: "Answer a client's hook: judge its tools, and hear the person's request",
		Long: "Answer a hook of Claude Code, Codex, Cursor or Gemini CLI on standard input and output. Before a tool\n" +
			"runs it asks or denies, and any error denies. It also takes the person's prompt, each tool's result\n" +
			"and the start of a conversation. picket setup registers it.",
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
	gate, err := a.newGate(govern.Parent)
	if err != nil {
		return err
	}
	return hook.Answer(command.Context(), gate, text, command.OutOrStdout())
}
