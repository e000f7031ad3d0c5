package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"
)

const (
	settingsFile    = "settings.toml"
	settingsVersion = 1
)

// loadSettings lets flags beat the environment, and the environment beat the file.
func loadSettings(flags *pflag.FlagSet, environment []string) (settings, error) {
	// The file is in the home folder, which the other sources name.
	var outer, s settings
	if err := outer.override(flags, environment); err != nil {
		return settings{}, err
	}
	home, err := homeFolder(outer.home)
	if err != nil {
		return settings{}, err
	}
	path := filepath.Join(home, settingsFile)
	if err := s.readFile(path); err != nil {
		return settings{}, fmt.Errorf("%s: %w", path, err)
	}
	if err := s.override(flags, environment); err != nil {
		return settings{}, err
	}
	s.home = home
	for _, path := range []*string{&s.browser, &s.mcpTokenFile} {
		if *path, err = expandTilde(*path); err != nil {
			return settings{}, err
		}
	}
	return s, nil
}

// homeFolder returns the absolute path of the given home folder, or of the default one.
func homeFolder(given string) (string, error) {
	home, err := expandTilde(cmp.Or(given, "~/.picket"))
	if err != nil {
		return "", fmt.Errorf("no home folder (%w); set PICKET_HOME", err)
	}
	return filepath.Abs(home)
}

// expandTilde does what a shell would have done: a client's config and the settings file pass through none.
func expandTilde(path string) (string, error) {
	if first, _, _ := strings.Cut(filepath.ToSlash(path), "/"); first != "~" {
		return path, nil
	}
	home, err := userHome()
	return filepath.Join(home, path[1:]), err
}

// userHome asks the account, as a shell does, when there is no HOME: canon and the gateway start servers without one.
func userHome() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	account, err := user.Current()
	if err != nil {
		return "", err
	}
	return account.HomeDir, nil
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

func (s *settings) readFile(path string) error {
	data, err := readTextFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var values map[string]any
	if err := toml.Unmarshal(data, &values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return fmt.Errorf("line %d: %w", line, err)
		}
		return err
	}
	if version, given := values["version"]; given && version != int64(settingsVersion) {
		return fmt.Errorf("version must be %d, without quotes; a higher one needs a newer Picket", settingsVersion)
	}
	delete(values, "version")

	for name, value := range values {
		row, known := settingNamed(s.table(), name)
		if !known || name == "home" {
			return fmt.Errorf("unknown setting %q; docs/settings.md lists the settings", name)
		}
		if _, isTable := value.(map[string]any); isTable && name != "warden_policy" {
			return fmt.Errorf("%s is no table: write %[1]s = and its value", name)
		}
		text, err := textOf(value)
		if err == nil {
			err = row.set(text)
		}
		if err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
	}
	return nil
}

// textOf spells a TOML value as it would be spelled in the environment.
func textOf(value any) (string, error) {
	switch value := value.(type) {
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			text, isText := item.(string)
			if !isText {
				return "", errors.New("must be a list of strings")
			}
			items[i] = text
		}
		return strings.Join(items, ","), nil
	case map[string]any:
		text, err := json.Marshal(value)
		return string(text), err
	}
	return fmt.Sprint(value), nil
}
