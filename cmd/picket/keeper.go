package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"picket"
	"picket/broker"
	"picket/keeper"
	"picket/mcp"
)

func keeperCommand(a *app) *cobra.Command {
	return commandGroup("keeper", "Keep credentials that agents can use but not see",
		addCommand(a), lsCommand(a), rmCommand(a), rekeyCommand(a),
		leasesCommand(a), revokeCommand(a), tokenCommand(a), brokerCommand(a), runCommand(a))
}

func (a *app) keeper() *keeper.Keeper {
	k, _ := shared(a, func() (*keeper.Keeper, error) {
		// net/http logs what a server sends unasked, which may echo a secret.
		log.SetOutput(io.Discard)
		k := keeper.Open(keeper.Config{Home: a.home, Passphrase: a.vaultPassphrase})
		a.onClose(k.Close)
		return k, nil
	})
	return k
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

func stdinIsTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// askHidden reads a line from the terminal without showing it.
func askHidden(prompt string) (keeper.Value, error) {
	terminal := int(os.Stdin.Fd())
	before, err := term.MakeRaw(terminal) // Raw, so that Ctrl-C ends the prompt and the terminal is restored.
	if err != nil {
		return keeper.Value{}, err
	}
	defer func() { _ = term.Restore(terminal, before) }()
	text, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "").ReadPassword(prompt)
	if err != nil {
		fmt.Fprint(os.Stderr, "\r\n")
		return keeper.Value{}, errors.New("nothing was entered")
	}
	return keeper.NewValue(text), nil
}

func keeperTools(a *app) ([]mcp.Tool, error) {
	w, wardenErr := a.warden()
	judge, judgeErr := a.judge()
	if err := cmp.Or(wardenErr, judgeErr); err != nil {
		return nil, err
	}
	client, err := broker.NewClient(a.keeper(), w, picket.Config{Egress: a.egressConfig(), Judge: judge, CacheDir: filepath.Join(a.home, "cache")})
	if err != nil {
		return nil, err
	}
	a.onClose(client.Close)
	return mcp.KeeperTools(a.keeper(), client, func() string { return broker.Announced(a.home) }), nil
}

// oneName is for commands that take a secret's name. Cobra's own checks would repeat a value typed by mistake.
func oneName(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("usage: %s", command.UseLine())
	}
	return nil
}
