package main

import (
	"slices"

	"github.com/spf13/cobra"

	"picket"
	"picket/internal/broker"
	"picket/mcp"
	"picket/warden"
)

func mcpCommand(a *app) *cobra.Command {
	var t transport
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve Picket's tools over MCP, on stdio or HTTP",
		Args:  takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			// A client that started this process has nobody to crowd out.
			rate := 0
			if t.address != "" {
				rate = defaultRate
			}
			tools, err := a.tools()
			if err != nil {
				return err
			}
			return a.serve(command.Context(), mcp.NewServer(a.serverConfig("picket", t, rate), tools...), t)
		},
	}
	t.addFlags(command)
	addSettingFlags(command.Flags(), readerSettings...)
	return command
}

func (a *app) tools() ([]mcp.Tool, error) {
	observer, err := a.newObserver()
	if err != nil {
		return nil, err
	}
	if a.halt.Check() == nil {
		observer.reader.Warm()
	}
	keeperTools, err := a.keeperTools(observer.firewall)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]mcp.Tool{mcp.ObserveTool(observer.observe)},
		mcp.WardenTools(observer.firewall), mcp.CanonTools(newScanner()), mcp.CordonTools(), keeperTools), nil
}

func (a *app) keeperTools(firewall *warden.Warden) ([]mcp.Tool, error) {
	judge, err := a.newJudge()
	if err != nil {
		return nil, err
	}
	client, err := broker.NewClient(a.keeper, firewall, picket.Config{Egress: a.egressConfig(), Judge: judge, CacheDir: a.cacheFolder()})
	if err != nil {
		return nil, err
	}
	a.onClose(client.Close)
	return mcp.KeeperTools(a.keeper, client, func() string { return broker.Announced(a.home) }), nil
}
