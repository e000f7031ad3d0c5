package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/chromium"
	"picket/internal/listen"
)

func chromiumCommand(a *app) *cobra.Command {
	var address string
	var keepTrying bool
	command := &cobra.Command{
		Use:   "chromium",
		Short: "Serve browsers to a Picket in another container, which names this one in PICKET_CDP",
		Long: "Serve a DevTools endpoint that starts a confined browser for each connection.\n" +
			"It asks for no password, so listen only on a network that nothing else can reach.",
		Args: takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			options := chromium.Options{Executable: a.browser, NoSandbox: a.noSandbox}
			log := a.logger(slog.LevelInfo)
			// A container whose browser cannot start must not look healthy.
			if err := awaitBrowser(command.Context(), options, keepTrying, log); err != nil {
				return err
			}
			return serveBrowsers(command.Context(), address, options, log)
		},
	}
	command.Flags().StringVar(&address, "listen", "127.0.0.1:9222", "`address` to listen at")
	command.Flags().BoolVar(&keepTrying, "keep-trying", false, "if the browser cannot start, log why and try again each minute, rather than exit")
	addSettingFlags(command.Flags(), "browser", "no_sandbox", "log_level")
	return command
}

// awaitBrowser returns once a browser has started. It logs each cause of failure once.
func awaitBrowser(ctx context.Context, options chromium.Options, keepTrying bool, log *slog.Logger) error {
	for logged := ""; ; {
		trial, err := chromium.Start(ctx, options)
		if err == nil {
			_ = trial.Close()
			return nil
		}
		if !keepTrying {
			return err
		}
		if err.Error() != logged {
			logged = err.Error()
			log.Error("the browser did not start", "error", err)
		}
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
			return err
		}
	}
}

func serveBrowsers(ctx context.Context, address string, options chromium.Options, log *slog.Logger) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	log.Info("listening", "address", listener.Addr().String())
	server := &http.Server{Handler: chromium.NewServer(options, log), ReadHeaderTimeout: 10 * time.Second}
	return listen.Serve(ctx, server, listener) // The browsers end with this program.
}
