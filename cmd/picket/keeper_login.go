package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"picket/browser"
	"picket/internal/address"
	"picket/keeper"
)

func keeperLoginCommand(a *app) *cobra.Command {
	addition := keeper.Addition{Secret: keeper.Secret{Binding: keeper.Binding{Send: keeper.SendState}}}
	command := &cobra.Command{
		Use:   "login NAME URL",
		Short: "Sign in to a site in a real window, and store its signed-in state",
		Long: "Open a window in which you sign in, by single sign-on, a passkey or anything else, and store that site's\n" +
			"cookies and storage for picket_open's sign_in. Run it again when the login has expired.",
		Example: "  picket keeper login wiki https://wiki.example.com",
		Args:    takes(2, 2),
	}
	command.Flags().BoolVar(&addition.Replace, "replace", false, "replace another kind of secret of that name")
	addSettingFlags(command.Flags(), "browser", "no_sandbox")
	place := addKeyPlaceFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		target, err := url.Parse(args[1])
		if err != nil || address.Origin(target) == "" {
			return errors.New("give the site's address, as in `picket keeper login wiki https://wiki.example.com`")
		}
		addition.Name, addition.Upstreams = args[0], []string{address.Origin(target)}
		secrets, err := a.keeper.List()
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(secrets, func(s keeper.Secret) bool { return s.Name == addition.Name }); at >= 0 {
			if old := secrets[at]; old.Send == keeper.SendState && slices.Equal(old.Upstreams, addition.Upstreams) {
				addition.Binding, addition.Replace = old.Binding, true
			} else if !addition.Replace {
				return fmt.Errorf("another secret is named %s; add --replace to replace it", addition.Name)
			}
		}
		return a.addSecret(command, addition, *place, func(addition *keeper.Addition) error {
			fmt.Fprintln(command.ErrOrStderr(), "Sign in in the window. Then close it, or press Enter here.")
			entered := make(chan struct{})
			go func() {
				if _, err := bufio.NewReader(command.InOrStdin()).ReadString('\n'); err == nil {
					close(entered)
				}
			}()
			state, err := browser.SignInByHand(command.Context(), a.browserConfig(), target.String(), entered)
			state.URL = addition.Upstreams[0]
			addition.Value = keeper.StateValue(state)
			return err
		})
	}
	return command
}
