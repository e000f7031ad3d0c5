package warden

import (
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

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
