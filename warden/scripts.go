package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// mustBeLocal judges where code that is about to run came from.
func (in *inspection) mustBeLocal(code shell.Value) {
	switch {
	case code.From(shell.Downloaded):
		in.note(runsDownload)
	case code.From(shell.Decoded):
		in.note(obscured)
	case code.Guessed && !code.Complete() && strings.Trim(code.Text, shell.Unknown+" \n") == "":
		in.note(unknowable)
	}
}

// runScript judges shell code. An allow rule for the command that starts it does not cover it.
func (in *inspection) runScript(code, stdin shell.Value, arguments ...shell.Value) shell.Value {
	in.mustBeLocal(code)
	defer in.admitting(false)()
	dir := in.shell.Dir
	defer func() { in.shell.Dir = dir }()
	output := in.shell.Run(code.Text, stdin, arguments...)
	output.Absorb(code)
	return output
}

// codeFile returns a script's content if it is standard input or the action wrote
// it. Any other script is an unknown program.
func (in *inspection) codeFile(path, stdin shell.Value) (code shell.Value, known bool) {
	if isStdin(path.Text) {
		return stdin, true
	}
	if isURL(path.Text) {
		return downloaded, true
	}
	code, known = in.written(path)
	if known && (code.Complete() || code.Origin != 0 || strings.HasPrefix(path.Text, shell.ProcessFiles)) {
		return code, true
	}
	in.noteUnknown()
	return shell.Opaque(), false
}

// codeFiles returns the content of those scripts whose content is known.
func (in *inspection) codeFiles(paths []shell.Value, stdin shell.Value) (all []shell.Value) {
	for _, path := range paths {
		if code, known := in.codeFile(path, stdin); known {
			in.mustBeLocal(code)
			all = append(all, code)
		}
	}
	return all
}

// runWrittenFile judges a file that the action wrote and now runs.
func (in *inspection) runWrittenFile(content shell.Value, c call) {
	firstLine, _, _ := strings.Cut(content.Text, "\n")
	switch {
	case content.Text == shell.Unknown:
		in.mustBeLocal(shell.Value{Origin: content.Origin})
	case strings.HasPrefix(firstLine, "#!") && !strings.Contains(firstLine, "sh"):
		in.runCode(programName(strings.ReplaceAll(firstLine, " ", "/")), content, c.stdin)
	default:
		in.runScript(content, c.stdin, c.args...)
	}
}

func (in *inspection) startShell(c call) shell.Value {
	args := slices.Clone(c.args)
	for i := 0; i < len(args) && strings.HasPrefix(args[i].Text, "+"); i++ {
		args[i].Text = "-" + args[i].Text[1:]
	}
	parsed := shell.ParseLeading(args, "-o -O --rcfile --init-file --command")
	operands := parsed.Operands
	for _, startup := range parsed.Values("--rcfile --init-file") {
		in.source(call{args: []shell.Value{startup}})
	}
	switch {
	case parsed.Has("--command"):
		return in.runScript(parsed.Values("--command")[0], c.stdin)
	case parsed.Has("-c") && len(operands) == 0:
		in.note(unknowable)
		return c.passThrough()
	case parsed.Has("-c"):
		return in.runScript(operands[0], c.stdin, operands[min(2, len(operands)):]...)
	case len(operands) > 0 && !parsed.Has("-s"):
		return in.source(call{args: operands, stdin: c.stdin})
	}
	return in.shellOnInput(c.stdin, operands...)
}

// shellOnInput judges a shell that takes its commands from standard input.
func (in *inspection) shellOnInput(stdin shell.Value, arguments ...shell.Value) shell.Value {
	output := in.runScript(stdin, shell.Value{}, arguments...)
	if stdin.Text == "" || !stdin.Complete() {
		in.noteUnknown()
		output = shell.Opaque(output, shell.Value{Origin: shell.Session})
	}
	return output
}

func (in *inspection) source(c call) shell.Value {
	if len(c.args) == 0 {
		return shell.Value{}
	}
	if code, known := in.codeFile(c.args[0], c.stdin); known {
		return in.runScript(code, c.stdin, c.args[1:]...)
	}
	in.judgeStoredScript(c.args[0], true)
	return in.ordinary(c, false)
}

func (in *inspection) eval(c call) shell.Value {
	code := shell.Join(c.args, " ")
	if code.Whole == shell.ShellSetup && code.Text == shell.Unknown && code.Origin == 0 {
		in.noteUnknown() // It is as safe as the program that printed it.
		return shell.Opaque()
	}
	if !code.Certain() {
		in.note(unknowable)
	}
	in.mustBeLocal(code)
	defer in.admitting(false)()
	return in.shell.Run(code.Text, c.stdin) // Unlike a new shell, it may change the folder.
}

// schedule judges the commands that at and crontab are given to run later.
func (in *inspection) schedule(c call) shell.Value {
	const timeFields = 5
	jobs := c.stdin
	for _, file := range in.mentions(c.args) {
		if content, written := in.written(file); written {
			jobs = content
		}
	}
	if in.mustBeLocal(jobs); c.name != "crontab" {
		return in.runScript(jobs, shell.Value{})
	}
	for line := range strings.Lines(jobs.Text) {
		fields := jobs.WithText(line).Fields()
		if strings.HasPrefix(line, "@") {
			in.runScript(shell.Join(fields[1:], " "), shell.Value{})
		} else if len(fields) > timeFields && line[0] != '#' {
			in.runScript(shell.Join(fields[timeFields:], " "), shell.Value{})
		}
	}
	return shell.Opaque()
}

// edit judges an editor, which writes its files and may be told to run commands.
func (in *inspection) edit(c call) shell.Value {
	parsed := shell.Parse(c.args, "-c --cmd -u -S --eval")
	for _, order := range append(parsed.Values("-c --cmd --eval"), c.args...) {
		if command, escapes := strings.CutPrefix(strings.TrimLeft(order.Text, "+: "), "!"); escapes {
			in.runScript(order.WithText(command), shell.Value{})
		}
	}
	for _, file := range parsed.Operands {
		in.write(file, shell.Opaque(in.Read(file)), true)
	}
	return c.passThrough()
}

func isStdin(path string) bool {
	return oneOf("-|/dev/stdin|/dev/fd/0|/proc/self/fd/0", path)
}
