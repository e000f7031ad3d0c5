package scan

import (
	"strings"

	"picket/internal/ascii"
)

// isStatement reports whether a line has the syntax of a programming language.
func isStatement(line string) bool {
	isIndented := strings.HasPrefix(line, "\t")
	line = strings.TrimSpace(line)
	if len(line) < 2 {
		return false
	}
	return startsWithKeyword(line) || startsWithCall(line) || hasEarlyOperator(line) || hasComment(line) ||
		endsLikeCode(line, isIndented) || isIndented && isTypedField(line)
}

func startsWithKeyword(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	switch first {
	case "func", "def", "fn", "var", "const", "#include", "#define", "elif", "typedef":
		return true
	case "type":
		return strings.Count(rest, " ") <= 2
	case "import", "package", "return", "class", "case", "from", "let", "use", "raise":
		return strings.Count(rest, " ") == 0 || strings.ContainsAny(rest, "{(=") || strings.Contains(rest, " import ")
	}
	return false
}

// hasEarlyOperator looks at the first words only, since a sentence may hold an equation.
func hasEarlyOperator(line string) bool {
	count := 0
	for field := range strings.FieldsSeq(line) {
		switch field {
		case "=", ":=", "==", "!=", "+=", "=>", "&&", "||":
			return true
		}
		if count++; count == 4 {
			break
		}
	}
	return false
}

func hasComment(line string) bool {
	if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") {
		return true
	}
	if code, _, found := strings.Cut(line, "# "); found && endsWithLiteral(strings.TrimSpace(code)) {
		return true
	}
	mark := max(strings.Index(line, "// "), strings.Index(line, "/* "))
	return ascii.At(line, mark-1) == ' '
}

// endsWithLiteral tells a row of a program's table from a setting or a command.
func endsWithLiteral(code string) bool {
	return strings.HasSuffix(code, ",") || strings.HasPrefix(code, "'") && strings.HasSuffix(code, "'")
}

// isTypedField matches a field of a Go struct.
func isTypedField(line string) bool {
	_, kind, _ := strings.Cut(line, " ")
	kind, _, _ = strings.Cut(strings.TrimLeft(kind, " *[]0123456789"), " `")
	switch strings.TrimRight(kind, "0123456789 ") {
	case "int", "uint", "uintptr", "float", "byte", "bool", "string":
		return true
	}
	return false
}

func endsLikeCode(line string, isIndented bool) bool {
	switch line[len(line)-1] {
	case ';':
		return strings.ContainsAny(line, "(=") || strings.Count(line, " ") <= 3 && strings.Count(line, ";") == 1
	case '{':
		return !strings.HasSuffix(line, `": {`) && !strings.HasSuffix(line, "[{")
	case ',':
		// A row of a table of literals. In JSON it would have a quoted key, and no padding after it.
		return (line[0] == '{' || isIndented) && (!strings.Contains(line, `":`) || strings.Contains(line, `":  `))
	}
	return false
}

func startsWithCall(line string) bool {
	name := ascii.Skip(line, 0, func(c byte) bool { return ascii.IsAlnum(c) || c == '.' || c == '_' })
	return name > 0 && ascii.At(line, name) == '('
}
