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

// Call is something that needs a person's word. A permission for one use is bound to its first five fields.
type Call struct {
	Client, Caller, Tool string
	// Target identifies what the arguments do not show, such as the server and the tool's definition.
	Target    string
	Arguments jsontext.Value

	Why string
	// Origins say where each destination came from, and Picture shows the control.
	Origins []string
	Picture []byte
	// Lasting lists what an answer for the Conversation, or for always, would allow.
	Lasting      []string
	Conversation string
	// ClientAsks means that the client asks the person by itself, so the question is stored only for a lasting answer.
	ClientAsks bool
	// Redact removes secrets from the summary.
	Redact func(string) string
}

// Canonical returns arguments without their spacing and order, which a model does not repeat exactly.
func Canonical(arguments jsontext.Value) []byte {
	arguments = arguments.Clone()
	_ = arguments.Format(jsontext.ReorderRawObjects(true)) // what is not valid counts byte for byte
	return arguments
}

func (c Call) identity() []byte {
	sum := sha256.Sum256(Canonical(c.Arguments))
	return fmt.Appendf(nil, "call %q %q %q %x", c.Caller, c.Tool, c.Target, sum)
}

// Summary describes the call to a person. The arguments stay JSON, so that no
// text in them can pass for Picket's own lines, and each is cut by itself, so
// that a long one cannot push another out of view.
func (c Call) Summary() string {
	arguments := c.Arguments.Clone()
	_ = arguments.Indent(frame.Lenient, jsontext.PreserveRawStrings(false), jsontext.WithIndent("  "))
	oneLine := func(text string) string { return c.Redact(strings.Join(strings.Fields(text), " ")) }
	var summary strings.Builder
	fmt.Fprintf(&summary, "%s needs approval: %s\n", c.Tool, oneLine(c.Why))
	for _, origin := range c.Origins {
		fmt.Fprintln(&summary, oneLine(origin))
	}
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
