package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"picket"
	"picket/internal/inspect"
	"picket/internal/terminal"
)

func inspectCommand(a *app) *cobra.Command {
	var request picket.Request
	var output string
	command := &cobra.Command{
		Use:   "inspect URL|FILE|- [-o REPORT]",
		Short: "Write a report of what was kept from the agent, and why",
		Long: "Write an HTML report for people: the page's screenshot, a box round each withheld item,\n" +
			"its reason and text, and what the agent received. Do not give the report to an agent.\n\n" +
			"The exit status is that of observe: 0 allow, 1 quarantine, 2 block, 3 error.",
		Args: takes(1, 1),
		RunE: func(command *cobra.Command, targets []string) error {
			if output == "-" {
				return errors.New("the report holds the withheld text, so it is not printed; name a file with -o")
			}
			if isSameFile(targets[0], output) {
				return fmt.Errorf("the report would replace %s, the page that it is about; give another name with -o", output)
			}
			inspection, err := a.inspect(command.Context(), targets[0], request)
			if err != nil {
				return err
			}
			var report bytes.Buffer
			if err := inspect.Write(&report, inspection); err != nil {
				return err
			}
			if err := os.WriteFile(output, report.Bytes(), 0o600); err != nil {
				return fmt.Errorf("writing the report: %w", err)
			}
			result := inspection.Result
			fmt.Fprintf(command.OutOrStdout(), "%s, %d withheld: wrote %s\n", result.Verdict(), len(result.Withheld()), terminal.Plain(output))
			if status := statusOfVerdict(result.Verdict()); status != 0 {
				return status
			}
			return nil
		},
	}
	addRequestFlags(command.Flags(), &request)
	command.Flags().StringVarP(&output, "output", "o", "report.html", "`file` to write")
	return command
}

func (a *app) inspect(ctx context.Context, target string, request picket.Request) (*picket.Inspection, error) {
	request, err := requestFor(target, request)
	if err != nil {
		return nil, err
	}
	reader, err := a.commandReader()
	if err != nil {
		return nil, err
	}
	return reader.Inspect(ctx, request)
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
