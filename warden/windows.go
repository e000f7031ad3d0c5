package warden

import (
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"picket/warden/internal/shell"
)

func (in *inspection) runWindowsScript(code, stdin shell.Value) shell.Value {
	in.mustBeLocal(code)
	defer in.admitting(false)()
	return in.shell.RunWindows(code.Text, stdin)
}

func (in *inspection) invokeExpression(c call) shell.Value {
	code := c.stdin
	if operands := shell.Parse(c.args, "").Operands; len(operands) > 0 {
		code = shell.Join(operands, " ")
	}
	if !code.Certain() {
		in.note(unknowable)
	}
	return in.runWindowsScript(code, shell.Value{})
}

func (in *inspection) startPowerShell(c call) shell.Value {
	for args := c.args; len(args) > 0; args = args[1:] {
		option := strings.ToLower(strings.TrimLeft(args[0].Text, "-/"))
		abbreviates := func(full string) bool { return option != "" && strings.HasPrefix(full, option) }
		switch {
		case args[0].Text == "-":
			return in.runWindowsScript(c.stdin, shell.Value{})
		case strings.HasSuffix(option, ".ps1"):
			return in.source(call{args: args, stdin: c.stdin})
		case !strings.ContainsAny(args[0].Text[:min(1, len(args[0].Text))], "-/"):
			return in.runWindowsScript(shell.Join(args, " "), c.stdin)
		case len(args) == 1:
		case abbreviates("encodedcommand") || option == "ec":
			return in.runWindowsScript(decodeUTF16(args[1]), c.stdin)
		case abbreviates("executionpolicy") || option == "ep" || abbreviates("windowstyle"):
			args = args[1:]
		}
	}
	in.runWindowsScript(c.stdin, shell.Value{})
	return in.shellOnInput(shell.Value{})
}

func decodeUTF16(encoded shell.Value) shell.Value {
	encoded.Origin |= shell.Decoded
	raw, err := base64.StdEncoding.DecodeString(encoded.Text)
	if err == nil {
		raw, err = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(raw)
	}
	if err != nil {
		return shell.Opaque(encoded)
	}
	return encoded.WithText(string(raw))
}

func (in *inspection) startCmd(c call) shell.Value {
	at := slices.IndexFunc(c.args, func(arg shell.Value) bool { return oneOf("/c|/k|//c", strings.ToLower(arg.Text)) })
	if at < 0 {
		return in.runWindowsScript(c.stdin, shell.Value{})
	}
	return in.runWindowsScript(shell.Join(c.args[at+1:], " "), c.stdin)
}
