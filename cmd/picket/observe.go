package main

import (
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"picket"
)

func observeCommand(a *app) *cobra.Command {
	var request picket.Request
	var asJSON bool
	command := &cobra.Command{
		Use:   "observe URL|FILE|- ...",
		Short: "Read pages as an agent would get them",
		Long: "Read pages as an agent would get them.\n\n" +
			"The exit status is the worst of the reads: 0 allow, 1 quarantine, 2 block or approve, 3 error.",
		Args: takes(1, math.MaxInt),
		RunE: func(command *cobra.Command, targets []string) error {
			reader, err := a.commandReader()
			if err != nil {
				return err
			}
			ctx, cancel := a.halt.Watch(command.Context())
			defer cancel()
			progress := newProgressLine(len(targets))
			reads := readAll(targets, func(target string) (*picket.Result, error) {
				request, err := requestFor(target, request)
				if err != nil {
					return nil, err
				}
				request.Progress = progress.show
				return reader.Observe(ctx, request)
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
