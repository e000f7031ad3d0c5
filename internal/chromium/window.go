package chromium

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// withWindows returns those of some browsers that can show a window.
func withWindows(paths []string) ([]string, error) {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, errors.New("there is no display to open a window on; run this on a desktop, or over `ssh -X`")
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(filepath.Base(path), "headless") })
	if len(paths) == 0 {
		return nil, errors.New("a headless shell has no window: install Chromium, Chrome or Edge, or name one with --browser")
	}
	return paths, nil
}

func windowFlags(profile string) []string {
	flags := slices.DeleteFunc(slices.Clone(quiet), func(flag string) bool { return flag == "--headless" || flag == "--mute-audio" })
	return append(flags, "--remote-debugging-pipe", "--user-data-dir="+profile, "--ozone-platform-hint=auto", "--disable-blink-features=AutomationControlled")
}

// desktopVariables returns what a window needs of the environment.
func desktopVariables() (variables []string) {
	if runtime.GOOS == "windows" {
		return nil // which passes all of it on
	}
	if home, err := os.UserHomeDir(); err == nil {
		variables = append(variables, "XAUTHORITY="+filepath.Join(home, ".Xauthority")) // X looks there by default
	}
	for _, name := range []string{
		"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE", "DBUS_SESSION_BUS_ADDRESS",
		"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy",
	} {
		if value, set := os.LookupEnv(name); set {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}
