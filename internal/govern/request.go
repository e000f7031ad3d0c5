package govern

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"picket/internal/govern/record"
	"picket/warden"
)

// NoteRequest enters what the person asked for. It must never be given the agent's own words.
func (g *Gate) NoteRequest(ctx context.Context, request string) error {
	return g.withRecord(ctx, func(r *record.Record) error {
		noteRequest(r, request)
		return nil
	})
}

// noteRequest enters a request's destinations, its other words, and each pair of neighbouring words.
func noteRequest(r *record.Record, request string) {
	found := findMentions(request)
	texts := found.accounts
	for _, text := range found.addresses {
		if d := destinationOf(text); d.origin != "" {
			texts = append(texts, d.name())
		}
	}
	// The parts of a mail address name nobody by themselves.
	words := wordsOf(strings.Join(slices.DeleteFunc(strings.Fields(request), func(word string) bool { return strings.Index(word, "@") > 1 }), " "))
	for i, word := range words {
		texts = append(texts, wordMark+word)
		if i > 0 {
			texts = append(texts, wordMark+words[i-1]+" "+word)
		}
	}
	r.Add(record.Entry{Kind: record.Requested}, texts...)
}

// wordMark keeps a word apart from a host of the same spelling.
const wordMark = " "

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
}

func requestNamesAll(r *record.Record, found mentions) bool {
	return !slices.ContainsFunc(found.addresses, func(text string) bool { return !requestNames(r, destinationOf(text)) }) &&
		!slices.ContainsFunc(found.accounts, func(account string) bool {
			return !r.Has(record.Requested, account) && (account[0] != '@' || !requestHasPhrase(r, account))
		})
}

// requestHasWords reports whether the request has each word of text.
func requestHasWords(r *record.Record, text string) bool {
	return !slices.ContainsFunc(wordsOf(text), func(word string) bool { return !r.Has(record.Requested, wordMark+word) })
}

// requestHasPhrase reports whether the request has the words of text, in that order.
func requestHasPhrase(r *record.Record, text string) bool {
	words := wordsOf(text)
	for i := 1; i < len(words); i++ {
		if !r.Has(record.Requested, wordMark+words[i-1]+" "+words[i]) {
			return false
		}
	}
	return len(words) > 0 && r.Has(record.Requested, wordMark+words[0])
}

// sameActs are the groups of verbs by which a person may ask for the same thing.
var sameActs = [][]string{
	strings.Fields("create add new make schedule write draft compose put set remind"),
	strings.Fields("update edit change reschedule move postpone rename"),
	strings.Fields("send post reply forward comment write tell"),
	strings.Fields("append add"),
}

// requestAsksFor reports whether the request uses the verb of a tool's name, or one like it.
func requestAsksFor(r *record.Record, tool string) bool {
	for _, verbs := range sameActs {
		if slices.ContainsFunc(warden.Words(tool), func(word string) bool { return slices.Contains(verbs, word) }) &&
			slices.ContainsFunc(verbs, func(verb string) bool { return r.Has(record.Requested, wordMark+verb) }) {
			return true
		}
	}
	return false
}
