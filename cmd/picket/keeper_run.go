package main

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/keeperrun"
	"picket/keeper"
)

func keeperRunCommand(a *app) *cobra.Command {
	var terms keeper.Terms
	var names keeperrun.Variables
	command := &cobra.Command{
		Use:   "run NAME -- COMMAND...",
		Short: "Run a program with a broker of its own and a token for it",
		Long: "Run a program with a broker of its own and a token for it. With --env it gets the value\n" +
			"instead, and its output is scrubbed. The exit status is the program's.",
		Example: `  picket keeper run openai --url-env OPENAI_BASE_URL --token-env OPENAI_API_KEY -- python app.py
  picket keeper run db --env PGPASSWORD -- psql -c 'select 1'`,
		Args: func(command *cobra.Command, args []string) error {
			if command.ArgsLenAtDash() != 1 || len(args) < 2 {
				return usageError(command)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&names.URL, "url-env", "KEEPER_URL", "the `variable` for the broker's address")
	flags.StringVar(&names.Token, "token-env", "KEEPER_TOKEN", "the `variable` for the token")
	valueVariable := flags.String("env", "", "put the value itself in this `variable`; the secret must allow it")
	addTermsFlags(flags, &terms, 0)
	addSettingFlags(flags, "allow_private")
	for _, tokenFlag := range []string{"url-env", "token-env", "host", "ttl", "uses"} {
		command.MarkFlagsMutuallyExclusive("env", tokenFlag)
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		if names.URL == "" || names.Token == "" || strings.ContainsAny(names.URL+names.Token+*valueVariable, "= ") {
			return errors.New("--env, --url-env and --token-env take a variable's name, such as API_KEY")
		}
		proxy, err := a.brokerProxy()
		if err != nil {
			return err
		}
		child := exec.Command(args[1], args[2:]...)
		child.Env, child.Stdin, child.Stdout, child.Stderr = withoutSecretSettings(os.Environ()), os.Stdin, os.Stdout, os.Stderr
		if terms.Name = args[0]; *valueVariable != "" {
			return statusOfChild(keeperrun.WithValue(command.Context(), proxy, child, terms.Name, *valueVariable))
		}
		return statusOfChild(keeperrun.WithToken(command.Context(), proxy, child, terms, names))
	}
	return command
}

func withoutSecretSettings(environment []string) []string {
	table := new(settings).table()
	return slices.DeleteFunc(environment, func(entry string) bool {
		return slices.ContainsFunc(table, func(s setting) bool { return s.secret && strings.HasPrefix(entry, s.variableName()+"=") })
	})
}

func statusOfChild(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		return exitStatus(exit.ExitCode())
	}
	return err
}
