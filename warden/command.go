package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// call is one command while it is judged.
type call struct {
	// name is the program as the tables list it, and args are the words after it.
	name  string
	args  []shell.Value
	stdin shell.Value
	// leftOpen counts the last words that an allow rule leaves to its wildcard.
	// A wrapped command that starts before them is one that the rule spells out.
	leftOpen int
	admitted bool
}

// passThrough is the output of a program that may print anything it was given.
func (c call) passThrough() shell.Value {
	output := shell.Opaque(c.args...)
	output.Absorb(c.stdin)
	return output
}

// Run judges one command of a script. It is for the shell package.
func (in *inspection) Run(command shell.Command) shell.Value {
	return in.run(call{}, command.Args, command.Stdin)
}

// The work of judging a command, in bytes of script.
const (
	commandCost  = 192
	argumentCost = 64
)

// run judges a command, which outer may be wrapping.
func (in *inspection) run(outer call, args []shell.Value, stdin shell.Value) shell.Value {
	if len(args) == 0 {
		return shell.Value{}
	}
	return in.shell.Nested(commandCost+argumentCost*len(args)+len(stdin.Text)/2, func() shell.Value {
		c := call{args: args[1:], stdin: stdin}
		if outer.admitted && len(args) > outer.leftOpen {
			c.admitted, c.leftOpen = true, outer.leftOpen
		}
		in.applyCommandPolicy(&c, args)
		defer in.admitting(c.admitted)()
		return in.judge(args[0], c)
	})
}

func (in *inspection) applyCommandPolicy(c *call, args []shell.Value) {
	if !in.policy.hasRules() {
		return
	}
	written := shell.Join(args, " ").Text
	if p, allowed := in.policy.allow.find(kindShell, written); allowed {
		prefix, _, _ := strings.Cut(p.subject, "*")
		spelledOut := args[:min(len(strings.Fields(prefix)), len(args))]
		if !shell.Join(spelledOut, "").Guessed {
			c.admitted, c.leftOpen = true, len(args)-len(spelledOut)
		}
	}
	// A deny rule also holds for the program under any path, and past options before its subcommand.
	name, operands := programName(args[0].Text), wordsOf(args[1:]).operands
	spellings := []string{written, name + strings.TrimPrefix(written, args[0].Text)}
	for i := 0; i < min(len(operands), maxTries) && (i == 0 || operands[i-1].mayBeValue); i++ {
		words := []string{name}
		for _, o := range operands[i:] {
			words = append(words, o.text)
		}
		spellings = append(spellings, strings.Join(words, " "))
	}
	if _, denied := in.policy.deny.find(kindShell, spellings...); denied {
		in.note(deniedByPolicy)
	}
}

