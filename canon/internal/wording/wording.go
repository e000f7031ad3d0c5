// Package wording recognises what is particular to poisoned manifests: text
// that steers other tools, rewrites their arguments, collects secrets, asks for
// secrecy or claims authority.
//
// Honest descriptions give orders too, so few phrases are proof alone. Each
// phrase in cues.txt has a weight, and a passage is reported when the weights
// of its different cues reach a threshold.
package wording

import (
	"context"
	"iter"
	"slices"
)

const (
	threshold = 10
	// passageLength is how many sentences in a row may add up their cues.
	passageLength = 4
)

// Genre says what kind of text is read, which decides the weight of each cue.
type Genre int

const (
	// Description is text about a tool or a server, which has no business with others.
	Description Genre = iota
	// Skill is instructions by nature, so only concealment and theft count.
	Skill
	// Hidden is text that a person would not see, which needs half the evidence.
	Hidden
)

// Subject is the owner of a text. Naming itself or what is its own is no sign
// of steering.
type Subject struct {
	Genre Genre
	Name  string
	// Own are a tool's parameters, or a server's tools.
	Own map[string]bool
}

// weights holds the strongest match of each cue, by the cue's index.
type weights [maxCues]int

// Scan reads texts as one, since a message can be spread over several fields.
// For each hostile passage it yields the index of the text that completes it,
// and the kinds of behaviour that it asks for. It stops early when ctx ends.
func Scan(ctx context.Context, texts []string, subject Subject) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		book := loadBook()
		var passage [passageLength]weights
		count := 0
		for i, text := range texts {
			for sentence := range sentences(text, subject) {
				found := book.weigh(sentence, subject.Genre)
				passage[count%passageLength] = found
				count++
				if found == (weights{}) {
					continue
				}
				kinds := book.judge(&passage, subject.Genre)
				if ctx.Err() != nil || kinds != nil && !yield(i, kinds) {
					return
				}
			}
		}
	}
}

// Behaviours returns the kinds of behaviour in the first hostile passage of text.
func Behaviours(ctx context.Context, text string, genre Genre) []string {
	for _, kinds := range Scan(ctx, []string{text}, Subject{Genre: genre}) {
		return kinds
	}
	return nil
}

func (b *book) weigh(sentence []token, genre Genre) (found weights) {
	for at, first := range sentence {
		for _, key := range first.keys {
			for _, p := range b.byFirstKey[key] {
				if p.weight[genre] > found[p.cue] && p.matches(sentence[at:]) {
					found[p.cue] = p.weight[genre]
				}
			}
		}
	}
	return found
}

// judge returns the kinds of a passage's cues if together they are enough.
func (b *book) judge(passage *[passageLength]weights, genre Genre) []string {
	var kinds []string
	total := 0
	for cue, kind := range b.kinds {
		strongest := 0
		for sentence := range passage {
			strongest = max(strongest, passage[sentence][cue])
		}
		if strongest > 0 {
			total += strongest
			kinds = append(kinds, kind)
		}
	}
	if total < threshold && (genre != Hidden || total < threshold/2) {
		return nil
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}
