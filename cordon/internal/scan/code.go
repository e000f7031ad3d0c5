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
	visited bool
	start   int // of the block that the next two describe
	program bool
	comment bool // a block comment is open where the block starts
}

// holds reports whether the byte at i is in source code.
func (c *codeCache) holds(i int) bool {
	line, _ := c.lineAt(i)
	if isStatement(line) || c.inCommentBlock(i) {
		return true
	}
	// Comments, fields and arguments look like anything, but lie between statements.
	return line != "" && ascii.OneOf(line[0], " \t#*") && c.inProgram(i)
}

// inComment reports whether i, which is in source code, is in a comment.
func (c *codeCache) inComment(i int) bool {
	line, offset := c.lineAt(i)
	lead := strings.TrimSpace(line[:offset])
	return strings.HasPrefix(lead, "//") || strings.HasPrefix(lead, "#") || strings.Contains(lead, " // ") || c.inCommentBlock(i)
}

// inCommentBlock reports whether i is between /* and */, or in a run of lines
// that start with #. One such line alone may be a heading.
func (c *codeCache) inCommentBlock(i int) bool {
	line, offset := c.lineAt(i)
	if strings.HasPrefix(line, "# ") {
		start := i - offset
		previous, _ := c.lineAt(max(0, start-1))
		return start > 0 && isHashComment(previous) || isHashComment(strings.TrimPrefix(c.source[start+len(line):], "\n"))
	}
	c.visit(i)
	return endsInComment(c.source[max(0, i/codeBlock*codeBlock-2):i], c.comment)
}

// endsInComment follows /* and */ through text. A path such as src/* opens nothing.
func endsInComment(text string, startsInComment bool) bool {
	closing := strings.LastIndex(text, "*/")
	for i := closing + 1; ; i += len("/*") {
		next := strings.Index(text[i:], "/*")
		if next < 0 {
			return startsInComment && closing < 0
		}
		if i += next; ascii.At(text, i-1) <= ' ' {
			return true
		}
	}
}

func isHashComment(line string) bool { return ascii.At(line, 0) == '#' && ascii.At(line, 1) <= ' ' }

// lineAt returns the part of a line that is near i, and where i is in it.
func (c *codeCache) lineAt(i int) (line string, offset int) {
	start, end := max(0, i-codeBlock/2), min(len(c.source), i+codeBlock/2)
	start += strings.LastIndexByte(c.source[start:i], '\n') + 1
	rest, _, _ := strings.Cut(c.source[i:end], "\n")
	return c.source[start : i+len(rest)], i - start
}

func (c *codeCache) inProgram(i int) bool {
	c.visit(i)
	return c.program
}

// visit judges the block that holds i, unless it was the last one judged.
func (c *codeCache) visit(i int) {
	const longestComment = 16 * codeBlock
	start := i / codeBlock * codeBlock
	if c.visited && start == c.start {
		return
	}
	statements := 0
	for line := range strings.Lines(c.source[max(0, start-2*codeBlock):min(len(c.source), start+3*codeBlock)]) {
		if isStatement(line) {
			statements++
		}
	}
	c.visited, c.start, c.program = true, start, statements >= 2
	c.comment = endsInComment(c.source[max(0, start-longestComment):start], false)
}

// isStatement reports whether a line has the syntax of a programming language.
func isStatement(line string) bool {
	isIndented := strings.HasPrefix(line, "\t")
	line = strings.TrimSpace(line)
	if len(line) < 2 {
		return false
	}
	return startsWithKeyword(line) || startsWithCall(line) || hasEarlyOperator(line) || hasComment(line) || endsLikeCode(line, isIndented)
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
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") || strings.Contains(line, " // ") || strings.Contains(line, " /* ")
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
