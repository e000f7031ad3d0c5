package scan

import (
	"strings"

	"picket/internal/ascii"
)

// codeBlock is the size of the pieces by which a text is judged to be a program.
const codeBlock = 256

// codeMap tells source code from prose and data. Code is full of capitalised
// words and numbers that identify nobody, so finders ask more of it.
type codeMap struct {
	source               string
	comments, docstrings []Span // nil until they are asked for
	// The block that was last asked about, and whether it is in a program.
	blockEnd       int
	blockIsProgram bool
}

// contains reports whether the byte at i is in source code.
func (c *codeMap) contains(i int) bool {
	line, _ := c.lineAt(i)
	if isStatement(line) || c.inCommentBlock(i) {
		return true
	}
	// Comments, fields and arguments look like anything, but lie between statements.
	return line != "" && ascii.OneOf(line[0], " \t#*") && c.inProgram(i)
}

// inComment reports whether i, which is in source code, is in a comment.
func (c *codeMap) inComment(i int) bool {
	line, offset := c.lineAt(i)
	lead := strings.TrimSpace(line[:offset])
	followsCode := strings.Contains(lead, " // ") || strings.Contains(line[:offset], "  # ")
	return strings.HasPrefix(lead, "//") || strings.HasPrefix(lead, "#") || followsCode || c.inCommentBlock(i)
}

// inCommentBlock reports whether i is between /* and */, or in a run of lines
// that start with #. One such line alone may be a heading.
func (c *codeMap) inCommentBlock(i int) bool {
	line, offset := c.lineAt(i)
	if strings.HasPrefix(line, "# ") {
		start := i - offset
		previous, _ := c.lineAt(max(0, start-1))
		return start > 0 && isHashComment(previous) || isHashComment(strings.TrimPrefix(c.source[start+len(line):], "\n"))
	}
	if c.comments == nil {
		c.comments = findBlockComments(c.source)
	}
	return covers(c.comments, i)
}

func isHashComment(line string) bool { return ascii.At(line, 0) == '#' && ascii.At(line, 1) <= ' ' }

// lineAt returns the part of a line that is near i, and where i is in it.
func (c *codeMap) lineAt(i int) (line string, offset int) {
	start, end := max(0, i-codeBlock/2), min(len(c.source), i+codeBlock/2)
	start += strings.LastIndexByte(c.source[start:i], '\n') + 1
	rest, _, _ := strings.Cut(c.source[i:end], "\n")
	return c.source[start : i+len(rest)], i - start
}

func (c *codeMap) inProgram(i int) bool {
	if start := i / codeBlock * codeBlock; c.blockEnd != start+codeBlock {
		statements := 0
		for line := range strings.Lines(c.source[max(0, start-2*codeBlock):min(len(c.source), start+3*codeBlock)]) {
			if isStatement(line) {
				statements++
			}
		}
		c.blockEnd, c.blockIsProgram = start+codeBlock, statements >= 2
	}
	return c.blockIsProgram
}
