package main

import (
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"picket/internal/terminal"
)

// newTable returns a writer that lines up tab-separated rows under a heading when it is flushed.
func newTable(out io.Writer, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	return table
}

// printProblem writes one line to stderr.
func printProblem(message string) { fmt.Fprintln(os.Stderr, "picket:", terminal.Plain(message)) }
