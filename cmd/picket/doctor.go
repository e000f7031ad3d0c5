package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"picket/internal/audit"
	"picket/internal/egress"
	"picket/internal/terminal"
)

// caution is a finding that leaves Picket usable.
type caution struct{ error }

func doctorCommand(a *app) *cobra.Command {
	var settingsErr error
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check this installation, and say how to mend it",
		Long:  "Check this installation, and say how to mend it. The exit status is 1 if a check fails.",
		Args:  takes(0, 0),
		PersistentPreRun: func(command *cobra.Command, _ []string) {
			settingsErr = a.configure(command)
		},
		RunE: func(command *cobra.Command, _ []string) error {
			out := command.OutOrStdout()
			if settingsErr == nil {
				settingsErr = a.checkSettings()
			}
			healthy := report(out, "settings", "valid; the home folder is "+a.home, settingsErr)
			if !healthy || !a.examine(command.Context(), out) {
				return exitStatus(1)
			}
			return nil
		},
	}
	addSettingFlags(command.Flags(), readerSettings...)
	return command
}

// examination is one run of the checks, which start the browser once between them.
type examination struct {
	*app
	browserVersion string
	browserErr     error
}

// examine runs every check after the settings, and says whether none failed.
func (a *app) examine(ctx context.Context, out io.Writer) bool {
	e := &examination{app: a}
	e.browserVersion, e.browserErr = a.tryBrowser(ctx)
	healthy := true
	for _, check := range []struct {
		name string
		run  func(context.Context) (string, error)
	}{
		{"browser", e.checkBrowser},
		{"sandbox", e.checkSandbox},
		{"egress", e.checkEgress},
		{"vault", e.checkVault},
		{"audit", e.checkAudit},
		{"switch", func(context.Context) (string, error) { return "the kill switch is off", a.halt.Check() }},
	} {
		finding, err := check.run(ctx)
		healthy = report(out, check.name, finding, err) && healthy
	}
	return healthy
}

// report prints one check, and says whether Picket is usable.
func report(out io.Writer, name, finding string, err error) bool {
	state := "ok"
	if _, isCaution := errors.AsType[caution](err); isCaution {
		state, finding = "warn", err.Error()
	} else if err != nil {
		state, finding = "FAIL", err.Error()
	}
	fmt.Fprintf(out, "%-5s %-9s %s\n", state, name, terminal.Plain(finding))
	return state != "FAIL"
}

// checkSettings builds each part that has settings of its own to check.
func (a *app) checkSettings() error {
	_, egressErr := egress.New(a.egressConfig())
	_, judgeErr := a.newJudge()
	_, wardenErr := a.newWarden()
	_, tokensErr := a.tokens()
	return errors.Join(egressErr, judgeErr, wardenErr, tokensErr)
}

func (e *examination) checkVault(context.Context) (string, error) {
	place, err := e.keeper.KeyPlace()
	if err != nil || place == "" {
		return "none yet; `picket keeper add` makes one", err
	}
	return fmt.Sprintf("opens, with its key in: %s. %s", place, place.Protects()), e.keeper.Refresh()
}

func (e *examination) checkAudit(ctx context.Context) (string, error) {
	if err := e.trail.Record(ctx, audit.Entry{Tool: "doctor", Decision: "checked"}); err != nil {
		return "", err
	}
	verified, err := audit.Verify(e.home)
	if err == nil && len(verified.Faults) > 0 {
		err = errors.New("the trail shows signs of tampering; `picket audit verify` says where")
	}
	return "the trail is intact and takes records", err
}
