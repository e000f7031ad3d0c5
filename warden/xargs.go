package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// xargs judges xargs and parallel, which turn their input into arguments.
func (in *inspection) xargs(c call) shell.Value {
	parsed := shell.ParseLeading(c.args, "-a -d -E -I -J -j -L -n -P -s -S --arg-file --delimiter --jobs --max-args --max-procs --max-lines")
	command, input := parsed.Operands, c.stdin
	if files := parsed.Values("-a --arg-file"); len(files) > 0 {
		input = in.readAll(files, c.stdin)
	}
	if at := slices.IndexFunc(command, func(arg shell.Value) bool { return strings.HasPrefix(arg.Text, ":::") }); at >= 0 {
		command, input = command[:at], shell.Join(command[at+1:], "\n")
	}
	if input.Text = strings.TrimSpace(input.Text); input.Text == "" {
		input.Text = shell.Unknown
	}
	input.Guessed = true
	placeholder := "{}"
	if given := parsed.Values("-I -J"); len(given) > 0 {
		placeholder = given[0].Text
	}
	switch usesPlaceholder := strings.Contains(shell.Join(command, " ").Text, placeholder); {
	case len(command) == 0 && c.name == "parallel":
		return in.runScript(input, shell.Value{})
	case len(command) == 0:
		return input
	case usesPlaceholder:
		command = in.substitute(command, placeholder, input.WithText(strings.ReplaceAll(input.Text, "\n", " ")))
	case parsed.Has("-0 --null -d --delimiter"):
		command = append(slices.Clone(command), input)
	default:
		command = slices.Concat(command, input.Fields())
	}
	if c.name == "parallel" {
		return in.runScript(shell.Join(command, " "), shell.Value{})
	}
	return in.run(c, command, shell.Value{})
}
