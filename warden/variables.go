package warden

import (
	"os"
	"slices"
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// Getenv returns what is known of an inherited variable. It is for the shell package.
func (in *inspection) Getenv(name string) shell.Value {
	switch upper := strings.ToUpper(name); {
	case name == "PICKET_HOME":
		return shell.Literal(in.folders.picket)
	case name == "PWD" && in.shell.Dir != "":
		return shell.Literal(in.shell.Dir)
	case wellKnownVariables[name] != "":
		return shell.Value{Text: wellKnownVariables[name], Guessed: name == "SHELL" || name == "0"}
	case in.namesSecret(upper):
		return shell.Value{Text: shell.Unknown, Origin: shell.SecretVariable, Variable: name}
	}
	return shell.Opaque()
}

var wellKnownVariables = map[string]string{
	"HOME": "~", "USERPROFILE": "~", "HOMEPATH": "~", "PWD": ".", "SHELL": "sh", "0": "sh", "TMPDIR": "/tmp",
	"XDG_CONFIG_HOME": "~/.config", "APPDATA": "~/AppData/Roaming", "LOCALAPPDATA": "~/AppData/Local",
	"SYSTEMDRIVE": "C:", "SYSTEMROOT": "C:/Windows", "WINDIR": "C:/Windows",
	"PROFILE": "~/Documents/PowerShell/profile.ps1",
}

func (in *inspection) namesSecret(variable string) bool {
	words := strings.Split(strings.ToLower(variable), "_")
	if in.tables.listed("not-secret-endings", words[len(words)-1]) {
		return false
	}
	return len(words) > 1 && words[len(words)-1] == "key" || variable == "DATABASE_URL" ||
		slices.ContainsFunc(words, func(word string) bool { return in.tables.listed("secret-words", word) })
}

// Setenv judges variables that make other programs run something. It is for the shell package.
func (in *inspection) Setenv(name string, value shell.Value) {
	defer in.admitting(false)()
	if _, inherited := os.LookupEnv(name); name == "CDPATH" || inherited && value.Whole == shell.TemporaryPath {
		in.cleanup.doubtful = true // If this branch is not taken, the variable keeps its old value.
	}
	switch {
	case value.Text == "":
	case in.tables.listed("command-variables", name):
		in.runScript(value, shell.Opaque())
	case in.tables.listed("injecting-variables", name):
		in.note(injectsCode)
		in.mustBeLocal(in.content(value))
	case strings.HasSuffix(strings.ToLower(name), "_proxy") && isURL(value.Text):
		in.reach(value)
	}
}

func (in *inspection) printEnvironment(c call) shell.Value {
	names := shell.Parse(c.args, "").Operands
	if c.name == "set" && len(c.args) > 0 {
		return shell.Value{}
	}
	if len(names) == 0 {
		return shell.Value{Text: shell.Unknown, Origin: shell.Secret}
	}
	output := shell.Opaque()
	for _, name := range names {
		output.Absorb(in.shell.Get(name.Text))
	}
	return output
}

func (in *inspection) readVariables(c call) shell.Value {
	parsed := shell.Parse(c.args, "-p -d -n -N -u -a")
	line := shell.Opaque(c.stdin)
	if first, _, _ := strings.Cut(c.stdin.Text, "\n"); first != "" {
		line = c.stdin.WithText(first)
	}
	for _, name := range slices.Concat(parsed.Operands, parsed.Values("-a"), []shell.Value{shell.Literal("REPLY")}) {
		in.shell.Set(name.Text, line)
	}
	return shell.Value{}
}

// isAssignment reports whether an argument is NAME=value.
func isAssignment(text string) bool {
	end := ascii.Skip(text, 0, func(c byte) bool { return ascii.IsAlnum(c) || c == '_' })
	return end > 0 && ascii.At(text, end) == '='
}
