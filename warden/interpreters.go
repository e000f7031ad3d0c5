package warden

import (
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// codeOptions returns the options with which an interpreter takes code, and its others that take a value.
func codeOptions(name string) (code, other shell.Names) {
	switch {
	case isPython(name):
		return "-c", "-m -W -X"
	case name == "php":
		return "-r -R -B -E", "-d -c -S -t"
	case oneOf("node|nodejs|bun|deno|tsx|ts-node", name):
		return "-e -p --eval --print -pe", "-r --require --import --loader --env-file"
	}
	return "-e -E --eval", "-I -M -m -r -l -F"
}

func isPython(name string) bool { return oneOf("python*|pypy*|py|ipython", name) }

// interpret judges Python, Node and the like by the code that they are given.
func (in *inspection) interpret(c call) shell.Value {
	codeNames, other := codeOptions(c.name)
	if c.name == "perl" || c.name == "ruby" {
		other = "-I -M -m -r -F" // Their -l takes no value, and is often written -le.
	}
	parsed := shell.ParseLeading(c.args, codeNames+" "+other)
	code, operands := parsed.Values(codeNames), parsed.Operands
	if len(operands) > 1 && oneOf("deno|bun", c.name) && oneOf("run|eval", operands[0].Text) {
		rest := shell.ParseLeading(operands[1:], "").Operands
		if operands[0].Text == "eval" {
			code, rest = rest, nil
		}
		operands = rest
	}
	if modules := parsed.Values("-m"); isPython(c.name) && len(modules) > 0 {
		return in.run(c, c.args[moduleIndex(c.args):], c.stdin)
	}
	output := in.ordinary(call{args: operands, stdin: c.stdin}, false)
	if parsed.Has("-i") && !isPython(c.name) {
		in.writeAll(operands, shell.Opaque(), true)
	}
	switch {
	case len(code) > 0:
		source := shell.Join(code, "\n")
		for _, module := range parsed.Values("-M -m -r") {
			source.Text = module.Text + ";" + source.Text
		}
		output.Absorb(in.runCode(c.name, source, output))
	case len(operands) == 0:
		output.Absorb(in.runCode(c.name, c.stdin, shell.Value{}))
	default:
		if source, known := in.codeFile(operands[0], c.stdin); known {
			output.Absorb(in.runCode(c.name, source, c.stdin))
		}
	}
	return output
}

// moduleIndex returns where the module of "python -m module" starts, once it stands alone.
func moduleIndex(args []shell.Value) int {
	for i, arg := range args {
		if before, module, found := strings.Cut(arg.Text, "m"); found && shell.IsOption(before+"m") {
			if module == "" {
				return i + 1
			}
			args[i].Text = module
			return i
		}
	}
	return len(args)
}

func (in *inspection) awk(c call) shell.Value {
	parsed := shell.ParseLeading(c.args, "-F -v -f -i -e")
	files, code := parsed.Operands, parsed.Values("-e")
	if !parsed.Has("-f -e") && len(files) > 0 {
		files, code = files[1:], files[:1]
	}
	output := shell.Opaque(c.passThrough(), in.readAll(files, c.stdin))
	if parsed.Has("-i") {
		in.writeAll(files, output, true)
	}
	for _, program := range code {
		output.Absorb(in.runCode("awk", program, output))
		in.followAwkStreams(program, output)
	}
	return output
}

// followAwkStreams judges print | "command", print > "file" and command | getline.
func (in *inspection) followAwkStreams(program, input shell.Value) {
	text := program.Text
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			i = stringEnd(text, i, true) - 1
		}
		if text[i] != '|' && text[i] != '>' || ascii.At(text, i-1) == '|' {
			continue
		}
		next := ascii.Skip(text, i+1, func(c byte) bool { return c == ' ' || c == '&' })
		target, _, isLiteral := literalAt(text, next)
		switch {
		case text[i] == '>' && isLiteral:
			in.write(program.WithText(target), shell.Opaque(input), true)
		case text[i] == '|' && isLiteral:
			in.runScript(program.WithText(target), shell.Opaque(input))
		case text[i] == '|' && strings.HasPrefix(text[next:], "getline"):
			in.note(unknowable)
		}
	}
}

func (in *inspection) sed(c call) shell.Value {
	parsed := shell.Parse(c.args, "-e -f --expression --file")
	files, scripts := parsed.Operands, parsed.Values("-e --expression")
	if !parsed.Has("-e -f --expression --file") && len(files) > 0 {
		if files[0].Text == "" && len(files) > 1 {
			files = files[1:] // BSD's -i ''
		}
		files, scripts = files[1:], files[:1]
	}
	output := shell.Opaque(c.passThrough(), in.readAll(files, c.stdin))
	if parsed.Has("-i --in-place") {
		in.writeAll(files, output, true)
	}
	for _, script := range scripts {
		command := strings.TrimLeft(script.Text, "0123456789$, ")
		flags := command[strings.LastIndexByte(command, ascii.At(command, 1))+1:]
		if rest, executes := strings.CutPrefix(command, "e "); executes {
			in.runScript(script.WithText(rest), shell.Value{})
		} else if command == "e" || strings.HasPrefix(command, "s") && strings.Contains(flags, "e") && strings.Trim(flags, "egpiI") == "" {
			in.runScript(output, shell.Value{})
		}
	}
	return output
}
