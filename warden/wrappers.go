package warden

import (
	"strings"

	"picket/warden/internal/shell"
)

// wrapper describes a program that runs another.
type wrapper struct {
	programs string
	// after holds the subcommands that must come first, each with alternatives: "compose run|exec".
	after string
	// valued are the options that take a value, and scripts those of them whose value is shell code.
	valued, scripts shell.Names
	// folder and output are those of the valued options that name where it runs, and a file that it writes.
	folder, output shell.Names
	// unless are options with which nothing is run.
	unless shell.Names
	// skip counts the operands before the command, such as a host or a duration.
	skip int
	rest restOfLine
}

// restOfLine is what a wrapper makes of its remaining operands. By default they are a command.
type restOfLine int

const (
	// aCommandOrShell starts a shell on standard input if there is no command.
	aCommandOrShell restOfLine = iota + 1
	// aScript is joined with spaces and given to a shell.
	aScript
	// afterDashes is a command only after "--".
	afterDashes
	notRun
)

// unwrap judges what a wrapper runs, and reports whether it ran anything.
func (in *inspection) unwrap(p *program, c call) (output shell.Value, wraps bool) {
	for _, w := range p.wrappers {
		if args, applies := w.afterSubcommands(c.args); applies {
			if output, wraps = in.runWrapped(w, c, args); wraps {
				return output, true
			}
		}
	}
	return shell.Value{}, false
}

func (w *wrapper) afterSubcommands(args []shell.Value) (rest []shell.Value, applies bool) {
	for subcommand := range strings.FieldsSeq(w.after) {
		args = shell.ParseLeading(args, w.valued).Operands
		if len(args) == 0 || !oneOf(subcommand, args[0].Text) {
			return nil, false
		}
		args = args[1:]
	}
	return args, true
}

// split returns a wrapper's own options, and the operands that it may run.
func (w *wrapper) split(args []shell.Value) shell.Arguments {
	valued := w.valued
	if w.scripts != "" {
		valued += " " + w.scripts
	}
	switch w.rest {
	case notRun:
		return shell.Arguments{Options: shell.Parse(args, valued).Options}
	case afterDashes:
		for i, arg := range args {
			if arg.Text == "--" {
				return shell.Arguments{Options: shell.Parse(args[:i], valued).Options, Operands: args[i+1:]}
			}
		}
		return shell.Arguments{Options: shell.Parse(args, valued).Options}
	}
	parsed := shell.ParseLeading(args, valued)
	for range min(w.skip, len(parsed.Operands)) {
		if len(parsed.Operands) > 0 {
			more := shell.ParseLeading(parsed.Operands[1:], valued)
			parsed = shell.Arguments{Options: append(parsed.Options, more.Options...), Operands: more.Operands}
		}
	}
	return parsed
}

func (in *inspection) runWrapped(w *wrapper, c call, args []shell.Value) (output shell.Value, wraps bool) {
	parsed := w.split(args)
	if parsed.Has(w.unless) {
		return shell.Value{}, false
	}
	if !in.tables.listed("in-place-wrappers", c.name) || parsed.Has(w.folder) {
		defer func(before bool) { in.cleanup.elsewhere = before }(in.cleanup.elsewhere)
		in.cleanup.elsewhere = true
	}
	in.writeAll(parsed.Values(w.output), shell.Opaque(), true)
	if folders := parsed.Values(w.folder); len(folders) > 0 {
		defer func(before string) { in.shell.Dir = before }(in.shell.Dir)
		in.shell.Dir = in.folders.absolute(folders[len(folders)-1].Text, in.shell.Dir)
	}
	scripts := parsed.Values(w.scripts)
	for _, script := range scripts {
		// ssh's "ProxyCommand=..." and tar's "exec=..." hold the code after a name.
		if name, code, named := strings.Cut(script.Text, "="); named && oneOf("exec|*command", strings.ToLower(name)) {
			script.Text = code
		} else if c.name == "ssh" {
			continue
		}
		output = shell.Opaque(output, in.runScript(script, c.stdin))
	}
	command := parsed.Operands
	for w.rest != aScript && len(command) > 0 && (isAssignment(command[0].Text) || command[0].Text == "-") {
		name, value, _ := strings.Cut(command[0].Text, "=")
		in.shell.Set(name, command[0].WithText(value))
		command = command[1:]
	}
	if c.name == "trap" {
		command = command[:min(len(command), 1)] // The rest are signals.
	}
	var last shell.Value
	switch {
	case len(command) > 0 && w.rest == aScript:
		last = in.runScript(shell.Join(command, " "), c.stdin)
	case len(command) > 0:
		last = in.run(c, command, c.stdin)
	case len(scripts) == 0 && (w.rest == aCommandOrShell || oneOf("su|ssh", c.name) && c.stdin.Text != ""):
		last = in.shellOnInput(c.stdin)
	default:
		return output, len(scripts) > 0 && w.rest != notRun
	}
	last.Absorb(output)
	return last, true
}
