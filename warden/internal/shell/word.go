package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"picket/internal/ascii"
)

// fields expands words into a command's arguments.
func (s *Shell) fields(words []*syntax.Word) []Value {
	args := make([]Value, 0, len(words))
	for _, word := range words {
		if !s.Spend(0) {
			break
		}
		if !slices.ContainsFunc(word.Parts, hasBrace) {
			args = s.appendFields(args, word)
			continue
		}
		for _, alternative := range s.braces(word) {
			args = s.appendFields(args, alternative)
		}
	}
	return args
}

func hasBrace(part syntax.WordPart) bool {
	literal, ok := part.(*syntax.Lit)
	return ok && strings.Contains(literal.Value, "{")
}

// maxAlternatives is how much of a brace expansion is spelled out.
const maxAlternatives = 64

func (s *Shell) braces(word *syntax.Word) []*syntax.Word {
	split := *word // SplitBraces changes its word, and a loop reads it again.
	syntax.SplitBraces(&split)
	var alternatives []*syntax.Word
	for alternative, err := range expand.BracesSeq(nil, &split) {
		if err != nil || len(alternatives) == maxAlternatives || !s.Spend(stepCost*len(split.Parts)) {
			// The word as written still holds every substitution.
			return append(alternatives, &syntax.Word{Parts: append([]syntax.WordPart{&syntax.Lit{Value: Unknown}}, word.Parts...)})
		}
		alternatives = append(alternatives, alternative)
	}
	return alternatives
}

// appendFields expands one word, and splits what unquoted expansions yield at white space.
func (s *Shell) appendFields(args []Value, word *syntax.Word) []Value {
	var pieces []Value
	flush := func() {
		if len(pieces) > 0 {
			args, pieces = append(args, Join(pieces, "")), pieces[:0]
		}
	}
	for _, part := range word.Parts {
		value := s.part(part)
		if !splits(part) {
			pieces = append(pieces, value)
			continue
		}
		for i, text := range strings.Split(strings.Map(blankToSpace, value.Text), " ") {
			if i > 0 {
				flush()
			}
			if text != "" && s.Spend(0) {
				pieces = append(pieces, value.WithText(text))
			}
		}
	}
	flush()
	return args
}

func blankToSpace(r rune) rune {
	if r == '\t' || r == '\n' {
		return ' '
	}
	return r
}

func splits(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.ParamExp, *syntax.CmdSubst:
		return true
	case *syntax.DblQuoted: // "$@" and "${list[@]}"
		if len(part.Parts) != 1 {
			return false
		}
		parameter, ok := part.Parts[0].(*syntax.ParamExp)
		return ok && parameter.Param != nil && (parameter.Param.Value == "@" || isWholeArray(parameter))
	}
	return false
}

// word expands a word that is not split, such as the value of an assignment.
func (s *Shell) word(word *syntax.Word) Value {
	if word == nil {
		return Value{}
	}
	pieces := make([]Value, len(word.Parts))
	for i, part := range word.Parts {
		pieces[i] = s.part(part)
	}
	return Join(pieces, "")
}

func (s *Shell) part(part syntax.WordPart) Value {
	value := s.expandPart(part)
	if !s.Spend(len(value.Text)) {
		return Opaque(value)
	}
	return value
}

func (s *Shell) expandPart(part syntax.WordPart) Value {
	switch part := part.(type) {
	case *syntax.Lit:
		if isWindowsPath(part.Value) {
			return Literal(part.Value)
		}
		if part.Value == `\` {
			return Value{} // A script that was cut after a line continuation.
		}
		return Literal(unescape(part.Value, ""))
	case *syntax.SglQuoted:
		if part.Dollar {
			return Literal(Escapes(part.Value))
		}
		return Literal(part.Value)
	case *syntax.DblQuoted:
		return s.quoted(part.Parts, "$`\\\"")
	case *syntax.ParamExp:
		return s.parameter(part)
	case *syntax.CmdSubst:
		output := s.subshell(part.Stmts, s.stdin)
		return output.WithText(strings.TrimRight(output.Text, "\n")).asGuess()
	case *syntax.ProcSubst:
		return s.processFile(part)
	case *syntax.ExtGlob:
		if strings.ContainsAny(part.Pattern.Value, "$`") {
			s.handler.Notice(Unparsable) // The parser leaves substitutions in a pattern unread.
		}
		return Literal("*")
	}
	return s.within(part, s.stdin)
}

// quoted expands text in which a backslash escapes only the special characters.
func (s *Shell) quoted(parts []syntax.WordPart, special string) Value {
	pieces := make([]Value, len(parts))
	for i, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok {
			pieces[i] = Literal(unescape(literal.Value, special))
		} else {
			pieces[i] = s.part(part)
		}
	}
	return Join(pieces, "")
}

// ProcessFiles starts the names that stand for process substitutions.
const ProcessFiles = "/dev/fd/process-"

func (s *Shell) processFile(substitution *syntax.ProcSubst) Value {
	path := Literal(ProcessFiles + strconv.Itoa(s.work))
	if substitution.Op == syntax.CmdOut {
		s.readers = append(s.readers, substitution)
	} else {
		s.handler.Write(path, s.subshell(substitution.Stmts, s.stdin), false)
	}
	return path
}

func (s *Shell) parameter(p *syntax.ParamExp) Value {
	if p.Param == nil {
		return s.within(p, s.stdin)
	}
	value := s.Get(p.Param.Value)
	if p.Param.Value == "IFS" {
		s.within(p, s.stdin)
		return value
	}
	if p.Slice != nil || p.Repl != nil || p.Excl || p.Index != nil && !isWholeArray(p) {
		return Opaque(value, s.within(p, s.stdin))
	}
	if p.Length {
		return Opaque()
	}
	if p.Exp == nil {
		return value
	}
	return withOperator(value, p.Exp.Op, s.word(p.Exp.Word))
}

func withOperator(value Value, operator syntax.ParExpOperator, operand Value) Value {
	switch operator {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if value.Complete() && value.Text != "" || operand.Text == "" {
			return value
		}
		operand.Absorb(value)
		operand.Whole = 0
		return operand.asGuess()
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return value
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if operand.Text == "/" {
			return value
		}
	}
	return Opaque(value, operand)
}

func isWholeArray(p *syntax.ParamExp) bool {
	index, ok := p.Index.(*syntax.Word)
	return ok && (index.Lit() == "@" || index.Lit() == "*")
}

// unescape drops the backslash before each special character, or before any if none is named.
func unescape(text, special string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (special == "" || ascii.OneOf(text[i+1], special)) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// Escapes decodes the backslash escapes of $'...' and echo -e.
func Escapes(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	decoded, _, err := expand.Format(&expand.Config{}, text, nil)
	if err != nil {
		return Unknown
	}
	return decoded
}

// isWindowsPath reports whether backslashes in a word are meant as separators.
func isWindowsPath(text string) bool {
	drive := ascii.IsLetter(ascii.At(text, 0)) && strings.HasPrefix(text[1:], `:\`)
	return drive || strings.HasPrefix(text, "%") && strings.Contains(text, `%\`)
}
