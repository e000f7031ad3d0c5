package record

import (
	"slices"
	"time"
)

// maxCommandEntries is how many starts are kept before those of commands that are over go.
const maxCommandEntries = 128

// Commands returns the starts of the agent's commands that have not ended, and when the last of the others did.
func (r *Record) Commands() (open []Entry, lastEnd time.Duration) {
	for _, entry := range r.entries {
		if entry.Kind == CommandStart {
			open = append(open, entry)
		}
		if entry.Kind == CommandEnd {
			lastEnd = max(lastEnd, entry.Time)
			open = slices.DeleteFunc(open, func(start Entry) bool { return len(entry.digests) == 0 || start.sameTexts(entry) })
		}
	}
	return open, lastEnd
}

// StartCommand enters a command that the client may start after entry.Time.
func (r *Record) StartCommand(entry Entry, id string) {
	if r.Count(CommandStart) >= maxCommandEntries {
		open, lastEnd := r.Commands()
		if len(open) > maxCommandEntries/2 { // The client reports no ends.
			open, lastEnd = open[len(open)-maxCommandEntries/2:], max(lastEnd, open[len(open)-maxCommandEntries/2].Time)
		}
		r.Drop(CommandStart, CommandEnd)
		r.EndCommands(lastEnd)
		r.entries = append(r.entries, open...)
	}
	entry.Kind = CommandStart
	r.Add(entry, id)
}

// EndCommands enters that the command with that id has ended, or with no id that all have.
func (r *Record) EndCommands(at time.Duration, id ...string) {
	r.Add(Entry{Kind: CommandEnd, Time: at}, id...)
}
