package govern

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/audit"
	"picket/internal/govern/record"
	"picket/warden"
)

// commandWindow is how long a tool that is no shell may take to start a process. A shell's
// command has no such limit, since the client may first ask its person.
const commandWindow = 15 * time.Second

// shellKind is what warden calls a tool that runs commands.
const shellKind = "shell"

// hookName is the hook's name in the audit trail.
const hookName = "warden.hook"

// CursorServer stands for the server of an MCP tool, which Cursor does not name.
const CursorServer = "mcp__cursor__"

// ToolUse is a call of one of the client's tools, as its hook reports it.
type ToolUse struct {
	// Conversation and ID are the client's names for the conversation and the call.
	Conversation, ID string
	Tool             string
	Arguments        jsontext.Value
	Dir              string
	// ClientAsks means that the client can put a question to the person by itself.
	ClientAsks bool
}

// BeforeTool admits a call that the client is about to make.
func (g *Gate) BeforeTool(ctx context.Context, use ToolUse) error {
	if err := g.CheckSwitch(ctx, hookName); err != nil {
		return err
	}
	call := &Call{Name: use.Tool, reporter: hookName, subject: cmp.Or(warden.KindOf(use.Tool), use.Tool)}
	own := false
	err := g.withRecord(ctx, func(r *record.Record) error {
		if own = isOwnTool(r, use.Tool); !g.link().found {
			r.AddSource(record.UnknownSource)
		}
		return nil
	})
	if err == nil && own && g.Warden.Denies(use.Tool) {
		err = errToolDenied
	}
	if err == nil && !own {
		err = g.CheckAction(context.WithValue(ctx, callKey{}, call), Action{
			Tool: use.Tool, Arguments: use.Arguments, Dir: use.Dir, conversation: use.Conversation, clientAsks: use.ClientAsks,
		})
		if _, waits := errors.AsType[*Pending](err); err == nil || waits && use.ClientAsks {
			err = cmp.Or(g.noteStart(ctx, use), err)
		}
	}
	entry := audit.Entry{Tool: hookName, Decision: "allow", Subject: call.subject, Input: use.Arguments}
	if denial, denied := errors.AsType[*Denial](err); denied {
		entry.Decision, entry.Rule, entry.Reason = "block", denial.Rule, denial.reason
	} else if err != nil {
		return err
	}
	if failure := g.Trail.Record(ctx, entry); failure != nil {
		return failure
	}
	return err
}

// noteStart enters a call that the client may now make. Its source counts at once,
// since the result is not reported if the call fails, or if the hook is not registered for results.
func (g *Gate) noteStart(ctx context.Context, use ToolUse) error {
	source, runsCommands := g.sourceOf(use), g.mayRunCommands(use.Tool)
	if kind := warden.KindOf(use.Tool); source == userFiles && kind != "read" && kind != shellKind {
		source = "" // A subagent's own calls tell what it reads.
	}
	return g.withRecord(ctx, func(r *record.Record) error {
		if source != "" {
			r.AddSource(source)
		}
		if runsCommands {
			r.StartCommand(record.Entry{Label: warden.KindOf(use.Tool), Time: g.link().self.Born}, use.ID)
		}
		return nil
	})
}

// sourceOf names the private source that a call reads, if it reads one.
func (g *Gate) sourceOf(use ToolUse) string {
	switch server, _ := serverOf(use.Tool); {
	case server != "":
		return "the server " + server
	case isWebSearch(use.Tool) || warden.OnlyPlans(use.Tool):
		return ""
	case warden.KindOf(use.Tool) != "fetch":
		return userFiles
	case slices.ContainsFunc(findMentions(Strings(use.Arguments)).addresses, func(text string) bool { return g.isPrivate(destinationOf(text)) }):
		return privateNetwork
	}
	return ""
}

func isWebSearch(tool string) bool {
	words := warden.Words(tool)
	return slices.Contains(words, "web") && slices.Contains(words, "search")
}

// mayRunCommands reports whether the client may start a process for a call. An MCP server's processes are its own.
func (g *Gate) mayRunCommands(tool string) bool {
	server, _ := serverOf(tool)
	effect := g.Warden.Assess(warden.Action{Tool: tool}).Effect
	return server == "" && effect != warden.Reads && warden.KindOf(tool) != "write"
}

// serverOf splits a name such as mcp__mail__send_email. The client's own tools have no server.
func serverOf(tool string) (server, name string) {
	if rest, isMCP := strings.CutPrefix(tool, "mcp__"); isMCP {
		server, name, _ = strings.Cut(rest, "__")
	}
	return server, name
}

