package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"picket/canon"
	"picket/internal/audit"
)

// lockFile returns the lock at path, or by default the one in the home folder.
func (a *app) lockFile(path string) canon.LockFile {
	return canon.LockFile{Path: cmp.Or(path, filepath.Join(a.home, "pins.json")), Mutex: filepath.Join(a.home, "pins.lock")}
}

// heldFile is where the gateway leaves what it would not serve.
func (a *app) heldFile() canon.LockFile { return a.lockFile(filepath.Join(a.home, "held.json")) }

func addLockFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "lock", "", "lock `file` of pins (default pins.json in the home folder)")
}

func canonVerifyCommand(a *app) *cobra.Command {
	var c comparison
	var trustPath string
	command := &cobra.Command{
		Use:   "verify [SOURCE...] [-- COMMAND]",
		Short: "Fail unless everything is as it was pinned",
		RunE: func(command *cobra.Command, args []string) error {
			trust, err := a.trustList(trustPath)
			if err != nil {
				return err
			}
			all, differing, err := c.differences(a, command, args, trust)
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			for _, r := range differing {
				fmt.Fprintf(out, "%s: %s\n", r.Standing, r.Item.ID)
			}
			fmt.Fprintf(out, "%d of %d verified\n", len(all)-len(differing), len(all))
			if len(differing) > 0 {
				fmt.Fprintln(out, "Run picket canon diff with the same sources to see what differs.")
				return exitFlagged
			}
			return nil
		},
	}
	c.addFlags(command)
	addTrustFlag(command, &trustPath)
	return command
}

func canonDiffCommand(a *app) *cobra.Command {
	var c comparison
	command := &cobra.Command{
		Use:   "diff [SOURCE...] [-- COMMAND]",
		Short: "Show, field by field, what differs from the pins",
		RunE: func(command *cobra.Command, args []string) error {
			_, differing, err := c.differences(a, command, args, nil)
			if err != nil {
				return err
			}
			if len(differing) == 0 {
				fmt.Fprintln(command.OutOrStdout(), "no differences")
				return nil
			}
			printDifferences(command.OutOrStdout(), differing)
			return exitFlagged
		},
	}
	c.addFlags(command)
	return command
}

func canonPinCommand(a *app) *cobra.Command {
	var c comparison
	var accepted string
	command := &cobra.Command{
		Use:   "pin [SOURCE...] [-- COMMAND]",
		Short: "Record tools, servers and skills as they are now",
		Long: "Record tools, servers and skills as they are now.\n\n" +
			"If anything has changed or is flagged, nothing is pinned: the differences are shown, with\n" +
			"a receipt that --accept takes.",
		RunE: func(command *cobra.Command, args []string) error {
			found, err := c.read(a, command, args)
			if err != nil {
				return err
			}
			file, count := a.lockFile(c.lock), 0
			err = file.Update(func(lock *canon.Lock) error {
				reviews, err := c.review(lock, found, nil)
				if err != nil {
					return err
				}
				if receipt := canon.Receipt(reviews); receipt != "" && receipt != accepted {
					fmt.Fprintln(command.OutOrStdout(), "Nothing was pinned. This needs your review:")
					printDifferences(command.OutOrStdout(), slices.DeleteFunc(reviews, func(r canon.Review) bool { return !r.NeedsPerson() }))
					return exitFlagged
				}
				for _, r := range reviews {
					lock.Accept(r, canon.ByPerson)
				}
				count = len(reviews)
				return a.trail.Record(command.Context(), audit.Entry{Tool: "canon_pin", Decision: "pin"})
			})
			if err == nil {
				fmt.Fprintf(command.OutOrStdout(), "%d pinned in %s\n", count, file.Path)
			}
			return err
		},
	}
	c.addFlags(command)
	command.Flags().StringVar(&accepted, "accept", "", "the `receipt` under the differences that you have read")
	return command
}
