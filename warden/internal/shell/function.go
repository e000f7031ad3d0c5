package shell

import "mvdan.cc/sh/v3/syntax"

type function struct {
	body    *syntax.Stmt
	running bool
}

// define follows the body at once, since a later script may call the function.
func (s *Shell) define(declaration *syntax.FuncDecl) {
	f := &function{body: declaration.Body}
	if declaration.Name != nil {
		if s.functions == nil {
			s.functions = map[string]*function{}
		}
		s.functions[declaration.Name.Value] = f
		if multiplies(declaration.Name.Value, f.body) {
			s.handler.Notice(ForkBomb)
		}
	}
	dir := s.Dir
	s.followBody(f, nil, Value{})
	s.Dir = dir
}

// invoke follows a call. The handler sees it too: the definition may sit in a
// branch that is not taken, and then the program of that name runs.
func (s *Shell) invoke(f *function, call Command) Value {
	output := s.handler.Run(call)
	output.Absorb(s.followBody(f, call.Args[1:], call.Stdin))
	return output
}

func (s *Shell) followBody(f *function, arguments []Value, stdin Value) Value {
	if f.running {
		return Opaque(stdin)
	}
	outer := s.arguments
	s.arguments, f.running = arguments, true
	defer func() { s.arguments, f.running = outer, false }()
	return s.Nested(0, func() Value { return s.statement(f.body, stdin) })
}

// multiplies reports whether a function starts copies of itself side by side.
func multiplies(name string, body *syntax.Stmt) bool {
	calls, concurrent := 0, false
	syntax.Walk(body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			return false
		case *syntax.Stmt:
			concurrent = concurrent || node.Background
		case *syntax.BinaryCmd:
			concurrent = concurrent || node.Op == syntax.Pipe
		case *syntax.CallExpr:
			if len(node.Args) == 1 && node.Args[0].Lit() == name {
				calls++
			}
		}
		return true
	})
	return calls > 1 && concurrent
}
