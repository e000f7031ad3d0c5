package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"picket"
	"picket/internal/terminal"
	"picket/mcp"
)

// readsAtOnce is how many of a command's targets are read side by side.
const readsAtOnce = 4

func observeTools(a *app) ([]mcp.Tool, error) {
	observe, err := a.observer()
	if err != nil {
		return nil, err
	}
	if reader, err := a.reader(); err == nil && a.halt.Check() == nil {
		reader.Warm()
	}
	return []mcp.Tool{mcp.ObserveTool(observe)}, nil
}

func observeCommand(a *app) *cobra.Command {
	var request picket.Request
	var asJSON bool
	command := &cobra.Command{
		Use:   "observe URL|FILE|- ...",
		Short: "Read pages as an agent would get them",
		Long: "Read pages as an agent would get them.\n\n" +
			"The exit status is the worst of the reads: 0 allow, 1 quarantine, 2 block, 3 error.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, targets []string) error {
			observe, err := a.observer()
			if err != nil {
				return err
			}
			ctx, cancel := a.halt.Watch(command.Context())
			defer cancel()
			progress := newProgressLine(len(targets))
			reads := readAll(targets, func(target string) (*picket.Result, error) {
				if err := cmp.Or(context.Cause(ctx), a.admit(ctx, "observe")); err != nil {
					return nil, err
				}
				request, err := requestFor(target, request)
				if err != nil {
					return nil, err
				}
				request.Progress = progress.show
				return observe(ctx, mcp.ObserveArguments{Request: request})
			})
			return printAll(command.OutOrStdout(), reads, progress, asJSON)
		},
	}
	addRequestFlags(command.Flags(), &request)
	command.Flags().BoolVar(&asJSON, "json", false, "write one JSON object a line")
	return command
}

// addRequestFlags gives a command the arguments of picket_observe, and the reader's settings.
func addRequestFlags(flags *pflag.FlagSet, r *picket.Request) {
	flags.StringVar(&r.URL, "url", "", "base `address` of a file's links")
	flags.StringVar(&r.Mode, "mode", "main", "main or full")
	flags.StringVar(&r.Format, "format", "markdown", "markdown, text or html")
	flags.StringVar(&r.Engine, "engine", "auto", "auto, browser or static")
	flags.IntVar(&r.MaxLength, "max-length", picket.DefaultMaxLength, "characters to return")
	flags.IntVar(&r.StartIndex, "start-index", 0, "character to start at")
	flags.StringVar(&r.Selector, "selector", "", "return only what matches this CSS `selector`")
	flags.StringVar(&r.Find, "find", "", "return only the sections that mention this `phrase`")
	flags.BoolVar(&r.Outline, "outline", false, "return only the headings, with their offsets")
	flags.BoolVar(&r.Expand, "expand", false, "open tabs, accordions and details")
	flags.StringVar(&r.WaitFor, "wait-for", "", "wait until this CSS `selector` matches")
	flags.BoolVar(&r.Images, "images", false, "include image addresses and alt text")
	flags.StringVar(&r.Task, "task", "", "what the agent is trying to do, for the judge")
	addSettingFlags(flags, readerSettings...)
}

// pendingRead is the read of one target. Its result and error are set once done is closed.
type pendingRead struct {
	target string
	done   chan struct{}
	result *picket.Result
	err    error
}

// readAll starts the reads in order, a few at a time.
func readAll(targets []string, read func(target string) (*picket.Result, error)) <-chan *pendingRead {
	reads := make(chan *pendingRead, readsAtOnce-1)
	go func() {
		defer close(reads)
		for _, target := range targets {
			pending := &pendingRead{target: target, done: make(chan struct{})}
			reads <- pending
			go func() {
				defer close(pending.done)
				pending.result, pending.err = read(target)
			}()
		}
	}()
	return reads
}

// printAll prints the reads in order, and returns the worst one's exit status.
func printAll(out io.Writer, reads <-chan *pendingRead, progress *progressLine, asJSON bool) error {
	var worst exitStatus
	for read := range reads {
		<-read.done
		if err := progress.finishOne(func() error { return read.print(out, asJSON) }); err != nil {
			return err
		}
		worst = max(worst, read.exitStatus())
	}
	if worst == 0 {
		return nil
	}
	return worst
}

func (r *pendingRead) print(out io.Writer, asJSON bool) (err error) {
	if r.err != nil {
		fmt.Fprintln(os.Stderr, terminal.Plain(fmt.Sprintf("picket: %s: %v", r.target, r.err)))
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	switch {
	case asJSON && r.err != nil:
		return encoder.Encode(map[string]string{"target": r.target, "error": r.err.Error()})
	case asJSON:
		return encoder.Encode(r.result)
	case r.err == nil:
		_, err = io.WriteString(out, terminal.Plain(r.result.String()))
	}
	return err
}

func (r *pendingRead) exitStatus() exitStatus {
	if r.err != nil {
		return exitFailure
	}
	return map[picket.Verdict]exitStatus{picket.Allow: 0, picket.Quarantine: 1, picket.Block: 2}[r.result.Verdict()]
}
