package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"picket/internal/audit"
	"picket/warden"
)

// warden returns the app's warden. The first call may name further paths that no action may change.
func (a *app) warden(protected ...string) (*warden.Warden, error) {
	return shared(a, func() (*warden.Warden, error) {
		policy, err := warden.ParsePolicy([]byte(a.wardenPolicy))
		var w *warden.Warden
		if err == nil {
			userHome, _ := os.UserHomeDir() // Without one, ~ and /home/NAME are still known.
			w, err = warden.New(warden.Config{Policy: policy, Home: a.home, Protected: protected, UserHome: userHome})
		}
		if err != nil {
			return nil, fmt.Errorf("warden_policy (OYS_WARDEN_POLICY): %w", err)
		}
		return w, nil
	})
}

// checkAction judges an action for a command, and records the decision before returning it.
func (a *app) checkAction(ctx context.Context, command string, action warden.Action) (warden.Decision, error) {
	w, err := a.warden()
	if err != nil {
		return warden.Decision{}, err
	}
	if err := a.refuseIfStopped(ctx, command); err != nil {
		return warden.Decision{}, err
	}
	decision := w.Check(ctx, action)
	input, _ := json.Marshal(action.Input) // It was decoded from JSON.
	entry := audit.Entry{Tool: command, Decision: decision.Verdict.String(), Rule: decision.Rule, Subject: warden.KindOf(action.Tool), Input: input}
	if err := a.trail.Record(ctx, entry); err != nil {
		return warden.Decision{}, err
	}
	return decision, nil
}

func wardenCommand(a *app) *cobra.Command {
	return commandGroup("warden", "Judge whether an action is safe to run", checkCommand(a), hookCommand(a), approveCommand(a))
}

func checkCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "check [TOOL] INPUT|-",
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
		decision, err := a.checkAction(command.Context(), "warden.check", action)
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

func isObject(text string) bool {
	return json.Unmarshal([]byte(text), new(map[string]any)) == nil
}

// looksLikeObject tells damaged JSON from shell, whose braces hold commands.
func looksLikeObject(text string) bool { return objectStart().MatchString(text) }

var objectStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(//.*\s*)*\{\s*(//.*\s*)*["'][\w-]+["']\s*:`) })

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

// maxActionBytes is as much as an MCP frame can carry.
const maxActionBytes = 32 << 20

// readTextUpTo reads UTF-8, or what a byte order mark says that the input is.
func readTextUpTo(input io.Reader, limit int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(input, int64(limit)+1))
	if len(text) > limit {
		return nil, fmt.Errorf("the input is over the limit of %d KiB", limit>>10)
	}
	if err != nil {
		return nil, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}
