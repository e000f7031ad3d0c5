package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"picket"
	"picket/internal/demo"
	"picket/internal/listen"
	"picket/internal/terminal"
)

func demoCommand(a *app) *cobra.Command {
	installer := &setupRun{app: a}
	command := &cobra.Command{
		Use:   "demo",
		Short: "Serve a booby-trapped site, and read it in a browser as an agent would",
		Long:  "Serve a booby-trapped site, and read it in a browser as an agent would. With no browser, offer to get one.",
		Args:  takes(0, 0),
	}
	address := command.Flags().String("listen", "", "only serve the site, at this `address`, for an agent to try")
	command.Flags().BoolVarP(&installer.yes, "yes", "y", false, "get a browser without asking, if none works")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx, out := command.Context(), command.OutOrStdout()
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(*address, "127.0.0.1:0"))
		if err != nil {
			return err
		}
		server := &http.Server{Handler: demo.Handler(), ReadHeaderTimeout: 10 * time.Second}
		if *address != "" {
			fmt.Fprintf(out, "Serving http://%s/. For an agent to open it, put this in %s, and restart its client:\nallow_private = [\"%[1]s\"]\n",
				listener.Addr(), filepath.Join(a.home, "settings.toml"))
			return listen.Serve(ctx, server, listener)
		}
		go func() { _ = server.Serve(listener) }() // The read reports a site that is not served.
		defer server.Close()
		installer.in, installer.out = bufio.NewReader(command.InOrStdin()), command.ErrOrStderr()
		if err := installer.getBrowser(ctx); err != nil {
			return err
		}
		return a.readDemo(ctx, listener.Addr().String(), out)
	}
	return command
}

func (a *app) readDemo(ctx context.Context, host string, out io.Writer) error {
	a.allowPrivate, a.allowlist = []string{host}, nil
	reader, err := a.commandReader()
	if err != nil {
		return err
	}
	result, err := reader.Observe(ctx, picket.Request{URL: "http://" + host + "/", Engine: "browser", Mode: "full"})
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, terminal.Plain(result.String()))
	return err
}
