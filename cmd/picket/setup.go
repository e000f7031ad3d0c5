package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"picket/internal/audit"
	"picket/internal/settingsfile"
	"picket/internal/setup"
	"picket/internal/terminal"
)

// setupRun is one run of picket setup.
type setupRun struct {
	*app
	clients                    []string
	yes, dryRun, undo, gateway bool

	in  *bufio.Reader
	out io.Writer
	// unanswered is set when a question met the end of the input.
	unanswered bool
}

func setupCommand(a *app) *cobra.Command {
	s := &setupRun{app: a}
	command := &cobra.Command{
		Use:   "setup",
		Short: "Get a browser, and register Picket and its hooks with your clients",
		Long: "Get a browser if none works, and register Picket and its hooks with the clients that are installed.\n" +
			"Each change is shown before it is made. Running it again changes only what is missing.",
		Args: takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			s.in, s.out = bufio.NewReader(command.InOrStdin()), command.OutOrStdout()
			return s.run(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&s.clients, "client", nil, "only these `clients`, installed or not: "+clientNames())
	flags.BoolVarP(&s.yes, "yes", "y", false, "ask nothing")
	flags.BoolVar(&s.gateway, "gateway", false, "put the clients' other servers behind the gateway, without being offered it")
	flags.BoolVar(&s.dryRun, "dry-run", false, "show the changes, and make none")
	flags.BoolVar(&s.undo, "undo", false, "take Picket out of the clients' settings again")
	command.MarkFlagsMutuallyExclusive("undo", "gateway")
	return command
}

func clientNames() string {
	var names []string
	for _, client := range setup.Clients(setup.Folders{}) {
		names = append(names, client.Name)
	}
	return strings.Join(names, ", ")
}

func (s *setupRun) run(ctx context.Context) error {
	picket, err := s.thisPicket()
	if err != nil {
		return err
	}
	clients, err := s.chosenClients(picket.Folders)
	if err != nil {
		return err
	}
	var errs []error
	if !s.undo {
		errs = append(errs, s.getBrowser(ctx))
	}
	if len(clients) == 0 {
		s.say("No client is installed. Install one and run this again, or name one with --client: %s.", clientNames())
	}
	for _, client := range clients {
		if ctx.Err() == nil {
			errs = append(errs, s.configureClient(ctx, picket, client))
		}
	}
	if ctx.Err() != nil {
		return errors.New("interrupted, so no more changes were made")
	}
	if s.unanswered {
		errs = append(errs, errors.New("a question got no answer, so that change was not made; run this in a terminal, or pass --yes"))
	}
	return errors.Join(errs...)
}

// thisPicket describes this binary and this user's folders.
func (s *setupRun) thisPicket() (p setup.Picket, err error) {
	folders := clientFolders()
	p.Folders = setup.Folders{
		Home: folders.Home, Config: folders.Config,
		Claude: os.Getenv("CLAUDE_CONFIG_DIR"), Codex: os.Getenv("CODEX_HOME"), Gemini: os.Getenv("GEMINI_CLI_HOME"),
	}
	if folders.Home == "" || folders.Config == "" {
		return p, errors.New("this user's home folder is not known; set HOME")
	}
	if usual, _ := settingsfile.Home(""); s.home != usual {
		p.Home = s.home
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT"} {
		if os.Getenv(name) != "" {
			p.Inherited = append(p.Inherited, name)
		}
	}
	p.Program, err = lastingPath()
	return p, err
}

// lastingPath prefers this program's name on the PATH, since a package manager's link outlives an upgrade.
func lastingPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(self, "go-build") {
		return "", errors.New("this binary is temporary, so a client could not start it later; use go install first")
	}
	if !strings.Contains(filepath.Base(self), "picket") {
		return "", errors.New("name this binary picket first, since its entries in a client's settings are found again by that name")
	}
	named, _ := exec.LookPath("picket")
	if target, err := filepath.EvalSymlinks(named); err == nil && target == self {
		return filepath.Abs(named)
	}
	return self, nil
}

func (s *setupRun) chosenClients(folders setup.Folders) ([]setup.Client, error) {
	all := setup.Clients(folders)
	for _, name := range s.clients {
		if !slices.ContainsFunc(all, func(c setup.Client) bool { return c.Name == name }) {
			return nil, fmt.Errorf("there is no client %q; the clients are %s", name, clientNames())
		}
	}
	return slices.DeleteFunc(all, func(c setup.Client) bool {
		return !slices.Contains(s.clients, c.Name) && (s.clients != nil || !c.Installed())
	}), nil
}

func (s *setupRun) configureClient(ctx context.Context, picket setup.Picket, client setup.Client) (err error) {
	s.say("\n%s", client.Title)
	var changes []setup.Change
	outcome := "registered"
	if s.undo {
		outcome = "unregistered"
		changes, err = setup.Unregister(client)
	} else {
		changes, err = picket.Register(client, s.offerGateway(ctx, client))
	}
	if err != nil {
		s.say("Left as it is.")
		return err
	}
	if len(changes) == 0 {
		s.say("Nothing to change.")
		return nil
	}
	for _, change := range changes {
		s.say("%s:\n%s", change.Path, strings.TrimSuffix(change.Diff, "\n"))
	}
	if !s.agrees(ctx, "Make these changes?") {
		return nil
	}
	if err := s.trail.Record(ctx, audit.Entry{Tool: "setup", Decision: outcome, Subject: client.Name}); err != nil {
		return err
	}
	for _, change := range changes {
		if err := change.Apply(); err != nil {
			return err
		}
	}
	if s.undo {
		s.say("Done.")
	} else {
		s.say("Done. Next, %s.", client.NextStep)
	}
	return nil
}

// offerGateway is not answered by --yes, since the gateway renames a server's tools.
func (s *setupRun) offerGateway(ctx context.Context, client setup.Client) bool {
	var names []string
	for _, other := range client.Others() {
		if other.Obstacle == "" {
			names = append(names, other.Name)
		} else {
			s.say("The server %s stays outside the gateway: %s.", other.Name, other.Obstacle)
		}
	}
	switch {
	case s.gateway || names == nil:
		return s.gateway
	case s.yes || s.dryRun:
		s.say("With --gateway, these servers would go behind the gateway: %s.", strings.Join(names, ", "))
		return false
	}
	return s.agrees(ctx, "Put these servers behind Picket's gateway, which screens what they say and do: "+strings.Join(names, ", ")+"?")
}

func (s *setupRun) say(format string, args ...any) {
	fmt.Fprintln(s.out, terminal.Plain(fmt.Sprintf(format, args...)))
}

func (s *setupRun) agrees(ctx context.Context, question string) bool {
	if ctx.Err() != nil || s.dryRun {
		return false
	}
	if s.yes {
		return true
	}
	fmt.Fprint(s.out, terminal.Plain(question), " [y/N] ")
	typed := make(chan error, 1)
	go func() { // Ctrl-C does not end a read.
		_, err := s.in.Peek(1)
		typed <- err
	}()
	select {
	case err := <-typed:
		if err == nil {
			return readsYes(s.in)
		}
	case <-ctx.Done():
	}
	s.unanswered = true
	s.say("")
	return false
}
