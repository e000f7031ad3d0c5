package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"picket/internal/settingsfile"
)

// loadSettings lets flags beat the environment, and the environment beat the file.
func loadSettings(flags *pflag.FlagSet, environment []string) (settings, error) {
	// The file is in the home folder, which the other sources name.
	var outer, s settings
	if err := outer.override(flags, environment); err != nil {
		return settings{}, err
	}
	home, err := settingsfile.Home(outer.home)
	if err != nil {
		return settings{}, err
	}
	if err := s.readFile(home); err != nil {
		return settings{}, err
	}
	if err := s.override(flags, environment); err != nil {
		return settings{}, err
	}
	s.home = home
	paths := []*string{&s.browser, &s.mcpTokenFile, &s.caFile, &s.downloads}
	for i := range s.uploads {
		paths = append(paths, &s.uploads[i])
	}
	for _, path := range paths {
		if *path, err = settingsfile.ExpandTilde(*path); err != nil {
			return settings{}, err
		}
	}
	return s, nil
}

func (s *settings) override(flags *pflag.FlagSet, environment []string) error {
	table := s.table()
	for _, entry := range environment {
		name, text, _ := strings.Cut(entry, "=")
		i := slices.IndexFunc(table, func(row setting) bool { return row.variableName() == name })
		switch {
		case i < 0 && strings.HasPrefix(name, "PICKET_"):
			return fmt.Errorf("unknown setting %s; docs/settings.md lists the settings", name)
		case i < 0 || text == "":
			continue
		}
		if err := table[i].set(text); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
	}
	for _, row := range table {
		flag := flags.Lookup(row.flagName())
		if flag == nil || !flag.Changed {
			continue
		}
		if _, isSetting := flag.Annotations[settingAnnotation]; !isSetting {
			continue
		}
		text := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			text = strings.Join(list.GetSlice(), ",")
		}
		if err := row.set(text); err != nil {
			return fmt.Errorf("--%s %w", flag.Name, err)
		}
	}
	return nil
}

func (s *settings) readFile(home string) error {
	values, err := settingsfile.Read(home)
	for name, text := range values {
		row, known := settingNamed(s.table(), name)
		if !known || name == "home" {
			return fmt.Errorf("%s: unknown setting %q; docs/settings.md lists the settings", settingsfile.Path(home), name)
		}
		if err := row.set(text); err != nil {
			return fmt.Errorf("%s: %s %w", settingsfile.Path(home), name, err)
		}
	}
	return err
}
