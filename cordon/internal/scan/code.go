package scan

import (
	"strings"

	"picket/internal/ascii"
)

// codeBlock is the size of the pieces by which a text is judged to be a program.
const codeBlock = 256

// codeCache tells source code from prose and data. Code is full of capitalised
// words and numbers that identify nobody, so finders ask more of it.
type codeCache struct {
	source  string
	block   int // one more than the block that inside describes
	program bool
}

// holds reports whether the byte at i is in source code.
func (c *codeCache) holds(i int) bool {
	start, end := max(0, i-codeBlock/2), min(len(c.source), i+codeBlock/2)
	start += strings.LastIndexByte(c.source[start:i], '\n') + 1
	rest, _, _ := strings.Cut(c.source[i:end], "\n")
	line := c.source[start : i+len(rest)]
	if isStatement(line) {
		return true
	}
	// Comments, fields and arguments look like anything, but lie between statements.
	return line != "" && ascii.OneOf(line[0], " \t#*") && c.inProgram(i)
}

func (c *codeCache) inProgram(i int) bool {
	if block := i/codeBlock + 1; block != c.block {
		around := c.source[max(0, block-3)*codeBlock : min(len(c.source), (block+2)*codeBlock)]
		statements := 0
		for line := range strings.Lines(around) {
			if isStatement(line) {
				statements++
			}
		}
		c.block, c.program = block, statements >= 2
	}
	return c.program
}

// isStatement reports whether a line has the syntax of a programming language.
func isStatement(line string) bool {
	line = strings.TrimSpace(line)
	if len(line) < 2 {
		return false
	}
	first, rest, _ := strings.Cut(line, " ")
	switch first {
	case "func", "def", "fn", "var", "const", "#include", "#define", "#!/bin/sh", "elif", "typedef":
		return true
	case "import", "package", "return", "class", "type", "case", "from", "let", "use", "raise":
		if strings.Count(rest, " ") <= 2 || strings.ContainsAny(rest, "{(=") || strings.Contains(rest, " import ") {
			return true
		}
	}
	for _, mark := range [...]string{" := ", " = ", " == ", " != ", " += ", " => ", " && ", " // ", "\t// ", "/* "} {
		if strings.Contains(line, mark) {
			return true
		}
	}
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") || endsLikeCode(line) || startsWithCall(line)
}

func endsLikeCode(line string) bool {
	switch line[len(line)-1] {
	case ';':
		return strings.ContainsAny(line, "(=") || strings.Count(line, " ") <= 3 && strings.Count(line, ";") == 1
	case '{':
		return !strings.HasSuffix(line, `": {`) && !strings.HasSuffix(line, "[{")
	case ',':
		// A row of a table of literals. JSON has a quoted key where this has none.
		return line[0] == '{' && !strings.Contains(line, `":`)
	}
	return false
}

func startsWithCall(line string) bool {
	name := ascii.Skip(line, 0, func(c byte) bool { return ascii.IsAlnum(c) || c == '.' || c == '_' })
	return name > 0 && ascii.At(line, name) == '('
}
