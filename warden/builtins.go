package warden

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"picket/warden/internal/shell"
)

func (in *inspection) echo(c call) shell.Value {
	args, options := c.args, ""
	for len(args) > 0 && shell.IsOption(args[0].Text) && strings.Trim(args[0].Text[1:], "neE") == "" {
		args, options = args[1:], options+args[0].Text
	}
	output := shell.Join(args, " ")
	switch decoded := shell.Escapes(output.Text); {
	case strings.HasSuffix(strings.Trim(options, "-n"), "e"):
		output.Text = decoded
	case decoded != output.Text:
		output.Text += "\n" + decoded // Some shells decode escapes without being asked.
	}
	if !strings.Contains(options, "n") {
		output.Text += "\n"
	}
	return output
}

func (in *inspection) printNothing(call) shell.Value { return shell.Value{} }

func (in *inspection) printf(c call) shell.Value {
	parsed := shell.ParseLeading(c.args, "-v")
	output := formatted(parsed.Operands)
	for _, name := range parsed.Values("-v") {
		in.shell.Set(name.Text, output)
	}
	return output
}

// maxFormatRounds is how often a format is applied to further arguments.
const maxFormatRounds = 64

func formatted(operands []shell.Value) shell.Value {
	if len(operands) == 0 {
		return shell.Value{}
	}
	format, origin := withoutWidths(operands[0].Text), shell.Opaque(operands...)
	var rest []string
	for _, operand := range operands[1:] {
		rest = append(rest, operand.Text)
	}
	var text strings.Builder
	for range maxFormatRounds {
		printed, used, err := expand.Format(&expand.Config{}, format, append(rest, ""))
		if err != nil || text.Len() > shell.MaxScriptLength {
			return origin
		}
		text.WriteString(printed)
		if rest = rest[min(used, len(rest)):]; used == 0 || len(rest) == 0 {
			return origin.WithText(text.String())
		}
	}
	return origin.WithText(text.String() + shell.Unknown)
}

// withoutWidths drops the padding from a format, which could otherwise fill memory.
func withoutWidths(format string) string {
	pieces := strings.Split(format, "%")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = strings.TrimLeft(pieces[i], "-0123456789")
	}
	return strings.Join(pieces, "%")
}

// decode follows base64 and its like, so that what they hide can be judged.
func (in *inspection) decode(c call) shell.Value {
	parsed := shell.Parse(c.args, "-w --wrap -c -l -s")
	input := c.stdin
	if len(parsed.Operands) > 0 {
		input = in.readAll(parsed.Operands, c.stdin)
	}
	output := shell.Opaque(input)
	output.Origin |= shell.Decoded
	compact := strings.Join(strings.Fields(input.Text), "")
	var plain []byte
	var err error
	switch {
	case c.name == "rev":
		letters := []rune(strings.TrimSpace(input.Text))
		slices.Reverse(letters)
		plain = []byte(string(letters))
	case c.name == "xxd" && parsed.Has("-r"):
		plain, err = hex.DecodeString(compact)
	case !parsed.Has("-d -D --decode") && c.name != ".frombase64string":
		return output
	case c.name == "base32":
		plain, err = base32.StdEncoding.DecodeString(compact)
	default:
		plain, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(compact, "="))
	}
	if err != nil {
		return output
	}
	return output.WithText(string(plain))
}

func (in *inspection) changeFolder(c call) shell.Value {
	target := shell.Literal("~")
	if operands := shell.Parse(c.args, "").Operands; len(operands) > 0 {
		target = operands[len(operands)-1]
	}
	if target.Text == "-" || c.name == "popd" {
		target = shell.Literal("/" + shell.Unknown)
	}
	in.shell.Dir = in.folders.absolute(target.Text, in.shell.Dir)
	in.cleanup.visit(in.shell.Dir, target.Certain())
	return shell.Value{}
}

func (in *inspection) printFolder(call) shell.Value { return in.Getenv("PWD") }

// alias judges each definition as if it ran.
func (in *inspection) alias(c call) shell.Value {
	for _, arg := range c.args {
		if _, body, defines := strings.Cut(arg.Text, "="); defines {
			in.runScript(arg.WithText(body), shell.Opaque())
		}
	}
	return shell.Value{}
}
