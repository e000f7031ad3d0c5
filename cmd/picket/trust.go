package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"picket/internal/overrule"
	"picket/internal/terminal"
)

func trustCommand(a *app) *cobra.Command {
	subcommand := func(use, short string, arguments int, run func(*cobra.Command, *overrule.Store, []string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: takes(arguments, arguments), RunE: func(command *cobra.Command, args []string) error {
			return run(command, overrule.Open(a.home, a.trail), args)
		}}
	}
	return commandGroup("trust", "Overrule the detector for a passage, a site or a folder (for people, not agents)",
		subcommand("withheld", "Show the passages withheld lately, newest last", 0, listWithheld),
		subcommand("passage ID", "Release a withheld passage, for as long as its text stays the same", 1, releasePassage),
		subcommand("site URL", "Let through the seen text of a site", 1, trustSite),
		subcommand("folder SERVER PATH", "Let through what a server behind the gateway reads in a folder", 2, trustFolder),
		subcommand("list", "List what is released or trusted", 0, listOverrules),
		subcommand("remove ID", "Take one of those back", 1, removeOverrule),
	)
}

func listWithheld(command *cobra.Command, store *overrule.Store, _ []string) error {
	recent, err := store.Recent()
	if err != nil {
		return err
	}
	for i := range recent {
		printWithheld(command.OutOrStdout(), recent[len(recent)-1-i])
	}
	fmt.Fprintf(command.OutOrStdout(), "%d withheld lately. Release one with: picket trust passage ID\n", len(recent))
	return nil
}

// printWithheld marks each line of the text, so that none can pass for Picket's own.
func printWithheld(out io.Writer, w overrule.Withheld) {
	heading := fmt.Sprintf("%s  %s  %s (%s)", w.ID(), w.Time.Local().Format(time.DateTime), w.Source, w.Reason)
	fmt.Fprintln(out, terminal.Plain(heading+strings.ReplaceAll("\n"+w.Text, "\n", "\n  | ")))
}

func releasePassage(command *cobra.Command, store *overrule.Store, args []string) error {
	withheld, err := store.Find(args[0])
	if err != nil {
		return err
	}
	printWithheld(command.OutOrStdout(), withheld)
	if stdinIsTerminal() && !confirm(command.OutOrStdout(), command.InOrStdin(), "Let agents read this?") {
		return errors.New("not released")
	}
	rule, err := store.Release(command.Context(), args[0])
	return reportOverrule(command, rule, err)
}

func trustSite(command *cobra.Command, store *overrule.Store, args []string) error {
	rule, err := store.TrustSite(command.Context(), args[0])
	return reportOverrule(command, rule, err)
}

func trustFolder(command *cobra.Command, store *overrule.Store, args []string) error {
	rule, err := store.TrustFolder(command.Context(), args[0], args[1])
	return reportOverrule(command, rule, err)
}

func reportOverrule(command *cobra.Command, rule overrule.Rule, err error) error {
	if err == nil {
		fmt.Fprintf(command.OutOrStdout(), "Trusted %s. Undo with: picket trust remove %s\n", rule, rule.ID())
	}
	return err
}

func listOverrules(command *cobra.Command, store *overrule.Store, _ []string) error {
	rules, err := store.Rules()
	for _, rule := range rules {
		fmt.Fprintf(command.OutOrStdout(), "%s  %s  %s\n", terminal.Plain(rule.ID()), rule.Added.Local().Format(time.DateOnly), rule)
	}
	return err
}

func removeOverrule(command *cobra.Command, store *overrule.Store, args []string) error {
	return store.Remove(command.Context(), args[0])
}
