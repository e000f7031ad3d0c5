package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"picket/keeper"
)

func keeperLeasesCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "leases", Short: "List the leases and tokens that can still be used", Args: takes(0, 0)}
	asJSON := command.Flags().Bool("json", false, "print them as JSON")
	command.RunE = func(command *cobra.Command, _ []string) error {
		grants, err := a.keeper.Grants()
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(command.OutOrStdout()).Encode(grants)
		}
		table := newTable(command.OutOrStdout(), "ID\tNAME\tCALLER\tHOST\tUSES LEFT\tEXPIRES")
		for _, g := range grants {
			uses := strconv.Itoa(g.UsesLeft)
			if g.UsesLeft == keeper.Unlimited {
				uses = "any"
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", g.ID, g.Name, g.Caller, g.Host(), uses, expiry(g))
		}
		return table.Flush()
	}
	return command
}

func expiry(g keeper.Grant) string {
	if g.ExpiresAt.IsZero() {
		return "when revoked"
	}
	return g.ExpiresAt.Local().Format(time.DateTime)
}

func keeperRevokeCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "revoke ID|NAME|--all", Short: "End one lease or token, those of one secret, or all"}
	all := command.Flags().Bool("all", false, "end every lease and token")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		var count int
		if *all && len(args) == 0 {
			count, err = a.keeper.RevokeAll(command.Context())
		} else if err = takes(1, 1)(command, args); err == nil {
			count, err = a.keeper.Revoke(command.Context(), args[0])
		}
		if err == nil && count == 0 && !*all {
			err = errors.New("no lease or token has that id or that secret; see picket keeper leases")
		}
		if err == nil {
			_, err = fmt.Fprintf(command.OutOrStdout(), "Revoked %d.\n", count)
		}
		return err
	}
	return command
}

func addTermsFlags(flags *pflag.FlagSet, terms *keeper.Terms, ttl time.Duration) {
	flags.StringVar(&terms.Host, "host", "", "the upstream's `host`, for a secret that has several (default the first)")
	flags.DurationVar(&terms.TTL, "ttl", ttl, "how long the token lasts; 0 until it is revoked")
	flags.IntVar(&terms.Uses, "uses", 0, "how many requests it is good for; 0 for any number")
}

func keeperTokenCommand(a *app) *cobra.Command {
	var terms keeper.Terms
	command := &cobra.Command{
		Use:   "token NAME",
		Short: "Mint a token that a program can give the broker in place of the secret",
		Args:  takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			terms.Name = args[0]
			token, grant, err := a.keeper.Mint(command.Context(), terms)
			if err != nil {
				return err
			}
			fmt.Fprintf(command.ErrOrStderr(), "%s reaches %s through picket keeper broker, and expires %s.\n", grant.ID, grant.Upstreams[0], expiry(grant))
			_, err = fmt.Fprintln(command.OutOrStdout(), token.Reveal())
			return err
		},
	}
	addTermsFlags(command.Flags(), &terms, 24*time.Hour)
	return command
}
