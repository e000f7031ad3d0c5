package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/govern"
	"picket/internal/govern/approval"
	"picket/internal/terminal"
)

func wardenApproveCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Answer a call that waits for a person; with no ID, list those waiting",
		Args:  takes(0, 1),
	}
	scope := command.Flags().String("for", string(approval.Once), "how `long`: once, conversation or always")
	decline := command.Flags().Bool("decline", false, "refuse the call")
	command.MarkFlagsMutuallyExclusive("for", "decline")
	command.RunE = func(command *cobra.Command, args []string) error {
		gate, out := a.bareGate(), command.OutOrStdout()
		waiting, err := gate.Approvals.Waiting()
		if err != nil {
			return err
		}
		if len(args) == 0 {
			for _, request := range waiting {
				printRequest(out, gate, request)
			}
			fmt.Fprintf(out, "%d waiting\n", len(waiting))
			return nil
		}
		at := slices.IndexFunc(waiting, func(r approval.Request) bool { return r.ID == args[0] })
		if at < 0 {
			return approval.ErrUnknown
		}
		printRequest(out, gate, waiting[at])
		answer := approval.Answer(*scope)
		if *decline {
			answer = approval.Decline
		}
		meaning, known := meanings[answer]
		if !known {
			return errors.New("--for takes once, conversation or always")
		}
		// The id came by way of the agent, which may have said that it was for something else.
		if answer != approval.Decline && stdinIsTerminal() && !confirm(out, command.InOrStdin(), "Allow this, "+*scope+"?") {
			return errors.New("not approved")
		}
		if err := gate.Answer(command.Context(), args[0], answer); err != nil {
			return err
		}
		fmt.Fprintln(out, meaning)
		return nil
	}
	return command
}

var meanings = map[approval.Answer]string{
	approval.Decline:         "Declined.",
	approval.Once:            fmt.Sprintf("Approved for one call within %.0f minutes.", approval.Lifetime.Minutes()),
	approval.ForConversation: "Approved for this conversation.",
	approval.Always:          "Approved for always. `picket warden answers` lists such answers, and takes one back.",
}

func printRequest(out io.Writer, gate *govern.Gate, request approval.Request) {
	text := fmt.Sprintf("%s (caller %s)\n%s", request.ID, request.Caller, request.Summary)
	if request.HasPicture {
		text += "\nThe control: " + gate.Approvals.PicturePath(request.ID)
	}
	if len(request.Lasting) > 0 {
		text += "\nWith --for conversation or --for always, it allows: " + strings.Join(request.Lasting, ", ")
	}
	fmt.Fprintln(out, terminal.Plain(text))
}

func wardenAnswersCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "answers",
		Short: "List the answers that hold for a conversation or for always, or take one back",
		Args:  takes(0, 0),
	}
	takeBack := command.Flags().String("take-back", "", "end the answer with this `id`")
	command.RunE = func(command *cobra.Command, _ []string) error {
		gate := a.bareGate()
		if *takeBack != "" {
			return gate.TakeBack(command.Context(), *takeBack)
		}
		lasting, err := gate.Approvals.Lasting()
		for _, answer := range lasting {
			fmt.Fprintln(command.OutOrStdout(), terminal.Plain(fmt.Sprintf("%s %-12s %s", answer.ID, answer.Answer, strings.Join(answer.Lasting, ", "))))
		}
		return err
	}
	return command
}
