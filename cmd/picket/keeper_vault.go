package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"picket/browser/egress"
	"picket/internal/terminal"
	"picket/keeper"
)

func addCommand(a *app) *cobra.Command {
	var addition keeper.Addition
	command := &cobra.Command{
		Use:   "add NAME --upstream URL",
		Short: "Add a secret, from standard input or a hidden prompt",
		Example: `  picket keeper add github --upstream https://api.github.com --method GET,POST
  picket keeper add claude --upstream https://api.anthropic.com --send header:x-api-key < key.txt`,
		Args: oneName,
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
		before, err := a.keeper().KeyPlace()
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
		if err := a.keeper().Add(command.Context(), addition); err != nil {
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

func addKeyPlaceFlag(command *cobra.Command) *string {
	return command.Flags().String("key-in", "", "the `place` of the vault's key: keyring, passphrase or file")
}

func readValue(input io.Reader) (keeper.Value, error) {
	if stdinIsTerminal() {
		return askHidden("Value (hidden): ")
	}
	text, err := readTextUpTo(input, keeper.MaxValueLength)
	return keeper.NewValue(strings.TrimSpace(string(text))), err
}

// protection says where a new key goes. Without a desktop session, Linux has no keyring worth waiting for.
func (a *app) protection(place string) (keeper.Protection, error) {
	protection := keeper.Protection{
		Place:      keeper.KeyPlace(place),
		Passphrase: keeper.NewValue(a.passphrase),
		TryKeyring: runtime.GOOS != "linux" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "",
	}
	if protection.Place != keeper.BehindPassphrase || a.passphrase != "" {
		return protection, nil
	}
	if !stdinIsTerminal() {
		return protection, errors.New("set PICKET_KEEPER_PASSPHRASE, or run this in a terminal")
	}
	var err error
	protection.Passphrase, err = askNewPassphrase()
	return protection, err
}

func askNewPassphrase() (keeper.Value, error) {
	first, err := askHidden("New passphrase: ")
	if err != nil {
		return first, err
	}
	second, err := askHidden("Once more: ")
	if err == nil && (first.Reveal() != second.Reveal() || first.Reveal() == "") {
		err = errors.New("the passphrases differ, or are empty")
	}
	return first, err
}

func (a *app) printProtection(out io.Writer, lead string) error {
	place, err := a.keeper().KeyPlace()
	if err == nil {
		_, err = fmt.Fprintln(out, lead, place.Protects())
	}
	return err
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

func lsCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "ls", Short: "List the secrets and their bindings", Args: cobra.NoArgs}
	asJSON := command.Flags().Bool("json", false, "print them as JSON")
	command.RunE = func(command *cobra.Command, _ []string) error {
		secrets, err := a.keeper().List()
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

func rmCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "rm NAME",
		Short: "Remove a secret, with its leases and tokens",
		Args:  oneName,
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.keeper().Remove(command.Context(), args[0]); err != nil {
				return err
			}
			_, err := fmt.Fprintf(command.OutOrStdout(), "Removed %s.\n", args[0])
			return err
		},
	}
}

func rekeyCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "rekey",
		Short: "Encrypt the vault with a new key",
		Long: "Encrypt the vault with a new key, kept where the old one was unless --key-in names another place.\n" +
			"In a terminal, --key-in passphrase asks for a new passphrase.",
		Args: cobra.NoArgs,
	}
	place := addKeyPlaceFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if err := a.keeper().Refresh(); err != nil {
			return err
		}
		protection := keeper.Protection{Place: keeper.KeyPlace(*place)}
		if protection.Place == keeper.BehindPassphrase && stdinIsTerminal() {
			protection.Passphrase, err = askNewPassphrase()
		} else {
			protection, err = a.protection(*place)
		}
		if err != nil {
			return err
		}
		if err := a.keeper().Rekey(command.Context(), protection); err != nil {
			return err
		}
		return a.printProtection(command.OutOrStdout(), "The vault has a new key.")
	}
	return command
}
