// Package shell works out what a script would do, without running it. It hands
// every command and redirection to a Handler, with what can be known of their
// arguments and input, and where those came from.
package shell

import (
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Limits on one Shell. Past them it reports TooLarge.
const (
	// MaxScriptLength is in bytes.
	MaxScriptLength = 1 << 20
	maxWork         = 8 * MaxScriptLength
	maxDepth        = 32
	// stepCost is the work of any step beyond its text, in bytes' worth.
	stepCost = 32
)

// Command is one program to run.
type Command struct {
	// Args starts with the program, and is never empty.
	Args  []Value
	Stdin Value
}

// Handler judges what a script does.
type Handler interface {
	// Run returns what the command would print.
	Run(Command) Value
	// Read returns the content of a file that is redirected in.
	Read(path Value) Value
	// Write takes content that is redirected to a file.
	Write(path, content Value, appends bool)
	// Getenv returns a variable that the script has not set.
	Getenv(name string) Value
	// Setenv takes an assignment.
	Setenv(name string, value Value)
	// Notice takes what is no command.
	Notice(Oddity)
}

// Oddity is something about a script that no one command shows.
type Oddity int

// The oddities.
const (
	TooLarge Oddity = iota
	Unparsable
	ForkBomb
)

// Shell follows one script, and the scripts that it starts.
type Shell struct {
	// Dir is the working folder, which the Handler keeps.
	Dir string
	// Reassigned is set once a variable has held both a TemporaryPath and something else.
	// Since any branch may be taken, it could then be either.
	Reassigned bool

	handler   Handler
	variables map[string]Value
	functions map[string]*function
	// arguments are $1 and onwards.
	arguments []Value
	// stdin is the input of the command whose words are being expanded.
	stdin Value
	// descriptors has the origins of all that was opened under a number, as by 3<file.
	descriptors Value
	// readers are the >(...) substitutions that wait for the current statement's output.
	readers []*syntax.ProcSubst

	work, depth int
}

// New returns a shell that starts in dir.
func New(handler Handler, dir string) *Shell {
	return &Shell{Dir: dir, handler: handler}
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// Run follows a Bash script, and returns what it would print. One that does not
// parse is also read as RunWindows would, since Bash runs the lines before a fault.
func (s *Shell) Run(script string, stdin Value, arguments ...Value) Value {
	if len(script) > MaxScriptLength {
		s.handler.Notice(TooLarge)
		return Opaque()
	}
	outer := s.arguments
	s.arguments = arguments
	defer func() { s.arguments = outer }()
	return s.Nested(len(script), func() Value {
		parser := parsers.Get().(*syntax.Parser)
		file, err := parser.Parse(strings.NewReader(script), "")
		parsers.Put(parser)
		if err != nil {
			s.handler.Notice(Unparsable)
			return s.RunWindows(script, stdin)
		}
		if strings.Count(script, "\r") > strings.Count(script, "\r\n") {
			// A terminal and PowerShell end a command at a lone carriage return.
			s.Run(strings.ReplaceAll(script, "\r", "\n"), stdin, arguments...)
		}
		if looksLikePowerShell(file) {
			s.RunWindows(script, stdin)
		}
		return s.statements(file.Stmts, stdin)
	})
}

// Nested calls follow, unless the script has used up its depth or its work.
// Cost is the length of the text that follow will look at.
func (s *Shell) Nested(cost int, follow func() Value) Value {
	if !s.Spend(cost) || s.depth >= maxDepth {
		s.handler.Notice(TooLarge)
		return Opaque()
	}
	s.depth++
	defer func() { s.depth-- }()
	return follow()
}

// Spend counts work, in bytes of script, and reports whether the script is still within its limit.
func (s *Shell) Spend(cost int) bool {
	if s.work += cost + stepCost; s.work > maxWork {
		s.handler.Notice(TooLarge)
		return false
	}
	return true
}

// Work returns how much has been spent.
func (s *Shell) Work() int { return s.work }

// Set assigns a variable.
func (s *Shell) Set(name string, value Value) {
	if s.variables == nil {
		s.variables = map[string]Value{}
	}
	if old, set := s.variables[name]; set && (old.Whole == TemporaryPath) != (value.Whole == TemporaryPath) {
		s.Reassigned = true
	}
	if value.Whole == ShellSetup {
		value.Whole = 0
	}
	s.variables[name] = value.asGuess()
	s.handler.Setenv(name, value)
}

// Get returns a variable or a positional parameter.
func (s *Shell) Get(name string) Value {
	if value, set := s.variables[name]; set {
		return value
	}
	if name == "IFS" {
		return Literal(" ")
	}
	if (name == "@" || name == "*") && len(s.arguments) > 0 {
		return Join(s.arguments, " ").asGuess()
	}
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= len(s.arguments) {
		return s.arguments[n-1].asGuess()
	}
	return s.handler.Getenv(name)
}
