package main

import (
	"net/http"

	"github.com/spf13/cobra"

	"picket/cordon"
	"picket/internal/listen"
	"picket/internal/modelproxy"
)

func cordonServeCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Proxy the OpenAI and Anthropic APIs on loopback: redact requests, restore replies",
		Args:  takes(0, 0),
	}
	config := modelproxy.Config{Transport: http.DefaultTransport}
	flags := command.Flags()
	address := flags.String("listen", "127.0.0.1:8787", "the loopback `address` to serve")
	flags.StringVar(&config.OpenAI, "openai-url", modelproxy.DefaultOpenAI, "the base `URL` of an OpenAI API")
	flags.StringVar(&config.Anthropic, "anthropic-url", modelproxy.DefaultAnthropic, "the base `URL` of an Anthropic API")
	flags.BoolVar(&config.AllowMedia, "allow-media", false, "send images, sounds and files on unredacted")
	setNames := addSetsFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if config.Sets, err = cordon.ParseSets(*setNames); err != nil {
			return err
		}
		config.Halt, config.Trail = a.halt, a.trail
		server, err := modelproxy.New(config)
		if err != nil {
			return err
		}
		listener, err := listen.Loopback(*address)
		if err != nil {
			return err
		}
		command.PrintErrf("Serving. Point clients here:\n  OPENAI_BASE_URL=http://%[1]s/v1\n  ANTHROPIC_BASE_URL=http://%[1]s\n", listener.Addr())
		return server.Serve(command.Context(), listener)
	}
	return command
}
