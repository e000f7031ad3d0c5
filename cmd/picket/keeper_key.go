package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"picket/keeper"
)

func keeperRekeyCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "rekey",
		Short: "Encrypt the vault with a new key",
		Long: "Encrypt the vault with a new key, kept where the old one was unless --key-in names another place.\n" +
			"In a terminal, --key-in passphrase asks for a new passphrase.",
		Args: takes(0, 0),
	}
	place := addKeyPlaceFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if err := a.keeper.Refresh(); err != nil {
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
		if err := a.keeper.Rekey(command.Context(), protection); err != nil {
			return err
		}
		return a.printProtection(command.OutOrStdout(), "The vault has a new key.")
	}
	return command
}

func addKeyPlaceFlag(command *cobra.Command) *string {
	return command.Flags().String("key-in", "", "the `place` of the vault's key: keyring, passphrase or file")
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

func (a *app) printProtection(out io.Writer, lead string) error {
	place, err := a.keeper.KeyPlace()
	if err == nil {
		_, err = fmt.Fprintln(out, lead, place.Protects())
	}
	return err
}

func (a *app) vaultPassphrase() (keeper.Value, error) {
	if a.passphrase == "" && !stdinIsTerminal() {
		return keeper.Value{}, errors.New("it is behind a passphrase; set PICKET_KEEPER_PASSPHRASE")
	}
	if a.passphrase == "" {
		return askHidden("Vault passphrase: ")
	}
	return keeper.NewValue(a.passphrase), nil
}
