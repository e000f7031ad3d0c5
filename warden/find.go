package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

const (
	// everything is the last part of a path that stands for all that lies beneath.
	everything = "**"
	// anyDepth stands between the start of a search and a name that it finds.
	anyDepth = "/" + shell.Unknown + "/"
	maxNames = 8
)

// findExpression is the expression of a find command.
type findExpression struct {
	starts      []shell.Value
	names       []string
	narrowed    bool
	byNameAlone bool
	deletes     bool
	commands    [][]shell.Value
	outputs     []shell.Value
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
		if s.byNameAlone && c.name == "find" && !strings.Contains(strings.Replace(path.Text, anyDepth, "", 1), shell.Unknown) && !path.Guessed {
			in.cleanup.found = path.Text
		}
		if s.deletes {
			in.remove(path, false)
		}
		for _, command := range s.commands {
			output = shell.Opaque(output, in.run(c, in.substitute(command, "{}", path), c.stdin))
		}
		in.cleanup.found = ""
	}
	return output
}

// paths returns a path for each starting point and name, which stands for what is found there.
func (s findExpression) paths() (paths []shell.Value) {
	var below []string
	for _, name := range s.names[:min(len(s.names), maxNames)] {
		below = append(below, anyDepth+name)
	}
	switch {
	case len(below) > 0 && len(s.names) <= maxNames:
	case s.narrowed:
		below = append(below, anyDepth+shell.Unknown)
	default:
		below = []string{"/" + everything}
	}
	for _, start := range orCurrentFolder(s.starts) {
		for _, rest := range below {
			paths = append(paths, start.WithText(start.Text+rest))
		}
	}
	return paths
}

// choosesByNameAlone reports whether the expression begins with names joined by -o, and
// goes on only to narrow them, so that whatever it acts on has one of those names.
func choosesByNameAlone(expression []shell.Value) bool {
	named := false
	for i := 0; i < len(expression); i++ {
		switch word := expression[i].Text; {
		case !expression[i].Certain() || oneOf("-follow|-or|,|-execdir|-okdir", word):
			return false
		case word == "-o":
			if i < 2 || i+1 == len(expression) || expression[i-2].Text != "-name" || expression[i+1].Text != "-name" {
				return false
			}
		case word == "-name":
			if i++; i == len(expression) || strings.Trim(expression[i].Text, "*.") == "" || !expression[i].Certain() {
				return false
			}
			named = true
		case !named && !oneOf("(|-type|-maxdepth|-mindepth|-depth", word) && shell.IsOption(word), !named && word == "!":
			return false
		}
	}
	return named
}

func parseFind(args []shell.Value) findExpression {
	var s findExpression
	followsLinks := len(args) > 0 && shell.IsOption(args[0].Text) && len(args[0].Text) == 2
	for len(args) > 0 && oneOf("-H|-L|-P|-E|-x|-X|-s|-d|-O*", args[0].Text) {
		args = args[1:]
	}
	for len(args) > 0 && !shell.IsOption(args[0].Text) && !oneOf("(|!", args[0].Text) {
		s.starts, args = append(s.starts, args[0]), args[1:]
	}
	s.byNameAlone = !followsLinks && choosesByNameAlone(args)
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

func (s *findExpression) narrowByName(pattern string) {
	if strings.Trim(pattern, "*.") != "" {
		s.names, s.narrowed = append(s.names, strings.ReplaceAll(pattern, " ", "?")), true
	}
}

func parseFd(args []shell.Value) findExpression {
	s := findExpression{narrowed: true}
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
