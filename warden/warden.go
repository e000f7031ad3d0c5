// Package warden answers whether an agent's action is safe to run: a shell
// command, a request, a file operation, or the call of any other tool. It only
// judges, and never runs anything.
package warden

import (
	"context"
	"encoding/json"
	"os"
)

// Config describes the machine whose actions are judged.
type Config struct {
	Policy Policy
	// Home is Picket's own folder, which no action may change.
	Home string
	// Protected are further files or folders to treat as Home is, such as a lock file kept elsewhere.
	Protected []string
	// UserHome is the folder that ~ stands for.
	UserHome string
}

// Action is one call of a tool.
type Action struct {
	// Tool is the tool's name, such as "shell", "WebFetch" or "mcp__mail__send_email".
	Tool string
	// Input holds the arguments: decoded JSON, or anything that encodes as JSON.
	Input any
	// Dir is the folder that the action starts in, if that is known.
	Dir string
	// Hints are the tool's annotations, if it has any.
	Hints Hints
}

// Warden judges actions. It is safe for concurrent use.
type Warden struct {
	policy  compiledPolicy
	folders folders
	roles   map[string]role
}

// New returns a Warden, or an error that names what is wrong with the policy.
func New(config Config) (*Warden, error) {
	workDir, _ := os.Getwd() // Without one, relative paths are outside every write root.
	w := &Warden{folders: newFolders(config.UserHome, config.Home, workDir), roles: roles()}
	for _, path := range config.Protected {
		w.folders.protect(path)
	}
	var err error
	if w.policy, err = config.Policy.compile(w.folders); err != nil {
		return nil, err
	}
	return w, nil
}

// Check judges an action. Whatever goes wrong blocks it.
func (w *Warden) Check(_ context.Context, action Action) Decision {
	return w.inspect(action, false).Decision
}

// inspect judges an action. With leaveMessages, a message or entry is not made
// to ask by its tool's name alone.
func (w *Warden) inspect(action Action, leaveMessages bool) (assessment Assessment) {
	defer func() {
		if recover() != nil {
			assessment = Assessment{Decision: failed.decision()}
		}
	}()
	in := w.newInspection(slashed(action.Dir))
	in.leaveMessages = leaveMessages
	in.tool(action.Tool, decoded(action.Input))
	in.judgeCleanup()
	if in.private {
		in.note(privateAddress) // Last, so that it decides only if nothing else does.
	}
	return Assessment{Decision: in.worst.decision(), Effect: in.effect, Addresses: in.addresses, SendsHeaders: in.sendsHeaders, SendsOutput: in.sendsOutput}
}

// decoded returns a value in the shapes that decoding JSON gives, at least at its top.
func decoded(value any) any {
	switch value.(type) {
	case nil, string, bool, float64, []any, map[string]any:
		return value
	}
	var plain any
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &plain)
	}
	if err != nil {
		panic(err)
	}
	return plain
}
