package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"picket/internal/ascii"
)

// looksLikePowerShell reports whether a script uses PowerShell's variables, or has a
// Verb-Noun where a command stands. Bash would take its blocks for arguments.
func looksLikePowerShell(file *syntax.File) (found bool) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			found = found || len(node.Args) > 0 && isCmdlet(node.Args[0].Lit())
		case *syntax.ParamExp:
			found = found || node.Param != nil && (node.Param.Value == "env" || node.Param.Value == "Env")
		}
		return !found
	})
	return found
}

func isCmdlet(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	return ascii.IsUpper(ascii.At(verb, 0)) && ascii.IsUpper(ascii.At(noun, 0))
}

// RunWindows follows a PowerShell or cmd script. It knows only what the two
// share with every shell: quotes, pipes, lists, brackets and variables. Whatever
// stands in brackets is followed as a script, and a method call is passed on as
// the command ".method".
func (s *Shell) RunWindows(script string, stdin Value) Value {
	if len(script) > MaxScriptLength {
		s.handler.Notice(TooLarge)
		return Opaque()
	}
	r := &windowsReader{Shell: s, rest: script}
	return s.Nested(len(script), func() Value { return r.list(0, stdin) })
}

type windowsReader struct {
	*Shell
	rest string
}

func (r *windowsReader) next() byte { return ascii.At(r.rest, 0) }

func (r *windowsReader) take(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *windowsReader) takeWhile(class func(byte) bool) (taken string) {
	end := ascii.Skip(r.rest, 0, class)
	taken, r.rest = r.rest[:end], r.rest[end:]
	return taken
}

// list reads statements up to the closing bracket, or to the end if that is zero.
func (r *windowsReader) list(closer byte, stdin Value) Value {
	var outputs []Value
	input := stdin
	for r.rest != "" && r.Spend(0) {
		output := r.stage(input)
		if !strings.HasPrefix(r.rest, "||") && r.take("|") {
			input = output
			continue
		}
		outputs, input = append(outputs, output), stdin
		end := r.next()
		r.rest = r.rest[min(1, len(r.rest)):]
		if end == closer {
			break
		}
		if end == '&' || end == '|' {
			r.take(string(end))
		}
	}
	return Join(outputs, "")
}

func endsStage(c byte) bool { return ascii.OneOf(c, ";\n|&)}") }

func separatesWords(c byte) bool { return ascii.OneOf(c, " \t\r,") }

// stage reads one command of a pipeline, or one expression.
func (r *windowsReader) stage(stdin Value) Value {
	r.takeWhile(separatesWords)
	if name, assigns := r.assignment(); assigns {
		r.Set(name, r.Nested(0, func() Value { return r.stage(stdin) }))
		return Value{}
	}
	called := r.take("&") || r.take(". ")
	isExpression := !called && ascii.OneOf(r.next(), `'"$([{@`)
	args, targets := r.words(stdin)
	output := Join(args, " ")
	if !isExpression && len(args) > 0 {
		output = r.handler.Run(Command{Args: args, Stdin: stdin})
	}
	for _, target := range targets {
		r.handler.Write(target, output, true)
	}
	return output
}

func (r *windowsReader) assignment() (name string, found bool) {
	end := ascii.Skip(r.rest, 1, isNameByte)
	equals := ascii.Skip(r.rest, end, ascii.IsBlank)
	if r.next() != '$' || ascii.At(r.rest, equals) != '=' {
		return "", false
	}
	name, r.rest = variableName(r.rest[1:end]), r.rest[equals+1:]
	return name, true
}

// words reads a stage's arguments, and the files that it is redirected to.
func (r *windowsReader) words(stdin Value) (args, targets []Value) {
	for r.takeWhile(separatesWords); r.rest != "" && !endsStage(r.next()); r.takeWhile(separatesWords) {
		switch {
		case r.take(">&1") || r.take(">&2"):
		case r.take(">"):
			r.takeWhile(func(c byte) bool { return c == '>' || ascii.IsBlank(c) })
			targets = append(targets, r.word(stdin))
		case r.next() == '#':
			r.takeWhile(func(c byte) bool { return c != '\n' })
		default:
			args = append(args, r.word(stdin))
		}
	}
	return args, targets
}

func (r *windowsReader) word(stdin Value) Value {
	var pieces []Value
	for r.rest != "" && !endsStage(r.next()) && !separatesWords(r.next()) && r.next() != '>' {
		if r.next() == '(' && len(pieces) > 0 {
			pieces = []Value{r.methodCall(Join(pieces, ""), stdin)}
		} else {
			pieces = append(pieces, r.piece(stdin))
		}
	}
	return Join(pieces, "")
}

// methodCall reads the arguments that follow "object.method", "[type]::method" or a command's name.
func (r *windowsReader) methodCall(callee, stdin Value) Value {
	name := callee.Text
	if at := strings.LastIndexAny(name, ".:"); at >= 0 {
		name = "." + name[at+1:]
	}
	args := append([]Value{Literal(name)}, r.piece(stdin).Fields()...)
	return r.handler.Run(Command{Args: args, Stdin: Opaque(callee)})
}

func (r *windowsReader) piece(stdin Value) Value {
	switch {
	case r.take("(") || r.take("$(") || r.take("@("):
		return r.Nested(0, func() Value { return r.list(')', stdin) }).asGuess()
	case r.take("{") || r.take("@{"):
		return Opaque(r.Nested(0, func() Value { return r.list('}', stdin) }))
	case r.take("'"):
		text := r.takeWhile(func(c byte) bool { return c != '\'' })
		r.take("'")
		r.take("+")
		return Literal(text)
	case r.take(`"`):
		return r.doubleQuoted(stdin)
	}
	return r.text(` ,;|&(){}>'"` + "\t\r\n")
}

func (r *windowsReader) doubleQuoted(stdin Value) Value {
	var pieces []Value
	for r.rest != "" && !r.take(`"`) {
		if strings.HasPrefix(r.rest, "$(") {
			pieces = append(pieces, r.piece(stdin))
		} else {
			pieces = append(pieces, r.text(`"`))
		}
	}
	r.take("+")
	return Join(pieces, "")
}

// text reads a variable, an escaped character, or plain text up to a stop. It takes at least one byte.
func (r *windowsReader) text(stops string) Value {
	first, nameEnd := r.next(), ascii.Skip(r.rest, 1, isNameByte)
	name := variableName(r.rest[1:nameEnd])
	switch {
	case first == '$' && name != "":
		r.rest = r.rest[nameEnd:]
		return r.variable(name)
	case first == '%' && name != "" && ascii.At(r.rest, nameEnd) == '%':
		r.rest = r.rest[nameEnd+1:]
		return r.variable(name)
	case (first == '`' || first == '^') && len(r.rest) > 1:
		r.rest = r.rest[1:]
	}
	end := ascii.Skip(r.rest, 1, func(c byte) bool { return !ascii.OneOf(c, stops) && !ascii.OneOf(c, "$%`^") })
	text := r.rest[:end]
	r.rest = r.rest[end:]
	return Literal(text)
}

func (r *windowsReader) variable(name string) Value {
	value := r.Get(name)
	if !r.Spend(len(value.Text)) {
		return Opaque(value)
	}
	return value
}

func isNameByte(c byte) bool { return ascii.IsAlnum(c) || c == '_' || c == ':' }

func variableName(text string) string {
	return strings.TrimPrefix(strings.ToUpper(text), "ENV:")
}
