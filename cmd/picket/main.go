// Picket reads the web for AI agents: it returns what a person would see on a
// page, minus any text that gives the agent orders.
//
// This package holds flags, settings and wiring. Nothing else reads the environment.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set when a release is built.
var version string

// exitFailure is the exit status of any error. Lower ones are verdicts.
const exitFailure = 3

// exitStatus ends the program with that status and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// headroom lets a page be read before the first collection, which would otherwise
// come at 4 MB. It is never written, so it takes no memory itself.
const headroom = 16 << 20

func main() {
	ballast := make([]byte, headroom)
	status := run()
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	a := &app{}
	err := errors.Join(rootCommand(a).ExecuteContext(ctx), a.close())
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		printProblem(err.Error())
		return exitFailure
	}
	return 0
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "picket",
		Short:         "Read the web for AI agents: only what a person would see, and no orders",
		Version:       currentVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			return a.configure(command)
		},
	}
	root.SetFlagErrorFunc(explainFlagError)
	addSettingFlags(root.PersistentFlags(), "home")
	root.AddCommand(
		observeCommand(a), inspectCommand(a), trustCommand(a), mcpCommand(a), gatewayCommand(a), chromiumCommand(a),
		wardenCommand(a), canonCommand(a), keeperCommand(a), cordonCommand(a),
		consoleCommand(a), auditCommand(a), stopCommand(a), resumeCommand(a), doctorCommand(a), setupCommand(a), demoCommand(a),
	)
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	refuseUnknownCommands(completion)
	return root
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "devel"
}
