package main

import (
	"slices"

	"github.com/spf13/cobra"

	"picket/canon"
	"picket/internal/govern"
	"picket/internal/presence"
	"picket/mcp"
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
			config, err := a.serverConfig("picket", t, rate)
			if err != nil {
				return err
			}
			tools, err := a.tools(config.Gate)
			if err != nil {
				return err
			}
			return a.serve(command.Context(), mcp.NewServer(config, tools...), t)
		},
	}
	t.addFlags(command)
	addSettingFlags(command.Flags(), readerSettings...)
	addSettingFlags(command.Flags(), "downloads", "uploads", "max_sessions")
	return command
}

func (a *app) tools(gate *govern.Gate) ([]mcp.Tool, error) {
	reader, err := a.newReader(gate)
	if err != nil {
		return nil, err
	}
	if a.halt.Check() == nil {
		reader.Warm()
	}
	return slices.Concat(
		[]mcp.Tool{mcp.ObserveTool(reader)}, mcp.SessionTools(reader), mcp.WardenTools(gate), mcp.CanonTools(canon.NewScanner()), mcp.CordonTools(),
		mcp.KeeperTools(a.keeper, reader, func() ([]string, error) { return presence.BrokerURLs.List(a.home) }),
	), nil
}
