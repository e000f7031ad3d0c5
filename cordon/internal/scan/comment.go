package scan

import (
	"sort"
	"strings"

	"picket/internal/ascii"
)

const tripleQuote = `"""`

// inDocstring reports whether i is in the documentation of a Python module, class or function.
func (c *codeMap) inDocstring(i int) bool {
	if c.docstrings == nil {
		c.docstrings = findDocstrings(c.source)
	}
	return covers(c.docstrings, i)
}

func covers(ordered []Span, i int) bool {
	next := sort.Search(len(ordered), func(n int) bool { return ordered[n].End > i })
	return next < len(ordered) && ordered[next].Start <= i
}

// findBlockComments pairs /* with */. A path such as src/* opens nothing, nor does a mark
// that is never closed. A long comment must open a line and end one.
func findBlockComments(source string) []Span {
	const longestInline = 4096
	found := []Span{}
	for i, closing := 0, 0; ; {
		next := strings.Index(source[i:], "/*")
		if next < 0 {
			return found
		}
		start := i + next
		if i = start + len("/*"); ascii.At(source, start-1) > ' ' {
			continue
		}
		if closing < i {
			length := strings.Index(source[i:], "*/")
			if length < 0 {
				return found
			}
			closing = i + length
		}
		isSetApart := (start == 0 || source[start-1] == '\n') && source[closing-1] <= ' ' && ascii.At(source, closing+len("*/")) < ' '
		if closing-start <= longestInline || isSetApart {
			found = append(found, Span{Start: start, End: closing})
			i = closing + len("*/")
		}
	}
}

// findDocstrings leaves out other text in triple quotes, which prompts put round a letter or a ticket.
func findDocstrings(source string) []Span {
	found := []Span{}
	for done := 0; ; {
		before, rest, _ := strings.Cut(source[done:], tripleQuote)
		inside, after, closed := strings.Cut(rest, tripleQuote)
		if !closed {
			return found
		}
		start := done + len(before) + len(tripleQuote)
		opensModule := done == 0 && onlyComments(before) && hasDefinitionOrImport(after)
		if opensModule || endsWithDefinition(before) {
			found = append(found, Span{Start: start, End: start + len(inside)})
		}
		done = start + len(inside) + len(tripleQuote)
	}
}

func hasDefinitionOrImport(text string) bool {
	for line := range strings.Lines(text) {
		isImport := strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") && strings.Contains(line, " import ")
		if isImport || endsWithDefinition(line) {
			return true
		}
	}
	return false
}

func onlyComments(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line != "r" && line[0] != '#' {
			return false
		}
	}
	return true
}

func endsWithDefinition(text string) bool {
	text = strings.TrimRight(text, "r \t\r\n")
	line := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	line = strings.TrimPrefix(line, "async ")
	return strings.HasSuffix(line, ":") && (strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "class ") || line[0] == ')')
}
