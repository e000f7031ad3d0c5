package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/egress"
	"picket/internal/terminal"
	"picket/keeper"
)

func keeperAddCommand(a *app) *cobra.Command {
	var addition keeper.Addition
	command := &cobra.Command{
		Use:   "add NAME --upstream URL",
		Short: "Add a secret, from standard input or a hidden prompt",
		Example: `  picket keeper add github --upstream https://api.github.com --method GET,POST
  picket keeper add claude --upstream https://api.anthropic.com --send header:x-api-key < key.txt`,
		Args: takes(1, 1),
	}
	flags := command.Flags()
	flags.StringArrayVar(&addition.Upstreams, "upstream", nil, "a `URL` that it may be sent to, with all beneath it; repeatable")
	flags.StringVar(&addition.Send, "send", "bearer", "`how`: bearer, header:NAME, basic, basic:USER, cookie or cookie:NAME")
	flags.StringSliceVar(&addition.Methods, "method", nil, "the only `methods`; an agent may then use them without approval")
	flags.StringSliceVar(&addition.Paths, "path", nil, "the only `paths`, each with all beneath it")
	flags.IntVar(&addition.PerMinute, "rate", 0, "the most `uses` a minute")
	flags.BoolVar(&addition.AllowEnv, "allow-env", false, "let keeper run and the gateway put the value in a program's environment")
	flags.BoolVar(&addition.Replace, "replace", false, "replace a secret of that name")
	place := addKeyPlaceFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		addition.Name = args[0]
		if err := cmp.Or(a.refuseIfStopped(command.Context(), "keeper.add"), addition.Check()); err != nil {
			return err
		}
		before, err := a.keeper.KeyPlace()
		if err != nil {
			return err
		}
		if addition.Value, err = readValue(command.InOrStdin()); err != nil {
			return err
		}
		if addition.Protection.Place = keeper.KeyPlace(*place); before == "" {
			if addition.Protection, err = a.protection(*place); err != nil {
				return err
			}
		}
		if err := a.keeper.Add(command.Context(), addition); err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "Added %s.\n", addition.Name)
		a.warnOfRefusedUpstreams(command, addition.Upstreams)
		if before != "" {
			return nil
		}
		return a.printProtection(command.OutOrStdout(), "Created the vault.")
	}
	return command
}

func readValue(input io.Reader) (keeper.Value, error) {
	if stdinIsTerminal() {
		return askHidden("Value (hidden): ")
	}
	text, err := readTextUpTo(input, keeper.MaxValueLength)
	return keeper.NewValue(strings.TrimSpace(string(text))), err
}

func (a *app) warnOfRefusedUpstreams(command *cobra.Command, upstreams []string) {
	guard, err := egress.New(a.egressConfig())
	for _, upstream := range upstreams {
		if target, parseErr := url.Parse(upstream); err == nil && parseErr == nil {
			if refusal := guard.CheckPage(command.Context(), target); refusal != nil {
				fmt.Fprintln(command.ErrOrStderr(), "note:", terminal.Plain(refusal.Error()))
			}
		}
	}
}

func keeperListCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "ls", Short: "List the secrets and their bindings", Args: takes(0, 0)}
	asJSON := command.Flags().Bool("json", false, "print them as JSON")
	command.RunE = func(command *cobra.Command, _ []string) error {
		secrets, err := a.keeper.List()
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(command.OutOrStdout()).Encode(secrets)
		}
		table := newTable(command.OutOrStdout(), "NAME\tUPSTREAMS\tSEND\tMETHODS\tPATHS\tRATE\tENV")
		for _, s := range secrets {
			rate := "-"
			if s.PerMinute > 0 {
				rate = strconv.Itoa(s.PerMinute) + "/min"
			}
			row := []string{s.Name, listOrDash(s.Upstreams), s.Send, listOrDash(s.Methods), listOrDash(s.Paths), rate, strconv.FormatBool(s.AllowEnv)}
			fmt.Fprintln(table, terminal.Plain(strings.Join(row, "\t")))
		}
		return table.Flush()
	}
	return command
}

func listOrDash(items []string) string { return cmp.Or(strings.Join(items, ","), "-") }

func keeperRemoveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "rm NAME",
		Short: "Remove a secret, with its leases and tokens",
		Args:  takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.keeper.Remove(command.Context(), args[0]); err != nil {
				return err
			}
			_, err := fmt.Fprintf(command.OutOrStdout(), "Removed %s.\n", args[0])
			return err
		},
	}
}
