package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"picket/internal/audit"
	"picket/internal/halt"
	"picket/internal/terminal"
)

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

func stopCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "stop",
		Short: "Stop everything that Picket is doing, until picket resume",
		Long: "Stop every Picket process on this home folder: calls in flight are cancelled, browsers closed,\n" +
			"leases and tokens revoked, and child processes ended. All is refused until picket resume.",
		Args:              cobra.NoArgs,
		PersistentPreRunE: a.configureForStop,
	}
	drill := command.Flags().Bool("drill", false, "time the switch on children of its own, and stop nothing else")
	generation := command.Flags().Int(drillGenerationFlag, 0, "")
	command.Flags().Lookup(drillGenerationFlag).Hidden = true
	command.RunE = func(command *cobra.Command, _ []string) error {
		switch {
		case *generation > 0:
			return a.beDrilled(command.Context(), *generation)
		case *drill:
			return runDrill(command.Context(), command.OutOrStdout())
		}
		// Unlike any other decision, a stop does not wait for its record.
		if err := a.halt.Stop(); err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "Stopped everything on %s. Undo with: picket resume\n", terminal.Plain(a.home))
		if err := a.trail.Record(command.Context(), audit.Entry{Tool: "stop", Decision: "stopped"}); err != nil {
			fmt.Fprintln(os.Stderr, "picket: the stop holds, but is not recorded:", terminal.Plain(errors.Unwrap(err).Error()))
		}
		return nil
	}
	return command
}

// configureForStop needs only the home folder, so that no broken setting can prevent a stop.
func (a *app) configureForStop(command *cobra.Command, _ []string) error {
	err := a.configure(command.Flags(), os.Environ())
	if err == nil {
		return nil
	}
	a.home = cmp.Or(command.Flag("home").Value.String(), os.Getenv("PICKET_HOME"))
	if userHome, homeErr := os.UserHomeDir(); a.home == "" && homeErr == nil {
		a.home = filepath.Join(userHome, ".picket")
	}
	if a.home == "" {
		return err
	}
	fmt.Fprintln(os.Stderr, "picket:", terminal.Plain(err.Error()))
	a.trail, a.halt = audit.Open(a.home), halt.New(a.home)
	a.onClose(a.trail.Close)
	return nil
}

func resumeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "resume",
		Short: "Undo picket stop",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if a.halt.Check() == nil {
				_, err := fmt.Fprintln(command.OutOrStdout(), "Picket is not stopped.")
				return err
			}
			if err := a.trail.Record(command.Context(), audit.Entry{Tool: "resume", Decision: "resumed"}); err != nil {
				return err
			}
			if err := a.halt.Resume(); err != nil {
				return err
			}
			_, err := fmt.Fprintln(command.OutOrStdout(), "Resumed. Leases and tokens from before the stop stay revoked.")
			return err
		},
	}
}
