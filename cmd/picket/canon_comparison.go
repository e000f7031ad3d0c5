package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"picket/canon"
)

// comparison is the flags of the commands that set sources beside their pins.
type comparison struct {
	from sources
	lock string
	held bool
	only []string
}

func (c *comparison) addFlags(command *cobra.Command) {
	c.from.addFlags(command)
	addLockFlag(command, &c.lock)
	command.Flags().BoolVar(&c.held, "held", false, "read what the gateway is holding back, in place of sources")
	command.Flags().StringSliceVar(&c.only, "only", nil, "keep to these `names`: SERVER, SERVER/TOOL or SKILL")
}

func (c *comparison) read(a *app, command *cobra.Command, args []string) (*scanned, error) {
	if !c.held {
		found, err := c.from.scan(a, command, args)
		if err != nil {
			return nil, err
		}
		return found, found.unread
	}
	if len(args) > 0 {
		return nil, errors.New("--held takes no source")
	}
	held, err := a.heldFile().Read()
	if err != nil {
		return nil, err
	}
	found := &scanned{}
	found.Items, found.findings = held.Held()
	return found, nil
}

func (c *comparison) review(lock *canon.Lock, found *scanned, trust canon.TrustList) ([]canon.Review, error) {
	reviews := append(lock.Review(found.Items, found.findings, trust), lock.Missing(found.Items, found.Listed)...)
	if len(c.only) == 0 {
		return reviews, nil
	}
	reviews = slices.DeleteFunc(reviews, func(r canon.Review) bool {
		return !slices.Contains(c.only, r.Item.Server) && !slices.Contains(c.only, r.Item.Label())
	})
	if len(reviews) == 0 {
		return nil, errors.New("nothing has a name that --only gives")
	}
	return reviews, nil
}

// differences returns all reviews, and those of the items that may not load.
func (c *comparison) differences(a *app, command *cobra.Command, args []string, trust canon.TrustList) (all, differing []canon.Review, err error) {
	lock, err := a.lockFile(c.lock).Read()
	if err != nil {
		return nil, nil, err
	}
	found, err := c.read(a, command, args)
	if err != nil {
		return nil, nil, err
	}
	all, err = c.review(lock, found, trust)
	return all, slices.DeleteFunc(slices.Clone(all), func(r canon.Review) bool { return r.Standing == canon.Pinned }), err
}

func printDifferences(out io.Writer, reviews []canon.Review) {
	for _, r := range reviews {
		fmt.Fprintf(out, "%s: %s\n", r.Standing, r.Item.ID)
		printFlags(out, r.Finding)
		if r.Standing == canon.Flagged {
			r.Pin = canon.Pin{} // nothing changed, so show the whole
		}
		for _, change := range r.Changes() {
			fmt.Fprintf(out, "  %s\n", change.Field)
			for _, line := range change.Lines {
				fmt.Fprintf(out, "    %s\n", line)
			}
		}
	}
	if receipt := canon.Receipt(reviews); receipt != "" {
		fmt.Fprintf(out, "To accept exactly this, run picket canon pin with the same sources and --accept %s\n", receipt)
	}
}
