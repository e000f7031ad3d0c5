package main

import "github.com/spf13/cobra"

func keeperCommand(a *app) *cobra.Command {
	return commandGroup("keeper", "Keep credentials that agents can use but not see",
		keeperAddCommand(a), keeperLoginCommand(a), keeperAllowCommand(a), keeperListCommand(a), keeperRemoveCommand(a), keeperRekeyCommand(a),
		keeperLeasesCommand(a), keeperRevokeCommand(a), keeperTokenCommand(a), keeperBrokerCommand(a), keeperRunCommand(a))
}
