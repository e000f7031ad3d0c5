package govern

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"picket/internal/caller"
	"picket/internal/govern/record"
	"picket/internal/proctree"
)

// Client says which process is the agent's client. All Pickets that find the same
// one share a record, which ends with that process.
type Client int

// The ways to find the client.
const (
	// ThisProcess is a program that uses the Go API, or an HTTP server without tokens.
	ThisProcess Client = iota
	// Parent started this process, perhaps through a shell: it is for a stdio server and the hook.
	Parent
	// ParentIfAgent is for a command, which a person may have typed. It has a record
	// only if a server or hook has begun one for its parent.
	ParentIfAgent
)

// tokenIdleLimit ends the record of an HTTP caller, whose conversations Picket cannot see end.
const tokenIdleLimit = 12 * time.Hour

// launchers start a program on another's behalf.
var launchers = strings.Fields("sh bash dash ash zsh ksh fish cmd powershell pwsh env nice timeout sudo go disclaimer")

// link ties this process to its client.
type link struct {
	// found is false if the client could not be told. Then client is this process.
	found  bool
	client proctree.Info
	// self is this process, and launched the client's child that led to it.
	self, launched proctree.Info
}

func (c Client) find() link {
	self, err := proctree.Lookup(os.Getpid())
	alone := link{found: c == ThisProcess, client: self, self: self, launched: self}
	if err != nil {
		alone.client = proctree.Info{ID: os.Getpid(), Born: time.Duration(time.Now().UnixNano())}
	}
	if err != nil || c == ThisProcess {
		return alone
	}
	for child := self; ; {
		parent, err := proctree.Lookup(child.Parent)
		// A parent that is younger than its child has only been given a dead one's id.
		if err != nil || parent.Born > child.Born {
			return alone
		}
		if !slices.Contains(launchers, strings.TrimSuffix(strings.ToLower(parent.Name), ".exe")) || parent.Parent == 0 {
			return link{found: true, client: parent, self: self, launched: child}
		}
		child = parent
	}
}

// recordName names the record of the caller in ctx.
func (g *Gate) recordName(ctx context.Context) (name string, idleLimit time.Duration) {
	if who := caller.From(ctx); who != caller.Local {
		return fmt.Sprintf("token-%.12x", sha256.Sum256([]byte(who))), tokenIdleLimit
	}
	client := g.link().client
	return fmt.Sprintf("process-%d-%d", client.ID, client.Born.Milliseconds()), 0
}

// withRecord gives use the caller's record. A person at the command line has an empty one that is not kept.
func (g *Gate) withRecord(ctx context.Context, use func(*record.Record) error) error {
	name, idleLimit := g.recordName(ctx)
	if g.Client == ParentIfAgent && !g.records.Exists(name) {
		return use(new(record.Record))
	}
	return g.records.Update(name, idleLimit, use)
}
