package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"picket/internal/broker"
	"picket/internal/egress"
	"picket/internal/listen"
	"picket/internal/presence"
)

func (a *app) brokerProxy() (*broker.Proxy, error) {
	guard, err := egress.New(a.egressConfig())
	if err != nil {
		return nil, err
	}
	// A vault that cannot be opened should stop the command, and not each request.
	return &broker.Proxy{Keeper: a.keeper, Guard: guard, Halt: a.halt}, a.keeper.Refresh()
}

func keeperBrokerCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "broker",
		Short: "Serve a loopback proxy that swaps a token for the secret",
		Long: "Serve a loopback proxy that swaps a token for the secret. Give a program the broker as its\n" +
			"base URL, and a token from picket keeper token as its key.",
		Args: takes(0, 0),
	}
	address := command.Flags().String("listen", "127.0.0.1:7787", "loopback `address`; port 0 picks a free one")
	addSettingFlags(command.Flags(), "allow_private")
	command.RunE = func(command *cobra.Command, _ []string) error {
		proxy, err := a.brokerProxy()
		if err != nil {
			return err
		}
		listener, err := listen.Loopback(*address)
		if err != nil {
			return err
		}
		defer listener.Close()
		url := "http://" + listener.Addr().String()
		announced, err := presence.BrokerURLs.Announce(a.home, url)
		if err != nil {
			return err
		}
		defer announced.Withdraw()
		fmt.Fprintln(command.OutOrStdout(), url)
		return proxy.Serve(command.Context(), listener)
	}
	return command
}
