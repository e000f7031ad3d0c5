package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"picket/internal/ascii"
)

func (s *Shell) statements(list []*syntax.Stmt, stdin Value) Value {
	outputs := make([]Value, len(list))
	for i, statement := range list {
		outputs[i] = s.statement(statement, stdin)
	}
	return Join(outputs, "")
}

func (s *Shell) subshell(list []*syntax.Stmt, stdin Value) Value {
	dir := s.Dir
	defer func() { s.Dir = dir }()
	return s.Nested(0, func() Value { return s.statements(list, stdin) })
}

func (s *Shell) statement(statement *syntax.Stmt, stdin Value) Value {
	if !s.Spend(0) {
		return Opaque()
	}
	outerStdin, outerReaders := s.stdin, s.readers
	s.stdin, s.readers = stdin, nil
	for _, redirect := range statement.Redirs {
		s.redirectInput(redirect)
	}
	printed := s.command(statement.Cmd, s.stdin)
	output := printed
	if statement.Cmd == nil {
		output = s.stdin // $(<file)
	}
	for _, redirect := range statement.Redirs {
		if s.redirectOutput(redirect, printed) {
			output = Value{}
		}
	}
	for _, reader := range s.readers {
		s.subshell(reader.Stmts, printed)
	}
	s.stdin, s.readers = outerStdin, outerReaders
	s.Spend(len(output.Text) / 8) // Each enclosing list copies it.
	return output
}

// command follows every branch, since any of them may be taken.
func (s *Shell) command(command syntax.Command, stdin Value) Value {
	switch c := command.(type) {
	case nil:
		return Value{}
	case *syntax.CallExpr:
		return s.call(c, stdin)
	case *syntax.BinaryCmd:
		left := s.statement(c.X, stdin)
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return s.statement(c.Y, left)
		}
		return Join([]Value{left, s.statement(c.Y, stdin)}, "")
	case *syntax.Block:
		return s.Nested(0, func() Value { return s.statements(c.Stmts, stdin) })
	case *syntax.Subshell:
		return s.subshell(c.Stmts, stdin)
	case *syntax.ForClause:
		if loop, overWords := c.Loop.(*syntax.WordIter); overWords {
			return s.Nested(0, func() Value { return s.forLoop(loop, c.Do, stdin) })
		}
	case *syntax.DeclClause:
		return s.declare(c)
	case *syntax.FuncDecl:
		s.define(c)
		return Value{}
	}
	return s.Nested(0, func() Value { return s.within(command, stdin) })
}

// within follows the statements and substitutions anywhere inside a node.
func (s *Shell) within(root syntax.Node, stdin Value) Value {
	found := Opaque()
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			found.Absorb(s.statement(node, stdin))
			return false
		case *syntax.Word:
			s.word(node)
			return false
		}
		return true
	})
	return found
}

// countedRounds is how many of a loop's first items are followed whatever they are.
const countedRounds = 3

// isCounter reports whether a loop's item is a small number or a letter, which a round with unknown text stands for.
func isCounter(item Value) bool {
	return len(item.Text) == 1 && ascii.IsLetter(item.Text[0]) || len(item.Text) < 8 && ascii.All(item.Text, ascii.IsDigit)
}

func (s *Shell) forLoop(loop *syntax.WordIter, body []*syntax.Stmt, stdin Value) Value {
	all := s.fields(loop.Items)
	first := all[:min(len(all), countedRounds)]
	items := slices.Concat(first, slices.DeleteFunc(slices.Clone(all[len(first):]), isCounter))
	if len(items) == 0 || len(items) < len(all) {
		items = append(items, Opaque(all...))
	}
	output := Opaque()
	for _, item := range items {
		s.Set(loop.Name.Value, item)
		output.Absorb(s.statements(body, stdin))
	}
	return output
}

func (s *Shell) call(call *syntax.CallExpr, stdin Value) Value {
	args := s.fields(call.Args)
	for _, assign := range call.Assigns {
		s.assign(assign)
	}
	if len(args) == 0 {
		return Value{}
	}
	command := Command{Args: args, Stdin: stdin}
	if f, defined := s.functions[args[0].Text]; defined {
		return s.invoke(f, command)
	}
	return s.handler.Run(command)
}

func (s *Shell) declare(clause *syntax.DeclClause) Value {
	lists := true
	for _, assign := range clause.Args {
		s.assign(assign)
		lists = lists && assign.Name == nil
	}
	if lists {
		return s.handler.Run(Command{Args: []Value{Literal("printenv")}})
	}
	return Value{}
}

func (s *Shell) assign(assign *syntax.Assign) {
	value := s.word(assign.Value)
	s.index(assign.Index)
	if assign.Array != nil {
		var elements []Value
		for _, element := range assign.Array.Elems {
			s.index(element.Index)
			elements = append(elements, s.word(element.Value))
		}
		value = Join(elements, " ")
	}
	if assign.Name == nil || assign.Naked {
		return
	}
	if assign.Append {
		value = Join([]Value{s.Get(assign.Name.Value), value}, "")
	}
	s.Set(assign.Name.Value, value)
}

func (s *Shell) index(expression syntax.ArithmExpr) {
	if expression != nil {
		s.within(expression, s.stdin)
	}
}
