package warden

import (
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// queryDatabase judges a database's command-line client by the statements that it is given.
func (in *inspection) queryDatabase(c call) shell.Value {
	parsed := shell.Parse(c.args, "-c -e -q -Q -f -i --command --execute --eval --query --file -cmd")
	statements := parsed.Values("-c -e -q -Q --command --execute --eval --query -cmd")
	for i, operand := range parsed.Operands {
		if strings.ContainsAny(operand.Text, " ;(") || i > 0 && oneOf("sqlite*|duckdb", c.name) {
			statements = append(statements, operand)
		}
	}
	for _, file := range parsed.Values("-f --file -i") {
		if strings.Contains(file.Text, ".") {
			statements = append(statements, in.content(file))
		}
	}
	for _, statement := range append(statements, c.stdin) {
		in.query(statement)
	}
	return in.ordinary(c, false)
}

// query judges statements in SQL, or in the language of a document store.
func (in *inspection) query(text shell.Value) {
	if text.From(shell.Downloaded) || strings.HasPrefix(strings.TrimSpace(text.Text), shell.Unknown) {
		in.note(unknowable)
	}
	for line := range strings.Lines(text.Text) {
		if word, command, _ := strings.Cut(strings.TrimSpace(line), " "); oneOf(`\!|.shell|.system|system`, word) {
			in.runScript(text.WithText(command), shell.Value{})
		}
	}
	// Databases disagree on whether a backslash escapes a quote, so read it both ways.
	for _, escapes := range [...]bool{false, true} {
		previous := ""
		eachQueryWord(text.Text, escapes, func(word string, called bool) {
			if in.destroysData(previous, word, called) {
				in.note(changesData)
			}
			previous = word
		})
	}
}

func (in *inspection) destroysData(previous, word string, called bool) bool {
	if called && in.tables.listed("destructive-calls", word) {
		return true
	}
	isClause := oneOf("on|for|do|key|before|after|of|or", previous) // ON DELETE, FOR UPDATE
	return in.tables.listed("destructive-statements", word) && !isClause && !called ||
		previous == "" && in.tables.listed("opaque-statements", word)
}

// eachQueryWord passes the words outside strings and comments, in lower case,
// and whether a bracket follows. It passes "" at the end of each statement.
func eachQueryWord(text string, escapes bool, visit func(word string, called bool)) {
	isWordByte := func(c byte) bool { return ascii.IsAlnum(c) || c == '_' }
	for i := 0; i < len(text); {
		switch c, rest := text[i], text[i:]; {
		case ascii.IsLetter(c):
			end := ascii.Skip(text, i, isWordByte)
			visit(strings.ToLower(text[i:end]), ascii.At(text, end) == '(')
			i = end
		case c == '\'' || c == '"' || c == '`':
			i = stringEnd(text, i, escapes)
		case strings.HasPrefix(rest, "-- "):
			i = ascii.Skip(text, i, func(c byte) bool { return c != '\n' })
		case strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "/*!"): // MySQL runs /*! ... */
			_, after, _ := strings.Cut(rest[2:], "*/")
			i = len(text) - len(after)
		case c == ';':
			visit("", false)
			i++
		default:
			i++
		}
	}
}

// stringEnd returns the index after the string whose quote is at start. A quote
// that is never closed counts as no string, so that it hides nothing.
func stringEnd(text string, start int, escapes bool) int {
	if escapes && ascii.At(text, start-1) == '\\' {
		return start + 1
	}
	for i := start + 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && escapes:
			i++
		case text[i] == text[start]:
			return i + 1
		}
	}
	return start + 1
}
