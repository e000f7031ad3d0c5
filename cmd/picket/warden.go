package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"picket/internal/audit"
	"picket/warden"
)

// newWarden takes further paths that no action may change.
func (a *app) newWarden(protected ...string) (*warden.Warden, error) {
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
}

// checkAction judges an action for a command, and records the decision before returning it.
func (a *app) checkAction(ctx context.Context, command string, action warden.Action) (warden.Decision, error) {
	w, err := a.newWarden()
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
	return commandGroup("warden", "Judge whether an action is safe to run", wardenCheckCommand(a), wardenHookCommand(a), wardenApproveCommand(a))
}

// maxActionBytes is as much as an MCP frame can carry.
const maxActionBytes = 32 << 20
