package main

import (
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"picket/internal/console"
	"picket/internal/listen"
)

func consoleCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "console",
		Short: "Serve the person's page: questions, what was withheld, the audit trail and the stop button",
		Long: "Serve one page for every Picket on this home folder, and print its address. The address holds a\n" +
			"token, which is new at each start. Do not give it to an agent.",
		Args:              takes(0, 0),
		PersistentPreRunE: a.configureForStop,
	}
	address := command.Flags().String("listen", "127.0.0.1:0", "loopback `address`; port 0 picks a free one")
	inContainer := command.Flags().Bool("in-container", false, "allow any address, for a container whose port is published on the host's loopback")
	command.RunE = func(command *cobra.Command, _ []string) error {
		open := listen.Loopback
		if *inContainer {
			open = func(address string) (net.Listener, error) { return net.Listen("tcp", address) }
		}
		listener, err := open(*address)
		if err != nil {
			return err
		}
		defer listener.Close()
		return console.New(a.bareGate()).Serve(command.Context(), listener, func(url string) { fmt.Fprintln(command.OutOrStdout(), url) })
	}
	return command
}
