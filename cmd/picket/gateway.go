package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"picket/canon"
	"picket/cordon"
	"picket/internal/gateway"
	"picket/internal/gateway/screen"
	"picket/internal/overrule"
	"picket/quarantine"
)

type gatewayFlags struct {
	transport   transport
	server      serverFlags
	config      string
	lock, trust string
	strict      bool
	redact      []string
	timeout     time.Duration
	sampling    []string
}

func gatewayCommand(a *app) *cobra.Command {
	var f gatewayFlags
	command := &cobra.Command{
		Use:   "gateway (--config FILE | URL | -- COMMAND)",
		Short: "Serve other MCP servers from behind Picket's guards",
		RunE: func(command *cobra.Command, args []string) error {
			config, err := a.gatewayConfig(f, args)
			if err != nil {
				return err
			}
			g, err := gateway.Start(command.Context(), config)
			if err != nil {
				return err
			}
			a.onClose(g.Close)
			return a.serve(command.Context(), g.Server(), f.transport)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.config, "config", "", "`file` of servers, in the mcpServers format")
	flags.BoolVar(&f.strict, "strict", false, "serve only what a person has pinned")
	flags.StringSliceVar(&f.redact, "redact", nil, "cordon `sets` to redact from results besides secrets: pii, pci, phi")
	flags.DurationVar(&f.timeout, "timeout", 30*time.Second, "end a call after this long without an answer or progress")
	flags.StringSliceVar(&f.sampling, "allow-sampling", nil, "`servers` that may ask the client's model for text")
	addLockFlag(command, &f.lock)
	addTrustFlag(command, &f.trust)
	f.server.addFlags(command)
	f.transport.addFlags(command)
	addSettingFlags(flags, "judge_url", "judge_api", "judge_model")
	return command
}

func (a *app) gatewayConfig(f gatewayFlags, args []string) (config gateway.Config, err error) {
	if f.timeout <= 0 {
		return config, errors.New("--timeout must be above zero")
	}
	if f.trust != "" && !f.strict {
		return config, errors.New("--trust needs --strict, since a pin made on first sight has no signature")
	}
	servers := launcher{a.keeper}
	config = gateway.Config{
		Expand: servers.expand, ServerLog: servers.log,
		Scanner: canon.NewScanner(), Pins: a.lockFile(f.lock), Held: a.heldFile(), Strict: f.strict,
		Timeout: f.timeout, Sampling: f.sampling,
	}
	if config.Servers, err = f.launches(args); err != nil {
		return config, err
	}
	if config.Trust, err = a.trustList(f.trust); err != nil {
		return config, err
	}
	if config.Screen, err = a.resultScreen(f.redact); err != nil {
		return config, err
	}
	// A server that writes files must not be used to change what the gateway obeys.
	obeyed := slices.DeleteFunc([]string{f.config, f.lock, f.trust}, func(path string) bool { return path == "" })
	config.Server, err = a.serverConfig("picket-gateway", f.transport, defaultRate, obeyed...)
	return config, err
}

func (f gatewayFlags) launches(args []string) ([]canon.Launch, error) {
	if (f.config == "") == (len(args) == 0) {
		return nil, errors.New("give either --config FILE, or a server's URL, or its command after --")
	}
	if f.config == "" {
		launch, err := f.server.launch(args)
		return []canon.Launch{launch}, err
	}
	if f.server.name != "" || f.server.env != nil {
		return nil, errors.New("--name and --env are for a command; a config has its own")
	}
	manifest, err := canon.ReadPath(f.config)
	if err != nil {
		return nil, err
	}
	if len(manifest.Launches) == 0 {
		return nil, fmt.Errorf(`%s has no server under "mcpServers" or "servers"`, f.config)
	}
	return manifest.Launches, nil
}

func (a *app) resultScreen(names []string) (screen.Screen, error) {
	judge, err := a.newJudge()
	if err != nil {
		return screen.Screen{}, err
	}
	sets, err := cordon.ParseSets(append(names, "secrets"))
	find := func(text string) ([]cordon.Span, error) { return cordon.Find(text, sets) }
	screener := quarantine.NewScreener(judge).WithOverrules(overrule.Open(a.home, a.trail))
	return screen.Screen{Scrub: a.keeper.Scrub, Quarantine: screener.Text, Cordon: find}, err
}
