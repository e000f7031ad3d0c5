package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"picket/internal/govern"
	"picket/mcp"
)

// defaultRate is in calls a minute for each caller.
const defaultRate = 6000

// transport is how a command serves MCP: over HTTP at address, or else on stdio.
type transport struct {
	address string
}

func (t *transport) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&t.address, "http", "", "serve Streamable HTTP at this `address`, such as :8080 (loopback) or 0.0.0.0:8080")
	addSettingFlags(command.Flags(), serverSettings...)
}

// serverConfig wires the gate and the way out. A setting beats the given rate.
func (a *app) serverConfig(name string, t transport, rate int, protected ...string) (mcp.Config, error) {
	gate, err := a.gateConfig(protected...)
	gate.Log, gate.Client, gate.PerMinute = a.logger(slog.LevelWarn), govern.Parent, rate
	if t.address != "" {
		gate.Log, gate.Client = a.logger(slog.LevelInfo), govern.ThisProcess
	}
	if a.rate != nil {
		gate.PerMinute = *a.rate
	}
	_ = a.keeper.Refresh() // Each call reports a vault that cannot be read.
	return mcp.Config{Name: name, Version: currentVersion(), Log: gate.Log, Gate: govern.New(gate), Scrub: a.keeper.ScrubJSON}, err
}

func (a *app) serve(ctx context.Context, server *mcp.Server, t transport) error {
	if t.address == "" {
		return server.ServeStdio(ctx, os.Stdin, os.Stdout)
	}
	tokens, err := a.tokens()
	if err != nil {
		return err
	}
	return server.ListenAndServe(ctx, mcp.HTTPConfig{Address: t.address, Access: mcp.Access{Tokens: tokens, Hosts: a.mcpHosts}})
}
