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
	"picket/internal/govern"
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

// gateConfig wires the gate of a command that a person may have typed. It takes further paths that no action may change.
func (a *app) gateConfig(protected ...string) (govern.Config, error) {
	firewall, err := a.newWarden(protected...)
	return govern.Config{
		Home: a.home, Warden: firewall, Keeper: a.keeper, Halt: a.halt, Trail: a.trail,
		Client: govern.ParentIfAgent, PrivateHosts: a.allowPrivate,
	}, err
}

// newGate returns the gate of a command that needs no secret, so that a locked vault does not stop it.
func (a *app) newGate(client govern.Client) (*govern.Gate, error) {
	config, err := a.gateConfig()
	config.Client, config.Keeper = client, nil
	return govern.New(config), err
}

// bareGate has neither the policy nor the vault, so that a person can use it whatever state they are in.
func (a *app) bareGate() *govern.Gate {
	return govern.New(govern.Config{Home: a.home, Halt: a.halt, Trail: a.trail})
}

// refuseIfStopped admits a command that needs only the gate's kill switch.
func (a *app) refuseIfStopped(ctx context.Context, command string) error {
	return a.bareGate().CheckSwitch(ctx, command)
}
