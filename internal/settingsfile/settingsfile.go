// Package settingsfile finds the home folder and reads the settings in it, for the
// commands and the Go API alike.
package settingsfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const version = 1

// Policy is the setting that holds warden's policy, and PolicyVariable its name in the environment.
const (
	Policy         = "warden_policy"
	PolicyVariable = "OYS_WARDEN_POLICY"
)

// Home returns the absolute path of the given home folder, or of the default one.
func Home(given string) (string, error) {
	home, err := ExpandTilde(cmp.Or(given, "~/.picket"))
	if err != nil {
		return "", fmt.Errorf("no home folder (%w); set PICKET_HOME", err)
	}
	return filepath.Abs(home)
}

// ExpandTilde does what a shell would have done: a client's config and the settings file pass through none.
func ExpandTilde(path string) (string, error) {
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

// Path returns where a home folder's settings are.
func Path(home string) string { return filepath.Join(home, "settings.toml") }

// Read returns each setting as it would be spelled in the environment. A missing file has none.
func Read(home string) (map[string]string, error) {
	data, err := os.ReadFile(Path(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var settings map[string]string
	if err == nil {
		settings, err = parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Path(home), err)
	}
	return settings, nil
}

func parse(data []byte) (map[string]string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	var values map[string]any
	if err := toml.Unmarshal(data, &values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	if stated, given := values["version"]; given && stated != int64(version) {
		return nil, fmt.Errorf("version must be %d, without quotes; a higher one needs a newer Picket", version)
	}
	delete(values, "version")

	settings := map[string]string{}
	for name, value := range values {
		if _, isTable := value.(map[string]any); isTable && name != Policy {
			return nil, fmt.Errorf("%s is no table: write %[1]s = and its value", name)
		}
		if settings[name], err = textOf(value); err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
	}
	return settings, nil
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
