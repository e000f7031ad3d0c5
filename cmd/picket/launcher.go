package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"picket/canon"
	"picket/internal/gateway/upstream"
	"picket/internal/secrets"
	"picket/internal/terminal"
	"picket/keeper"
)

// serverFlags describe a server that is named on the command line.
type serverFlags struct {
	name string
	env  []string
}

func (f *serverFlags) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&f.name, "name", "", "`name` of a server that has no config (default: after its package, program, host or file)")
	command.Flags().StringArrayVar(&f.env, "env", nil, "`NAME=VALUE`, or NAME to pass on, for the environment of COMMAND")
}

func isServerURL(word string) bool {
	return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
}

// launch returns the server that a command, or a URL alone, names.
func (f *serverFlags) launch(words []string) (canon.Launch, error) {
	if len(words) == 0 {
		return canon.Launch{}, errors.New("the server's command is missing after --")
	}
	// The user's shell has expanded these words already.
	literal := make([]string, len(words))
	for i, word := range words {
		literal[i] = strings.ReplaceAll(word, "${", "$${")
	}
	launch := canon.Launch{Command: literal[0], Args: literal[1:], Env: map[string]string{}}
	if len(words) == 1 && isServerURL(words[0]) {
		launch.Command, launch.URL = "", literal[0]
	}
	for _, setting := range f.env {
		name, value, hasValue := strings.Cut(setting, "=")
		if !hasValue {
			value = "${" + name + "}"
		}
		launch.Env[name] = value
	}
	launch.Name = cmp.Or(f.name, launch.DefaultName())
	return launch, nil
}

// launcher ties servers to this process's environment, vault and stderr.
type launcher struct{ vault *keeper.Keeper }

// expand fills in a config's references.
func (l launcher) expand(ctx context.Context, launch canon.Launch) (canon.Launch, error) {
	return upstream.Variables{
		Lookup: func(name string) (string, bool) {
			switch name {
			case "workspaceFolder":
				return clientFolders().Project, true
			case "userHome":
				return clientFolders().Home, true
			}
			return os.LookupEnv(name)
		},
		Secret: func(name string) (string, error) {
			value, err := l.vault.ForChild(ctx, name)
			return value.Reveal(), err
		},
	}.Expand(launch)
}

// log prints a server's own messages under its name.
func (l launcher) log(name string) func(string) {
	return func(line string) {
		fmt.Fprintln(os.Stderr, terminal.Plain("["+name+"] "+secrets.Redact(l.vault.Scrub(line))))
	}
}

func (l launcher) list(ctx context.Context, launch canon.Launch) (*canon.Manifest, error) {
	offer, err := l.readOffer(ctx, launch)
	if err != nil {
		return nil, fmt.Errorf("server %s: %s", launch.Name, l.vault.Scrub(err.Error()))
	}
	return &canon.Manifest{Items: offer.Items, Listed: []string{launch.Name}}, nil
}

func (l launcher) readOffer(ctx context.Context, launch canon.Launch) (*upstream.Offer, error) {
	launch, err := l.expand(ctx, launch)
	if err != nil {
		return nil, err
	}
	conn, err := upstream.Connect(ctx, launch, upstream.Options{Version: currentVersion(), Log: l.log(launch.Name)})
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	return conn.Offer(ctx)
}
