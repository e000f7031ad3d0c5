package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"picket/internal/govern"
	"picket/internal/settingsfile"
	"picket/internal/terminal"
)

func stopCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "stop",
		Short: "Stop everything that Picket is doing, until picket resume",
		Long: "Stop every Picket process on this home folder: calls in flight are cancelled, browsers closed,\n" +
			"leases and tokens revoked, and child processes ended. All is refused until picket resume.",
		Args:              takes(0, 0),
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
		if err := a.bareGate().Stop(command.Context()); errors.Is(err, govern.ErrStopNotRecorded) {
			printProblem(err.Error())
		} else if err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "Stopped everything on %s. Undo with: picket resume\n", terminal.Plain(a.home))
		return nil
	}
	return command
}

// configureForStop needs only the home folder, so that no broken setting can prevent a stop.
func (a *app) configureForStop(command *cobra.Command, _ []string) error {
	err := a.configure(command)
	if err == nil {
		return nil
	}
	home, homeErr := settingsfile.Home(cmp.Or(command.Flag("home").Value.String(), os.Getenv("PICKET_HOME")))
	if homeErr != nil {
		return homeErr
	}
	printProblem(err.Error())
	a.home = home
	a.openHome()
	return nil
}

func resumeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "resume",
		Short: "Undo picket stop",
		Args:  takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			if a.halt.Check() == nil {
				_, err := fmt.Fprintln(command.OutOrStdout(), "Picket is not stopped.")
				return err
			}
			if err := a.bareGate().Resume(command.Context()); err != nil {
				return err
			}
			_, err := fmt.Fprintln(command.OutOrStdout(), "Resumed. Leases and tokens from before the stop stay revoked.")
			return err
		},
	}
}
