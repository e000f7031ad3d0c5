package main

import (
	"context"
	"errors"
	"io"
	"log"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"picket/internal/audit"
	"picket/internal/halt"
	"picket/internal/proctree"
	"picket/keeper"
)

// app holds the settings and the parts that commands share.
type app struct {
	settings
	trail  *audit.Trail
	halt   *halt.Switch
	keeper *keeper.Keeper

	closers []func() error
}

func (a *app) configure(command *cobra.Command) (err error) {
	if a.settings, err = loadSettings(command.Flags(), os.Environ()); err != nil {
		return err
	}
	a.openHome()
	return nil
}

// openHome makes the parts that live in the home folder. None touches it until it is used.
func (a *app) openHome() {
	// net/http logs what a server sends unasked, which may echo a secret.
	log.SetOutput(io.Discard)
	proctree.SetHome(a.home)
	a.trail, a.halt = audit.Open(a.home), halt.New(a.home)
	a.keeper = keeper.Open(keeper.Config{Home: a.home, Passphrase: a.vaultPassphrase})
	a.onClose(a.trail.Close)
	a.onClose(a.keeper.Close)
}

func (a *app) onClose(closer func() error) { a.closers = append(a.closers, closer) }

func (a *app) close() error {
	var errs []error
	for _, closer := range slices.Backward(a.closers) {
		errs = append(errs, closer())
	}
	a.closers = nil
	return errors.Join(errs...)
}

// logger writes JSON lines to stderr, from the given level unless a setting names another.
func (a *app) logger(level slog.Level) *slog.Logger {
	if a.logLevel != nil {
		level = *a.logLevel
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

// refuseIfStopped is the kill switch of a command that does not pass the MCP gate.
func (a *app) refuseIfStopped(ctx context.Context, command string) error {
	if err := a.halt.Check(); err != nil {
		return errors.Join(err, a.trail.Record(ctx, audit.Entry{Tool: command, Decision: "deny", Rule: "stopped"}))
	}
	return nil
}

// admit lets a command reach the network: the switch is off, and the trail has taken its record.
func (a *app) admit(ctx context.Context, command string) error {
	if err := a.refuseIfStopped(ctx, command); err != nil {
		return err
	}
	return a.trail.Record(ctx, audit.Entry{Tool: command, Decision: "admit"})
}
