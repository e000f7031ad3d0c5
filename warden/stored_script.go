package warden

import (
	"os"
	"path"
	"strings"

	"picket/warden/internal/shell"
)

var runsHarmfulScript = rule{Red, "code.stored", "runs a script that holds a command which would be blocked if it were typed"}

// The limits on the scripts that are read from disk for one action.
const (
	maxStoredScript  = 256 << 10
	maxStoredScripts = 16
)

// wouldBeBlack judges shell code apart from the action, which it leaves as it was.
func (in *inspection) wouldBeBlack(code shell.Value) bool {
	trial := in.newInspection(in.shell.Dir)
	trial.scriptsRead = in.scriptsRead
	trial.runScript(code, shell.Value{})
	in.shell.Spend(trial.shell.Work() / maxStoredScripts) // Only a share, so that long scripts do not use up the action's own limit.
	return trial.worst.tier == Black && trial.worst != tooLarge || trial.runsBlack
}

// judgeStoredScript reads a shell script from disk, so that saving a command first is no way
// round a block. Ordinary scripts delete and deploy, so only what is black counts, and it asks.
func (in *inspection) judgeStoredScript(name shell.Value, givenToShell bool) {
	file := in.folders.absolute(name.Text, in.shell.Dir)
	if in.shell.Dir == "" || in.scriptsRead[file] || len(in.scriptsRead) == maxStoredScripts {
		return
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxStoredScript {
		return
	}
	in.scriptsRead[file] = true
	content, _ := os.ReadFile(file) // What cannot be read is an unknown program.
	if text := string(content); (givenToShell || isShellScript(text)) && in.wouldBeBlack(shell.Literal(text)) {
		in.runsBlack = true
		in.note(runsHarmfulScript)
	}
}

// isShellScript takes text with no #! line for one, as a shell does.
func isShellScript(text string) bool {
	firstLine, _, _ := strings.Cut(text, "\n")
	if interpreter, named := strings.CutPrefix(firstLine, "#!"); named {
		return strings.Contains(path.Base(interpreter), "sh")
	}
	return !strings.Contains(text, "\x00")
}
