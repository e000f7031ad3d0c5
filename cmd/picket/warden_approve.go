package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"picket/internal/audit"
	"picket/internal/govern/approval"
	"picket/internal/terminal"
)

func wardenApproveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "approve [ID]",
		Short: "Allow, once, a call that the gateway refused; with no ID, list those waiting",
		Args:  takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			store, out := approval.Open(a.home, a.halt), command.OutOrStdout()
			waiting, err := store.Waiting()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				for _, request := range waiting {
					printRequest(out, request)
				}
				fmt.Fprintf(out, "%d waiting\n", len(waiting))
				return nil
			}
			at := slices.IndexFunc(waiting, func(r approval.Request) bool { return r.ID == args[0] })
			if at < 0 {
				return approval.ErrUnknown
			}
			printRequest(out, waiting[at])
			// The id came by way of the agent, which may have said that it was for something else.
			if stdinIsTerminal() && !confirm(out, command.InOrStdin(), "Allow this call, once?") {
				return errors.New("not approved")
			}
			if err := a.trail.Record(command.Context(), audit.Entry{Tool: "warden_approve", Decision: "grant", Subject: args[0]}); err != nil {
				return err
			}
			if err := store.Grant(args[0]); err != nil {
				return err
			}
			fmt.Fprintf(out, "Approved for one call within %.0f minutes.\n", approval.Lifetime.Minutes())
			return nil
		},
	}
}

func printRequest(out io.Writer, request approval.Request) {
	fmt.Fprintln(out, terminal.Plain(fmt.Sprintf("%s (caller %s)\n%s", request.ID, request.Caller, request.Summary)))
}
