package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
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
  picket keeper add claude --upstream https://api.anthropic.com --send header:x-api-key < key.txt
  picket keeper add forge --upstream https://git.example.com --send login:ada --totp`,
		Args: takes(1, 1),
	}
	flags := command.Flags()
	flags.StringArrayVar(&addition.Upstreams, "upstream", nil, "a `URL` that it may be sent to, with all beneath it; repeatable")
	flags.StringVar(&addition.Send, "send", "bearer", "`how`: bearer, header:NAME, basic, basic:USER, cookie, cookie:NAME or login:USER")
	withTOTP := flags.Bool("totp", false, "with login:USER, also take the seed of one-time codes, as a second line")
	flags.StringSliceVar(&addition.Methods, "method", nil, "the only `methods`, GET too if it is wanted; an agent may then use them without approval")
	flags.StringSliceVar(&addition.Paths, "path", nil, "the only `paths`, each with all beneath it")
	flags.IntVar(&addition.PerMinute, "rate", 0, "the most `uses` a minute")
	flags.BoolVar(&addition.AllowEnv, "allow-env", false, "let keeper run and the gateway put the value in a program's environment")
	flags.BoolVar(&addition.Replace, "replace", false, "replace a secret of that name")
	place := addKeyPlaceFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		addition.Name = args[0]
		return a.addSecret(command, addition, *place, func(addition *keeper.Addition) error {
			return readValues(command.InOrStdin(), addition, *withTOTP)
		})
	}
	return command
}

// addSecret checks all that it can before it asks the person for the value.
func (a *app) addSecret(command *cobra.Command, addition keeper.Addition, place string, askValue func(*keeper.Addition) error) error {
	if err := cmp.Or(a.refuseIfStopped(command.Context(), "keeper.add"), addition.Check()); err != nil {
		return err
	}
	before, err := a.keeper.KeyPlace()
	if err != nil {
		return err
	}
	if addition.Protection.Place = keeper.KeyPlace(place); before == "" {
		if addition.Protection, err = a.protection(place); err != nil {
			return err
		}
	}
	if err := askValue(&addition); err != nil {
		return err
	}
	if err := a.keeper.Add(command.Context(), addition); err != nil {
		return err
	}
	fmt.Fprintf(command.OutOrStdout(), "Added %s.\n", addition.Name)
	a.warnOfRefusedUpstreams(command, addition.Upstreams)
	if addition.Value.IsCommon() {
		fmt.Fprintln(command.ErrOrStderr(), "note: the value is also ordinary text, so it is easy to guess, and is scrubbed only where it stands as a credential")
	}
	if isGet := func(method string) bool { return strings.EqualFold(method, http.MethodGet) }; len(addition.Methods) > 0 && !slices.ContainsFunc(addition.Methods, isGet) {
		fmt.Fprintf(command.ErrOrStderr(), "note: GET is not among its methods; %s\n", addition.AdviceFor(http.MethodGet))
	}
	if before != "" {
		return nil
	}
	return a.printProtection(command.OutOrStdout(), "Created the vault.")
}

func readValues(input io.Reader, into *keeper.Addition, withTOTP bool) (err error) {
	if stdinIsTerminal() {
		if into.Value, err = askHidden("Value (hidden): "); err == nil && withTOTP {
			into.TOTP, err = askHidden("TOTP seed (hidden): ")
		}
	} else {
		var text []byte
		text, err = readTextUpTo(input, keeper.MaxValueLength)
		value, seed := strings.TrimSpace(string(text)), ""
		if withTOTP {
			value, seed, _ = strings.Cut(value, "\n")
		}
		into.Value, into.TOTP = keeper.NewValue(strings.TrimSpace(value)), keeper.NewValue(strings.TrimSpace(seed))
	}
	if err == nil && withTOTP && into.TOTP.Reveal() == "" {
		return errors.New("--totp takes the password on one line, and the seed on the next")
	}
	return err
}

func keeperAllowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "allow NAME METHOD",
		Short:   "Let agents use another method with a secret, without approval",
		Example: "  picket keeper allow github POST,PATCH",
		Args:    takes(2, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.keeper.Allow(command.Context(), args[0], splitList(args[1])...); err != nil {
				return err
			}
			_, err := fmt.Fprintf(command.OutOrStdout(), "%s may now be used with %s.\n", args[0], strings.ToUpper(args[1]))
			return err
		},
	}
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
