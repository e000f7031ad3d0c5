package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// takes accepts from least to most arguments. Cobra's own checks do not say what
// the command takes, and would repeat a secret that was typed by mistake.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(command)
		}
		return nil
	}
}

func usageError(command *cobra.Command) error {
	return fmt.Errorf("usage: %s; see %s --help", command.UseLine(), command.CommandPath())
}

func explainFlagError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w; %w", err, usageError(command))
}

// commandGroup returns a command that only holds others.
func commandGroup(name, summary string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{Use: name, Short: summary}
	group.AddCommand(commands...)
	refuseUnknownCommands(group)
	return group
}

// refuseUnknownCommands makes an error of what Cobra would answer with help and success.
func refuseUnknownCommands(group *cobra.Command) {
	group.RunE = func(*cobra.Command, []string) error { return group.Help() }
	group.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		var names []string
		for _, command := range group.Commands() {
			names = append(names, command.Name())
		}
		return fmt.Errorf("unknown command %q; %s has: %s", args[0], group.CommandPath(), strings.Join(names, ", "))
	}
}