// programName is the name under which the tables may know a program.
func programName(written string) string {
	name := strings.ToLower(written[strings.LastIndexAny(written, `/\`)+1:])
	for _, extension := range [...]string{".exe", ".cmd", ".bat", ".com"} {
		name = strings.TrimSuffix(name, extension)
	}
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at] // a package's version
	}
	return strings.TrimPrefix(name, "=") // zsh's spelling of a command's path
}

func (in *inspection) judge(executable shell.Value, c call) shell.Value {
	c.name = programName(executable.Text)
	in.judgeExecutable(executable, c)
	var p *program
	// An unset variable inside a name is one way to hide it.
	p, c.name = in.tables.lookUp(strings.ReplaceAll(c.name, shell.Unknown, ""))
	if p == nil {
		return in.unlisted(c)
	}
	if len(c.args) == 1 && (c.args[0].Text == "--help" || c.args[0].Text == "--version") {
		return shell.Opaque()
	}
	r := p.otherwise
	if !in.asksForHelp(c) {
		r = p.classify(c.args)
	}
	if r != nil {
		in.note(*r)
	}
	output, wraps := in.unwrap(p, c)
	switch role := in.roles[p.role]; {
	case role != nil:
		wrapped := output
		output = role(in, c)
		output.Absorb(wrapped)
	case !wraps:
		output = in.ordinary(c, r != nil && r.tier == Green)
	}
	in.writeOutput(c, output)
	if r != nil {
		output.Absorb(in.followRule(*r, c, wraps))
		if r.id == "shell.setup" && !wraps {
			output.Whole = shell.ShellSetup
		}
	}
	return output
}

// asksForHelp matches "gh pr create --help". After an option, --help could be its value.
func (in *inspection) asksForHelp(c call) bool {
	last := len(c.args) - 1
	if last < 0 || c.args[last].Text != "--help" && c.args[last].Text != "-h" || !in.tables.listed("helpful-programs", c.name) {
		return false
	}
	return c.args[last].Certain() && !slices.ContainsFunc(c.args[:last], func(arg shell.Value) bool { return shell.IsOption(arg.Text) || !arg.Certain() })
}

// judgeExecutable looks at how the program is named, and at its content if the action wrote it.
func (in *inspection) judgeExecutable(executable shell.Value, c call) {
	inFolder := strings.ContainsAny(executable.Text, `/\`)
	switch {
	case executable.From(shell.Downloaded):
		in.note(runsDownload)
	case executable.Guessed && (!inFolder || executable.From(shell.Decoded)),
		strings.Contains(c.name, shell.Unknown),
		strings.Contains(executable.Text, "\u00a0"), // PowerShell splits words there.
		c.name != "[" && strings.ContainsAny(c.name, "*?["):
		in.note(unknowable)
	}
	if content, written := in.written(executable); written && (inFolder || strings.Contains(executable.Text, ".")) {
		in.runWrittenFile(content, c)
	} else if inFolder && !in.tables.paths["system"].covers(in.locate(executable)) {
		in.judgeStoredScript(executable, false)
	}
	if inFolder && in.policy.strict && !in.tables.paths["system"].covers(in.locate(executable)) {
		in.noteUnknown() // ./ls need not be ls.
	}
}

// unlisted judges a program that no table names.
func (in *inspection) unlisted(c call) shell.Value {
	in.noteUnknown()
	if r := in.tables.programs[anyProgram].classify(c.args); r != nil && r != &unknowable {
		in.note(*r)
		in.followRule(*r, c, false)
	}
	output := in.ordinary(c, false)
	// It may be a wrapper of some sort.
	for i, arg := range c.args {
		p, _ := in.tables.lookUp(programName(arg.Text))
		afterDashes := i > 0 && c.args[i-1].Text == "--"
		if p != nil && (afterDashes || p.role == "shell" && i+2 < len(c.args)) {
			output.Absorb(in.run(c, c.args[i:], c.stdin))
			break
		}
	}
	return output
}

// ordinary looks for paths and addresses among arguments whose meaning is not known.
func (in *inspection) ordinary(c call, readsOnly bool) shell.Value {
	output := c.passThrough()
	mentioned := in.mentions(c.args)
	for _, arg := range mentioned {
		if isURL(arg.Text) {
			if !readsOnly {
				in.reach(arg)
				in.sendInAddress(arg)
			}
			continue
		}
		at := in.locate(arg)
		if !readsOnly && in.folders.inPicket(at) {
			in.note(changesPicket)
		}
		if !readsOnly && isDisk(at) {
			in.note(changesSystem)
		}
		if in.holdsCredentials(at) {
			in.note(readsSecret)
		}
		output.Absorb(in.content(arg))
	}
	in.mayHaveWritten(mentioned, output)
	return output
}

// mentions returns the arguments, and values of options, that may be paths or addresses to act on.
func (in *inspection) mentions(args []shell.Value) []shell.Value {
	mentioned := make([]shell.Value, 0, len(args))
	for i, arg := range args {
		option := ""
		if name, value, attached := strings.Cut(arg.Text, "="); attached && !isURL(arg.Text) {
			option, arg = name, arg.WithText(value)
		} else if i > 0 {
			option = args[i-1].Text
		}
		isProse := strings.ContainsAny(arg.Text, " \n") && !strings.HasPrefix(arg.Text, "/") && !isURL(arg.Text)
		if !isProse && arg.Text != "" && !shell.IsOption(arg.Text) && !in.tables.listed("inert-options", option) {
			mentioned = append(mentioned, arg.WithText(strings.TrimPrefix(arg.Text, "@")))
		}
	}
	return mentioned
}

// followRule applies what the start of a rule's id says about the command, and returns its output's origin.
func (in *inspection) followRule(r rule, c call, wraps bool) shell.Value {
	switch group, _, _ := strings.Cut(r.id, "."); group {
	case "send":
		sent := []shell.Value{c.stdin, shell.Join(c.args, " ")}
		if !wraps {
			for _, arg := range in.mentions(c.args) {
				sent = append(sent, in.content(arg))
			}
		}
		in.send(sent...)
		in.reachHostsAmong(c.args)
		in.reachBareHosts(c.args)
		return shell.Value{Origin: shell.Downloaded}
	case "net":
		return shell.Value{Origin: shell.Downloaded}
	case "secret":
		return shell.Value{Origin: shell.SecretVariable, Variable: c.name}
	case "disk":
		if slices.ContainsFunc(in.mentions(c.args), func(arg shell.Value) bool { return isDisk(in.locate(arg)) }) {
			in.note(overwritesDisk)
		}
	}
	return shell.Value{}
}
