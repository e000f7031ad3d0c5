package warden

import (
	"strings"

	"picket/warden/internal/shell"
)

// codeOptions returns the options with which an interpreter takes code, and its others that take a value.
func codeOptions(name string) (code, other shell.Names) {
	switch {
	case isPython(name):
		return "-c", "-m -W -X"
	case name == "perl" || name == "ruby":
		return "-e -E --eval", "-I -M -m -r -F" // Their -l takes no value, and is often written -le.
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
