// Package chromium finds a Chromium on this machine and runs it confined: over
// a pipe, sandboxed, unprivileged, and with no way to the network but a proxy.
package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
)

// ErrNotFound says that no browser is installed.
var ErrNotFound = errors.New("no browser found: install Chromium, Chrome or Edge, or set PICKET_BROWSER to one")

// lastStarted is the installed browser that last started. It goes before the
// others, so that one that does not start is tried only once.
var lastStarted atomic.Value

// Find returns the path of the named browser or, if name is empty, of the best
// one installed.
func Find(name string) (string, error) {
	paths, err := findAll(name)
	if err != nil {
		return "", err
	}
	return paths[0], nil
}

// findAll returns at least one path. The headless shell comes first, since it opens tabs fastest.
func findAll(name string) ([]string, error) {
	if name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return nil, fmt.Errorf("PICKET_BROWSER does not name a program: %w", err)
		}
		path, err = filepath.Abs(path)
		return []string{path}, err
	}
	var paths []string
	preferred, _ := lastStarted.Load().(string)
	for _, candidate := range slices.Concat([]string{preferred}, candidates(), within([]string{DownloadFolder()}, "chrome-headless-shell")) {
		if path, err := exec.LookPath(candidate); err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	if paths == nil {
		return nil, ErrNotFound
	}
	return paths, nil
}

// DownloadFolder is where picket setup puts a headless shell. That one is tried
// last, since unlike an installed browser it does not update itself.
func DownloadFolder() string {
	if runtime.GOOS == "linux" && os.Geteuid() == 0 {
		return "/var/cache/picket/browser" // Root's browser runs as nobody, who cannot enter root's home.
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return os.DevNull // Nothing can be found or put in it.
	}
	return filepath.Join(cache, "picket", "browser")
}

func candidates() []string {
	names := []string{
		"chromium-headless-shell", "chrome-headless-shell", "headless_shell", "headless-shell",
		"/usr/lib64/chromium-browser/headless_shell",
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "msedge",
	}
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "darwin":
		return append(names, within([]string{"/Applications", filepath.Join(home, "Applications")},
			"Chromium.app/Contents/MacOS/Chromium",
			"Google Chrome.app/Contents/MacOS/Google Chrome",
			"Microsoft Edge.app/Contents/MacOS/Microsoft Edge")...)
	case "windows":
		return append(names, within([]string{`C:\Program Files`, `C:\Program Files (x86)`, filepath.Join(home, `AppData\Local`)},
			`Chromium\Application\chrome.exe`,
			`Google\Chrome\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`)...)
	}
	return append(names, "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium")
}

func within(folders []string, programs ...string) []string {
	var paths []string
	for _, program := range programs {
		for _, folder := range folders {
			paths = append(paths, filepath.Join(folder, program))
		}
	}
	return paths
}
