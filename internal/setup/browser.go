package setup

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// Package is how this system's package manager installs a browser, which it then keeps up to date.
type Package struct {
	commands [][]string
}

// SystemPackage returns the package for this system, if it has one that this user may be able to install.
func SystemPackage() (Package, bool) {
	release, _ := os.ReadFile("/etc/os-release") // Other systems have none.
	return systemPackage(runtime.GOOS, string(release), os.Geteuid() == 0, onPath)
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func systemPackage(system, release string, isRoot bool, has func(program string) bool) (Package, bool) {
	var lines []string
	switch {
	case system == "darwin" && has("brew"):
		return Package{[][]string{{"brew", "install", "--cask", "google-chrome"}}}, true
	case system != "linux" || !isRoot && !has("sudo"):
	case has("apt-get") && !strings.Contains(release, "ubuntu"): // On Ubuntu the package only wraps a snap.
		lines = []string{"apt-get update", "apt-get install --yes --no-install-recommends chromium-headless-shell"}
	case has("dnf"):
		lines = []string{"dnf install --assumeyes chromium-headless"}
	case has("pacman"):
		lines = []string{"pacman --sync --needed --noconfirm chromium"}
	case has("zypper"):
		lines = []string{"zypper --non-interactive install chromium"}
	case has("apk"):
		lines = []string{"apk add chromium"}
	}
	var p Package
	for _, line := range lines {
		words := strings.Fields(line)
		if !isRoot {
			words = slices.Insert(words, 0, "sudo")
		}
		p.commands = append(p.commands, words)
	}
	return p, lines != nil
}

// String returns the commands that Install runs.
func (p Package) String() string {
	lines := make([]string, len(p.commands))
	for i, words := range p.commands {
		lines[i] = strings.Join(words, " ")
	}
	return strings.Join(lines, " && ")
}

// Install runs the package manager, and shows its output.
func (p Package) Install(ctx context.Context, out io.Writer) error {
	for _, words := range p.commands {
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Stdout, command.Stderr = out, out
		if err := command.Run(); err != nil {
			return err
		}
	}
	return nil
}
