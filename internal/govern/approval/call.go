package approval

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/frame"
	"picket/internal/terminal"
)

// maxShown bounds each argument as a person is shown it.
const maxShown = 4000

// Call is what a permission is bound to: all of its fields but Why and Redact.
type Call struct {
	Caller, Tool string
	// Target identifies the server's command or URL, and the tool's definition.
	Target    string
	Arguments jsontext.Value
	Why       string
	// Redact removes secrets from the summary.
	Redact func(string) string
}

// identity ignores the spacing and order of the arguments, which a model does not repeat exactly.
func (c Call) identity() []byte {
	arguments := c.Arguments.Clone()
	_ = arguments.Format(jsontext.ReorderRawObjects(true)) // what is not valid counts byte for byte
	sum := sha256.Sum256(arguments)
	return fmt.Appendf(nil, "call %q %q %q %x", c.Caller, c.Tool, c.Target, sum)
}

// Summary describes the call to a person. The arguments stay JSON, so that no
// text in them can pass for Picket's own lines, and each is cut by itself, so
// that a long one cannot push another out of view.
func (c Call) Summary() string {
	arguments := c.Arguments.Clone()
	_ = arguments.Indent(frame.Lenient, jsontext.PreserveRawStrings(false), jsontext.WithIndent("  "))
	var summary strings.Builder
	fmt.Fprintf(&summary, "%s needs approval: %s\n", c.Tool, strings.Join(strings.Fields(c.Why), " "))
	for line := range strings.Lines(string(arguments)) {
		if summary.Len() > 8*maxShown {
			summary.WriteString("… MORE ARGUMENTS ARE NOT SHOWN")
			break
		}
		if line = c.Redact(line); len(line) > maxShown {
			line = fmt.Sprintf("%s… %d MORE BYTES ARE NOT SHOWN\n", line[:maxShown], len(line)-maxShown)
		}
		summary.WriteString(line)
	}
	return terminal.Plain(summary.String())
}
