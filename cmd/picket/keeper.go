package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func keeperCommand(a *app) *cobra.Command {
	return commandGroup("keeper", "Keep credentials that agents can use but not see",
		keeperAddCommand(a), keeperListCommand(a), keeperRemoveCommand(a), keeperRekeyCommand(a),
		keeperLeasesCommand(a), keeperRevokeCommand(a), keeperTokenCommand(a), keeperBrokerCommand(a), keeperRunCommand(a))
}

// oneName is for commands that take a secret's name. Cobra's own checks would repeat a value typed by mistake.
func oneName(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("usage: %s", command.UseLine())
	}
	return nil
}
