package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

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

func wardenCommand(a *app) *cobra.Command {
	return commandGroup("warden", "Judge whether an action is safe to run", wardenCheckCommand(a), wardenHookCommand(a), wardenApproveCommand(a), wardenAnswersCommand(a))
}

// maxActionBytes is as much as an MCP frame can carry.
const maxActionBytes = 32 << 20
