package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// everything is the last part of a path that stands for all that lies beneath.
const everything = "**"

// search is the expression of a find command.
type search struct {
	starts   []shell.Value
	name     string
	narrowed bool
	deletes  bool
	commands [][]shell.Value
	outputs  []shell.Value
}

func (in *inspection) find(c call) shell.Value {
	s := parseFind(c.args)
	if c.name != "find" && c.name != "gfind" {
		s = parseFd(c.args)
	}
	found := s.paths()
	output := shell.Join(append(found, shell.Value{}), "\n")
	for _, file := range s.outputs {
		in.write(file, shell.Opaque(), false)
	}
	for _, path := range found {
		if s.deletes {
			in.remove(path, false)
		}
		for _, command := range s.commands {
			output = shell.Opaque(output, in.run(c, in.substitute(command, "{}", path), c.stdin))
		}
	}
	return output
}

// paths returns one path for each starting point, which stands for what is found there.
func (s search) paths() []shell.Value {
	below := "/" + everything
	if s.narrowed {
		below = "/" + shell.Unknown + "/" + shell.Unknown
	}
	if s.name != "" {
		below = "/" + shell.Unknown + "/" + s.name
	}
	if len(s.starts) == 0 {
		s.starts = []shell.Value{shell.Literal(".")}
	}
	paths := make([]shell.Value, len(s.starts))
	for i, start := range s.starts {
		paths[i] = start.WithText(start.Text + below)
	}
	return paths
}

func parseFind(args []shell.Value) search {
	var s search
	for len(args) > 0 && oneOf("-H|-L|-P|-E|-x|-X|-s|-d|-O*", args[0].Text) {
		args = args[1:]
	}
	for len(args) > 0 && !shell.IsOption(args[0].Text) && !oneOf("(|!", args[0].Text) {
		s.starts, args = append(s.starts, args[0]), args[1:]
	}
	negated := false
	for len(args) > 0 {
		primary, rest := strings.TrimSpace(args[0].Text), args[1:]
		switch {
		case primary == "-delete":
			s.deletes = true
		case len(rest) == 0:
			s.narrowed = s.narrowed || oneOf("-empty|-no*", primary)
		case oneOf("-exec|-execdir|-ok|-okdir", primary):
			end := slices.IndexFunc(rest, func(arg shell.Value) bool { return arg.Text == ";" || arg.Text == "+" })
			if end < 0 {
				end = len(rest)
			}
			s.commands, rest = append(s.commands, rest[:end]), rest[end:]
		case oneOf("-fprint*|-fls", primary):
			s.outputs = append(s.outputs, rest[0])
		case oneOf("-name|-iname", primary) && !negated:
			s.narrowByName(rest[0].Text)
		case shell.IsOption(primary) && !negated:
			s.narrowed = s.narrowed || !oneOf("-type|-depth|-mindepth|-maxdepth|-xdev|-mount|-print|-print0|-not|-true|-follow", primary)
		}
		negated, args = primary == "!" || primary == "-not", rest
	}
	return s
}

func (s *search) narrowByName(pattern string) {
	if strings.Trim(pattern, "*.") != "" {
		s.name, s.narrowed = strings.ReplaceAll(pattern, " ", "?"), true
	}
}

func parseFd(args []shell.Value) search {
	s := search{narrowed: true}
	if at := slices.IndexFunc(args, func(arg shell.Value) bool { return oneOf("-x|-X|--exec|--exec-batch", arg.Text) }); at >= 0 {
		s.commands = [][]shell.Value{append(slices.Clone(args[at+1:]), shell.Literal("{}"))}
		args = args[:at]
	}
	if operands := shell.Parse(args, "-e -t -E -d --extension --type --exclude").Operands; len(operands) > 1 {
		s.starts = operands[1:]
	}
	return s
}

// substitute puts a value in place of a placeholder in a command's arguments.
func (in *inspection) substitute(command []shell.Value, placeholder string, value shell.Value) []shell.Value {
	filled := slices.Clone(command)
	for i, arg := range filled {
		count := strings.Count(arg.Text, placeholder)
		if count == 0 || placeholder == "" {
			continue
		}
		filled[i] = in.shell.Nested(count*len(value.Text), func() shell.Value {
			arg.Absorb(value)
			arg.Guessed = arg.Guessed || arg.Text == placeholder
			return arg.WithText(strings.ReplaceAll(arg.Text, placeholder, value.Text))
		})
		if i == 0 {
			in.note(unknowable)
		}
	}
	return filled
}