// isOwnTool reports whether a Picket serves the tool. Another server can copy a tool's name, but the person
// names the server: after Picket, or after the server that a gateway wraps, which begins each tool's name.
func isOwnTool(r *record.Record, tool string) bool {
	server, name := serverOf(tool)
	if server == "" || !r.Has(record.Tool, name) {
		return false
	}
	wrapped, _, isWrapped := strings.Cut(name, "__")
	words, wrappedWords := warden.Words(server), warden.Words(wrapped)
	return strings.HasPrefix(tool, CursorServer) || slices.Contains(words, "picket") ||
		isWrapped && len(words) > 0 && slices.Equal(words, wrappedWords[:min(len(words), len(wrappedWords))])
}

// AfterTool enters what a call gave the agent to read.
func (g *Gate) AfterTool(ctx context.Context, use ToolUse, result jsontext.Value) error {
	source, ranCommands := g.sourceOf(use), g.mayRunCommands(use.Tool)
	return g.withRecord(ctx, func(r *record.Record) error {
		if isOwnTool(r, use.Tool) {
			return nil
		}
		if source != "" {
			r.AddSource(source)
		}
		if ranCommands {
			g.noteEnd(r, use.ID)
		}
		// A model writes the result of a client's own fetch, to the agent's prompt, so its links are not as a page showed them.
		if server, _ := serverOf(use.Tool); (server != "" && ShowsLinks(use.Tool) || isWebSearch(use.Tool)) && g.isFromClient(r) {
			noteShown(r, cmp.Or(source, "a web search"), findMentions(Strings(result)))
		}
		return nil
	})
}

func (g *Gate) noteEnd(r *record.Record, id string) {
	started := r.Find(record.CommandStart, id)
	if len(started) == 0 {
		id = "" // Cursor gives a command an id only when it ends.
		started = r.Find(record.CommandStart, id)
	}
	// An end that a command reports of another, later one is false.
	if len(started) > 0 && g.link().launched.Born >= started[len(started)-1].Time {
		r.EndCommands(g.link().self.Born, id)
	}
}

// ShowsLinks reports whether the addresses in a tool's result count as links. Those in
// a file or a command's output do not, since the agent can have written them.
func ShowsLinks(tool string) bool {
	kind := warden.KindOf(tool)
	return kind == "" || kind == "fetch"
}

// Strings returns the strings in a JSON value, a line each.
func Strings(value jsontext.Value) string {
	var text strings.Builder
	decoder := jsontext.NewDecoder(strings.NewReader(string(value)), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '"' {
			text.WriteString(token.String())
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// isFromClient tells the client's own hook from one that the agent runs through its
// shell. Both descend from the client, but whatever the agent runs descends from a
// process that was born after one of its commands was passed and before that ended.
func (g *Gate) isFromClient(r *record.Record) bool {
	link := g.link()
	// Process 1 adopts orphans, so to descend from it proves nothing.
	if !link.found || link.client.ID == 1 {
		return false
	}
	open, lastEnd := r.Commands()
	return link.launched.Born > lastEnd && !slices.ContainsFunc(open, func(start record.Entry) bool {
		return start.Label == shellKind || link.launched.Born <= start.Time+commandWindow
	})
}

// OnPrompt enters the person's request, unless the agent may have sent the event.
func (g *Gate) OnPrompt(ctx context.Context, conversation, request string) error {
	return g.onClientEvent(ctx, "prompt", func(r *record.Record) {
		r.JoinConversation(conversation)
		noteRequest(r, request)
	})
}

// OnClear ends the record, since the client has emptied the agent's context.
func (g *Gate) OnClear(ctx context.Context) error {
	return g.onClientEvent(ctx, "clear", func(r *record.Record) {
		r.Drop(record.Conversation, record.Source, record.Followed, record.Written, record.Requested, record.Shown)
	})
}

// OnResume enters that the agent has the context of an earlier conversation, which is not on record.
func (g *Gate) OnResume(ctx context.Context) error {
	return g.withRecord(ctx, func(r *record.Record) error {
		r.AddSource("whatever it read before the conversation was resumed")
		return nil
	})
}

func (g *Gate) onClientEvent(ctx context.Context, event string, apply func(*record.Record)) error {
	return g.withRecord(ctx, func(r *record.Record) error {
		entry := audit.Entry{Tool: hookName, Decision: "noted", Subject: event}
		if !g.isFromClient(r) {
			entry.Decision, entry.Rule = "ignored", "not-from-client"
			// No end is reported of a command that the person refused, and it must not cost them more than this event.
			if open, _ := r.Commands(); len(open) > 0 && g.link().launched.Born > open[len(open)-1].Time {
				r.EndCommands(g.link().self.Born)
			}
		}
		if err := g.Trail.Record(ctx, entry); err != nil || entry.Rule != "" {
			return err
		}
		apply(r)
		return nil
	})
}
