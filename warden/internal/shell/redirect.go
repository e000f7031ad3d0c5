package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func isInput(op syntax.RedirOperator) bool {
	return strings.HasPrefix(op.String(), "<")
}

func (s *Shell) redirectInput(redirect *syntax.Redirect) {
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		s.stdin = s.hereDocument(redirect)
	case syntax.WordHdoc:
		s.stdin = s.word(redirect.Word)
	case syntax.RdrIn:
		s.stdin = s.handler.Read(s.word(redirect.Word))
	case syntax.RdrInOut:
		path := s.word(redirect.Word)
		s.stdin = s.handler.Read(path)
		s.handler.Write(path, Opaque(), true)
	case syntax.DplIn:
		s.stdin = Opaque(s.stdin, s.descriptors, s.word(redirect.Word))
	}
	if redirect.N != nil {
		s.descriptors.Absorb(s.stdin)
	}
}

// redirectOutput reports whether the redirection takes standard output away.
func (s *Shell) redirectOutput(redirect *syntax.Redirect, printed Value) bool {
	if isInput(redirect.Op) {
		return false
	}
	target := s.word(redirect.Word)
	if redirect.Op == syntax.DplOut && strings.Trim(target.Text, "0123456789-") == "" {
		return false
	}
	isStdout := redirect.N == nil || redirect.N.Value == "1"
	if !isStdout {
		printed = Opaque(printed)
	}
	s.handler.Write(target, printed, strings.Contains(redirect.Op.String(), ">>"))
	return isStdout && !strings.HasPrefix(target.Text, "/dev/stdout")
}

func (s *Shell) hereDocument(redirect *syntax.Redirect) Value {
	if redirect.Hdoc == nil {
		return Value{}
	}
	delimiter := redirect.Word.Lit()
	if quoted := delimiter == "" || strings.Contains(delimiter, `\`); quoted {
		return Literal(redirect.Hdoc.Lit())
	}
	return s.quoted(redirect.Hdoc.Parts, "$`\\")
}
