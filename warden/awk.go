package warden

import (
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

func (in *inspection) awk(c call) shell.Value {
	parsed := shell.ParseLeading(c.args, "-F -v -f -i -e")
	files, code := parsed.Operands, append(parsed.Values("-e"), in.codeFiles(parsed.Values("-f"), c.stdin)...)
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
