// Package record keeps what each caller has read, was shown and was asked to do,
// in a file that all processes that serve the caller share. Texts are kept only
// as keyed digests.
package record

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"time"
)

// Kind says what an entry records. The values are stored.
type Kind uint8

// The kinds of entry.
const (
	// Conversation has a random label that identifies it, and the client's id for it, if any, as its text.
	Conversation Kind = iota + 1
	// Source is a private source that was read. Its label names it.
	Source
	// Followed holds the sites on which a link was followed after a private read, once for each link.
	Followed
	// Written holds the hosts that the agent wrote into a call, which a result may only echo.
	Written
	// Tool holds the names of the tools that Picket itself serves to this caller.
	Tool
	// Requested holds the words and destinations of the person's request.
	Requested
	// Shown holds links and addresses. Its label names the page or server that showed them.
	Shown
	// CommandStart and CommandEnd hold the id of one of the agent's commands, with a time.
	CommandStart
	CommandEnd
)

// UnknownSource stands for whatever the caller may have read that is not on record.
const UnknownSource = "something that is not on record"

const (
	digestSize = 8
	// maxTexts bounds one entry, so that one page cannot push out all else.
	maxTexts = 8_000
	// maxSources is where further sources count as unknown, which is stricter.
	maxSources = 64
)

// Entry is one fact about a caller.
type Entry struct {
	Kind  Kind
	Label string
	Time  time.Duration

	digests []byte
}

// Record is one caller's entries, oldest first. It is valid within Store.Update.
type Record struct {
	key     []byte
	entries []Entry
	// stored is how many of the entries the file holds, or -1 if it has to be rewritten.
	stored int
}

func (r *Record) digest(text string) []byte {
	sum := sha256.Sum256(append(slices.Clip(r.key), text...))
	return sum[:digestSize]
}

// Add records an entry with the digests of texts.
func (r *Record) Add(entry Entry, texts ...string) {
	for _, text := range texts[:min(len(texts), maxTexts)] {
		entry.digests = append(entry.digests, r.digest(text)...)
	}
	r.entries = append(r.entries, entry)
}

func (r *Record) ofKind(kind Kind) (entries []Entry) {
	for _, entry := range r.entries {
		if entry.Kind == kind {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Count returns how many texts the entries of a kind hold.
func (r *Record) Count(kind Kind) (texts int) {
	for _, entry := range r.ofKind(kind) {
		texts += len(entry.digests) / digestSize
	}
	return texts
}

// Find returns the entries of a kind that hold text.
func (r *Record) Find(kind Kind, text string) []Entry {
	digest := r.digest(text)
	var found []Entry
	for _, entry := range r.entries {
		if entry.Kind == kind && bytes.Contains(entry.digests, digest) {
			found = append(found, entry)
		}
	}
	return found
}

// Has reports whether an entry of a kind holds text.
func (r *Record) Has(kind Kind, text string) bool { return len(r.Find(kind, text)) > 0 }

func (e Entry) sameTexts(other Entry) bool { return bytes.Equal(e.digests, other.digests) }

// Drop removes the entries of the given kinds.
func (r *Record) Drop(kinds ...Kind) {
	r.entries = slices.DeleteFunc(r.entries, func(e Entry) bool { return slices.Contains(kinds, e.Kind) })
	r.stored = -1
}

// Sources names the private sources that the caller has read.
func (r *Record) Sources() []string {
	var names []string
	for _, entry := range r.ofKind(Source) {
		names = append(names, entry.Label)
	}
	return names
}

// AddSource records that the caller has read a private source.
func (r *Record) AddSource(name string) {
	sources := r.Sources()
	if len(sources) >= maxSources && !slices.Contains(sources, name) {
		name = UnknownSource
	}
	if !slices.Contains(sources, name) {
		r.Add(Entry{Kind: Source, Label: name})
	}
}

// Conversation identifies the caller's conversation, among those of all callers.
func (r *Record) Conversation() string {
	if len(r.ofKind(Conversation)) == 0 {
		r.Add(Entry{Kind: Conversation, Label: rand.Text()})
	}
	return r.ofKind(Conversation)[0].Label
}

// InConversation reports whether the client's id for a conversation is that of the record, or the record has none.
func (r *Record) InConversation(id string) bool {
	return r.Has(Conversation, id) || r.Count(Conversation) == 0
}

// JoinConversation moves the record to the conversation with the client's id.
// What was asked and answered in another no longer holds, and what was read still does.
func (r *Record) JoinConversation(id string) {
	if !r.InConversation(id) {
		r.Drop(Conversation, Requested)
	}
	if !r.Has(Conversation, id) {
		r.Add(Entry{Kind: Conversation, Label: r.Conversation()}, id)
	}
}
