package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"picket/internal/govern"
	"picket/warden"
)

func wardenCheckCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "check [TOOL] 'INPUT'|-",
		Short: "Judge one action, without running it",
		Long: "Judge one action, without running it. TOOL is shell unless it is given. INPUT is a command,\n" +
			"a URL, a path or a JSON object of arguments, and - reads it from standard input.\n\n" +
			"The exit status is 0 allow, 1 approve, 2 block, 3 error.",
		Example: `  picket warden check 'git status && git push'
  picket warden check fetch https://example.com/
  picket warden check send_email '{"to": "a@example.com"}'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 || len(args) == 2 && warden.KindOf(args[0]) == "" && args[1] != "-" && !isObject(args[1]) {
				return errors.New("give one quoted command, as in: picket warden check 'git push'; or a tool and its input")
			}
			return nil
		},
	}
	asJSON := command.Flags().Bool("json", false, "print the decision as JSON")
	addSettingFlags(command.Flags(), "warden_policy")
	command.RunE = func(command *cobra.Command, args []string) error {
		action, err := actionFrom(args, command.InOrStdin())
		if err != nil {
			return err
		}
		gate, err := a.newGate(govern.ParentIfAgent)
		if err != nil {
			return err
		}
		decision, err := gate.Judge(command.Context(), "warden.check", action)
		if err != nil {
			return err
		}
		if *asJSON {
			err = json.NewEncoder(command.OutOrStdout()).Encode(decision)
		} else {
			_, err = fmt.Fprintf(command.OutOrStdout(), "%s (%s) %s\n", decision.Verdict, decision.Tier, decision.Why())
		}
		if err != nil || decision.Verdict == warden.Allow {
			return err
		}
		return exitStatus(warden.Allow - decision.Verdict)
	}
	return command
}

func actionFrom(args []string, stdin io.Reader) (warden.Action, error) {
	action, input := warden.Action{Tool: "shell"}, args[len(args)-1]
	if len(args) == 2 {
		action.Tool = args[0]
	}
	if input == "-" {
		text, err := readTextUpTo(stdin, maxActionBytes)
		if err != nil {
			return action, err
		}
		input = string(text)
	}
	if action.Input = input; isObject(input) {
		action.Input = json.RawMessage(input)
	} else if looksLikeObject(input) {
		return action, fmt.Errorf("the input starts like a JSON object, and is not one: %w", json.Unmarshal([]byte(input), new(map[string]any)))
	}
	action.Dir, _ = os.Getwd() // Without one, relative paths are judged by their names.
	return action, nil
}

func isObject(text string) bool {
	return json.Unmarshal([]byte(text), new(map[string]any)) == nil
}

// looksLikeObject tells damaged JSON from shell, whose braces hold commands.
func looksLikeObject(text string) bool {
	return regexp.MustCompile(`^\s*(//.*\s*)*\{\s*(//.*\s*)*["'][\w-]+["']\s*:`).MatchString(text)
}
