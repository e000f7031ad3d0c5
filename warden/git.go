package warden

import (
	"os"
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// git judges the settings that make git run other programs. The tables judge its subcommands.
func (in *inspection) git(c call) shell.Value {
	parsed := shell.ParseLeading(c.args, gitOptions)
	for _, setting := range parsed.Values("-c") {
		key, value, _ := strings.Cut(setting.Text, "=")
		in.gitSetting(key, setting.WithText(value))
	}
	if len(parsed.Operands) == 0 {
		return shell.Opaque()
	}
	subcommand, rest := parsed.Operands[0].Text, parsed.Operands[1:]
	in.cleanup.doubtful = in.cleanup.doubtful || subcommand == "mv"
	if subcommand == "config" {
		operands := shell.Parse(rest, "-f --file --type").Operands
		if last := len(operands) - 1; last > 0 && in.gitSetting(operands[last-1].Text, operands[last]) {
			in.note(persists)
		}
	}
	if subcommand == "checkout" && in.namesAFile(parsed.Values("-C"), shell.Parse(rest, "-b -B --orphan").Operands) {
		in.note(discardsWork)
	}
	in.writeAll(shell.Parse(rest, "--output").Values("--output"), shell.Opaque(), false)
	if oneOf("clone|fetch|pull|push|ls-remote", subcommand) {
		in.reachHostsAmong(rest)
	}
	return in.ordinary(c, oneOf("log|grep|show|diff|status|blame|config|remote|check-ignore", subcommand))
}

var discardsWork = rule{Red, "git.discard", "throws away work that is not committed"}

// namesAFile tells the paths given to git checkout, whose changes it discards, from a branch.
func (in *inspection) namesAFile(folders, operands []shell.Value) bool {
	dir := in.shell.Dir
	for _, folder := range folders {
		dir = in.folders.absolute(folder.Text, dir)
	}
	return len(operands) > 1 || slices.ContainsFunc(operands, func(operand shell.Value) bool {
		_, err := os.Lstat(in.folders.absolute(operand.Text, dir))
		return dir != "" && err == nil || strings.ContainsAny(operand.Text, "*?:")
	})
}

// gitSetting judges a value that git would run, and reports whether the key is such a setting.
func (in *inspection) gitSetting(key string, value shell.Value) bool {
	key = strings.ToLower(key)
	command, isShell := strings.CutPrefix(value.Text, "!")
	switch {
	case strings.HasPrefix(key, "alias.") && !isShell:
		in.runScript(value.WithText("git "+command), shell.Value{})
		return false
	case key == "core.hookspath" || key == "include.path":
		in.note(injectsCode)
	case oneOf("alias.*|core.pager|pager.*|*.editor|core.fsmonitor|*.sshcommand|*.helper|*.askpass|*.external|*.textconv|"+
		"*.clean|*.smudge|*.process|*.program|*.cmd|*.driver|*.gitproxy|*.uploadpack", key):
		in.runScript(value.WithText(command), shell.Opaque())
		return isShell || !oneOf("*.editor|core.pager", key)
	}
	return false
}
