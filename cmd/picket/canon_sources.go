package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"picket/canon"
	"picket/internal/terminal"
)

// sources are the flags that say what a canon command reads.
type sources struct {
	server serverFlags
	start  bool
}

func (s *sources) addFlags(command *cobra.Command) {
	s.server.addFlags(command)
	command.Flags().BoolVar(&s.start, "start", false, "run or contact the servers of each config, to read their tools")
}

// scanned is what the sources hold, and what is wrong with it.
type scanned struct {
	canon.Manifest
	origins   []string // by item
	findings  []canon.Finding
	unstarted int
	// unread joins the errors of the sources that failed. One does not keep the rest from being scanned.
	unread error
}

func (s *scanned) add(origin string, manifest *canon.Manifest, err error) {
	if err != nil {
		s.unread = errors.Join(s.unread, err)
		return
	}
	s.Merge(manifest)
	for range manifest.Items {
		s.origins = append(s.origins, terminal.Plain(origin))
	}
}

func (s *sources) scan(a *app, command *cobra.Command, args []string) (*scanned, error) {
	names, launches, err := s.split(command, args)
	if err != nil {
		return nil, err
	}
	if err := a.refuseIfStopped(command.Context(), "canon"); err != nil {
		return nil, err
	}
	ctx, cancel := a.halt.Watch(command.Context())
	defer cancel()

	found := &scanned{}
	searching := len(args) == 0
	if searching {
		names = canon.Installed(clientFolders())
	}
	for _, name := range names {
		manifest, err := s.read(name, command.InOrStdin())
		if !searching || !errors.Is(err, canon.ErrNoManifest) {
			found.add(name, manifest, err)
		}
	}
	for _, launch := range launches {
		found.add("command line", &canon.Manifest{Items: []canon.Item{launch.Item()}}, nil)
	}
	for _, launch := range found.Launches {
		switch {
		case launch.Disabled || launch.Command == "" && launch.URL == "":
		case s.start:
			launches = append(launches, launch)
		default:
			found.unstarted++
		}
	}
	for _, launch := range launches {
		manifest, err := launcher{a.keeper}.list(ctx, launch)
		found.add("running", manifest, err)
	}
	if len(found.Items) == 0 && found.unread != nil {
		return nil, found.unread
	}
	found.findings, err = canon.NewScanner().Scan(ctx, found.Items)
	return found, err
}

// split sorts the arguments into files and the servers that they name.
func (s *sources) split(command *cobra.Command, args []string) (names []string, launches []canon.Launch, err error) {
	var servers [][]string
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		args, servers = args[:dash], [][]string{args[dash:]}
	}
	for _, arg := range args {
		if isServerURL(arg) {
			servers = append(servers, []string{arg})
		} else {
			names = append(names, arg)
		}
	}
	for _, words := range servers {
		launch, err := s.server.launch(words)
		if err != nil {
			return nil, nil, err
		}
		launches = append(launches, launch)
	}
	return names, launches, nil
}

// read names the server of a bare tool list after its file, which keeps apart
// the pins of different lists.
func (s *sources) read(name string, stdin io.Reader) (manifest *canon.Manifest, err error) {
	server := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	if name == "-" {
		var text []byte
		if text, err = io.ReadAll(io.LimitReader(stdin, canon.MaxBytes+1)); err == nil {
			manifest, err = canon.Parse(text)
		}
		server = "stdin"
	} else {
		manifest, err = canon.ReadPath(name)
	}
	if err == nil {
		manifest.NameServer(cmp.Or(s.server.name, server))
	}
	return manifest, err
}

func clientFolders() canon.Folders {
	// A folder that is not known is not searched.
	home, _ := os.UserHomeDir()
	config, _ := os.UserConfigDir()
	project, _ := os.Getwd()
	return canon.Folders{Home: home, Config: config, Project: project}
}
