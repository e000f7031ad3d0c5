package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/audit"
)

func auditCommand(a *app) *cobra.Command {
	return commandGroup("audit", "Read and check the trail of decisions", auditVerifyCommand(a), auditTailCommand(a))
}

func auditVerifyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "verify",
		Short: "Look for edits, removals and a cut tail",
		Long:  "Look for edits, removals and a cut tail.\n\nThe exit status is 0 intact, 1 tampered with, 3 error.",
		Args:  takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			report, err := audit.Verify(a.home)
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			for _, fault := range report.Faults {
				fmt.Fprintf(out, "%s: %s\n", fault.Place, fault.Problem)
			}
			switch {
			case len(report.Faults) > 0:
				return exitStatus(1)
			case report.Records == 0:
				_, err = fmt.Fprintln(out, "intact: no records yet")
			default:
				_, err = fmt.Fprintf(out, "intact: records %d to %d, the last sealed %s\n", report.First, report.Last, report.LastSeal)
			}
			if report.Lost > 0 {
				fmt.Fprintf(out, "lost before they reached the disk, as in a power cut: %d\n", report.Lost)
			}
			return err
		},
	}
}

func auditTailCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "tail", Short: "Show the newest records", Args: takes(0, 0)}
	count := command.Flags().IntP("lines", "n", 20, "how many records to show")
	asJSON := command.Flags().Bool("json", false, "write one JSON object a line")
	since := command.Flags().Duration("since", 0, "only records newer than this, such as 90m")
	var filter audit.Filter
	command.Flags().StringVar(&filter.Caller, "caller", "", "only this caller's records")
	command.Flags().StringVar(&filter.Tool, "tool", "", "only this tool's records")
	command.Flags().StringVar(&filter.Decision, "decision", "", "only records with this decision")
	command.Flags().StringVar(&filter.Rule, "rule", "", "only records with this rule")
	command.Flags().StringVar(&filter.Text, "grep", "", "only records with this `text` in their subject, path or reason")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *count < 0 || *since < 0 {
			return errors.New("--lines and --since must be 0 or more")
		}
		if *since > 0 {
			filter.Since = time.Now().Add(-*since)
		}
		records, err := audit.Search(a.home, filter, *count)
		if err != nil {
			return err
		}
		if !*asJSON {
			return printRecords(command.OutOrStdout(), records)
		}
		encoder := json.NewEncoder(command.OutOrStdout())
		for _, record := range records {
			err = errors.Join(err, encoder.Encode(record))
		}
		return err
	}
	return command
}

func printRecords(out io.Writer, records []audit.Record) error {
	table := newTable(out, "#\tTIME\tCALLER\tTOOL\tDECISION\tRULE\tSUBJECT\tREASON")
	for _, r := range records {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", r.Sequence, r.Time.Local().Format(time.DateTime),
			r.Caller, r.Tool, r.Decision, cmp.Or(r.Rule, "-"), cmp.Or(r.Subject+r.Path, "-"), cmp.Or(r.Reason, "-"))
	}
	return table.Flush()
}
