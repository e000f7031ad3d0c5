package main

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"picket/canon"
)

// exitFlagged is canon's exit status when something is flagged or differs from its pin.
const exitFlagged = exitStatus(1)

func canonCommand(a *app) *cobra.Command {
	command := commandGroup("canon", "Vet MCP tools, server configs and skills, and pin them against change",
		canonScanCommand(a), canonPinCommand(a), canonVerifyCommand(a), canonDiffCommand(a), canonSignCommand(a), canonTrustCommand(a))
	command.Long = command.Short + ".\n\n" +
		"A SOURCE is a tool list, one tool, a config, a SKILL.md, a skill's folder, the URL of a\n" +
		"server, or - for stdin. After -- comes the command of a server to start. With no source,\n" +
		"canon reads the installed configs and skills of Claude Code, Claude Desktop, Cursor and VS Code.\n\n" +
		"Exit status: 0 all is well, 1 something is flagged or differs, 3 error."
	return command
}

func canonScanCommand(a *app) *cobra.Command {
	var from sources
	var asJSON bool
	command := &cobra.Command{
		Use:   "scan [SOURCE...] [-- COMMAND]",
		Short: "Flag poisoned tools, configs and skills",
		RunE: func(command *cobra.Command, args []string) error {
			found, err := from.scan(a, command, args)
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			if asJSON {
				err = json.MarshalEncode(jsontext.NewEncoder(out, jsontext.WithIndent("  ")), canon.NewReport(found.findings))
			} else {
				printFindings(out, found)
			}
			switch {
			case err != nil:
				return err
			case found.unread != nil:
				return found.unread
			case len(found.findings) > 0:
				return exitFlagged
			}
			return nil
		},
	}
	from.addFlags(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as canon_scan gives it")
	return command
}

func printFindings(out io.Writer, found *scanned) {
	for _, finding := range found.findings {
		fmt.Fprintf(out, "%s: %s (%s)\n", finding.Severity, found.Items[finding.Index].ID, found.origins[finding.Index])
		printFlags(out, finding)
	}
	fmt.Fprintf(out, "%d scanned, %d flagged\n", len(found.Items), len(found.findings))
	if found.unstarted > 0 {
		fmt.Fprintf(out, "The tools of %d server(s) were not read; --start runs or contacts them.\n", found.unstarted)
	}
}

func printFlags(out io.Writer, finding canon.Finding) {
	for _, flag := range finding.Flags {
		fmt.Fprintf(out, "  ! %s\n", flag)
	}
}
