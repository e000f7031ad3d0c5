// Package testbin gives tests the picket binary, installed as a user installs it.
package testbin

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root returns the root folder of the module.
var Root = sync.OnceValue(func() string {
	modFile, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(fmt.Errorf("go env GOMOD: %w", err))
	}
	return filepath.Dir(strings.TrimSpace(string(modFile)))
})

// install runs go install into the module's .tools folder, which does nothing
// when the binary is current, and returns the binary's path.
var install = sync.OnceValues(func() (string, error) {
	folder := filepath.Join(Root(), ".tools")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	// Packages are tested side by side, and each asks for the binary.
	lock := flock.New(filepath.Join(folder, "install.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	command := exec.Command("go", "install", "./cmd/picket")
	command.Dir = Root()
	command.Env = append(os.Environ(), "GOBIN="+folder, "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go install: %w\n%s", err, output)
	}
	return exec.LookPath(filepath.Join(folder, "picket"))
})

// Path returns the path of the installed binary.
func Path(t testing.TB) string {
	t.Helper()
	path, err := install()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Command returns a picket command that uses the given home folder and none of
// the user's own settings or proxies.
func Command(t testing.TB, home string, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.Command(Path(t), args...)
	for _, variable := range os.Environ() {
		if !isUserSetting(variable) {
			command.Env = append(command.Env, variable)
		}
	}
	command.Env = append(command.Env, "PICKET_HOME="+home)
	return command
}

// MachineSettings say how a browser starts on this machine, so tests inherit them.
var MachineSettings = []string{"PICKET_BROWSER", "PICKET_NO_SANDBOX"}

func isUserSetting(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	switch name {
	case "OYS_WARDEN_POLICY", "HTTP_PROXY", "HTTPS_PROXY", "DBUS_SESSION_BUS_ADDRESS":
		return true
	}
	return strings.HasPrefix(name, "PICKET_") && !slices.Contains(MachineSettings, name)
}
