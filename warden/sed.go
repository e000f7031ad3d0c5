package warden

import (
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

func (in *inspection) sed(c call) shell.Value {
	parsed := shell.Parse(c.args, "-e -f --expression --file")
	files, scripts := parsed.Operands, append(parsed.Values("-e --expression"), in.codeFiles(parsed.Values("-f --file"), c.stdin)...)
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
	script := shell.Join(scripts, "\n")
	for rest := script.Text; rest != ""; {
		var effect byte
		var argument string
		switch effect, argument, rest = nextSedCommand(rest); {
		case effect == 'w':
			in.write(script.WithText(argument), output, false)
		case effect == 'r':
			output.Absorb(in.Read(script.WithText(argument)))
		case effect == 'e' && argument != "":
			in.runScript(script.WithText(argument), shell.Value{})
		case effect == 'e':
			in.runScript(output, shell.Value{})
		}
	}
	return output
}

// nextSedCommand reads one address or command. Its effect is w, r or e if it writes
// a file, reads one or runs a command; e without an argument runs the text itself.
func nextSedCommand(script string) (effect byte, argument, rest string) {
	command, rest := script[0], script[1:]
	switch command {
	case '/':
		rest = pastDelimiter(rest, '/', true)
	case '\\':
		rest = pastDelimiter(rest[min(1, len(rest)):], ascii.At(rest, 0), true)
	case 's', 'y':
		delimiter := ascii.At(rest, 0)
		rest = pastDelimiter(rest[min(1, len(rest)):], delimiter, command == 's')
		rest = pastDelimiter(rest, delimiter, false)
		flags := rest[:ascii.Skip(rest, 0, func(c byte) bool { return ascii.OneOf(c, "0123456789gpiImMe ") })]
		if rest = rest[len(flags):]; strings.Contains(flags, "e") { // The flag w is read as the command is.
			effect = 'e'
		}
	case 'w', 'W', 'r', 'R', 'e':
		argument, rest, _ = strings.Cut(rest, "\n")
		return command | 0x20, strings.TrimSpace(argument), rest
	case 'a', 'i', 'c':
		rest = pastDelimiter(rest, '\n', false)
	case '#':
		_, rest, _ = strings.Cut(rest, "\n")
	case ':', 'b', 't', 'T':
		rest = rest[ascii.Skip(rest, 0, func(c byte) bool { return c != ';' && c != '\n' }):]
	}
	return effect, "", rest
}

// pastDelimiter returns what follows the first delimiter that is not escaped, nor in a pattern's brackets.
func pastDelimiter(text string, delimiter byte, isPattern bool) string {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == delimiter:
			return text[i+1:]
		case text[i] == '\\':
			i++
		case text[i] == '[' && isPattern:
			first := i + 1 // A ] that comes first is a member.
			if ascii.At(text, first) == '^' {
				first++
			}
			i = ascii.Skip(text, first+1, func(c byte) bool { return c != ']' })
		}
	}
	return ""
}
