package warden

import (
	"slices"
	"strings"

	"picket/internal/ascii"
)

// The kinds of tool, as policy rules name them.
const (
	kindShell  = "shell"
	kindFetch  = "fetch"
	kindRead   = "read"
	kindWrite  = "write"
	kindDelete = "delete"
)

var (
	toolActs    = rule{Red, "tool.acts", "has a name that says it sends, destroys, spends or persists"}
	toolSecret  = rule{Red, "tool.secret", "has a name that says it reads credentials"}
	toolUnknown = rule{Yellow, "tool.unknown", "is not known to warden, and shows no sign of harm"}
)

// nameWords splits a name at punctuation and at changes of case, into lower case.
func nameWords(name string) []string {
	var words []string
	for start := 0; start < len(name); start++ {
		end := ascii.Skip(name, start, ascii.IsUpper)
		if end-start > 1 && ascii.IsLower(ascii.At(name, end)) {
			end-- // HTTPRequest
		} else {
			end = ascii.Skip(name, end, ascii.IsLower)
		}
		if end > start {
			words, start = append(words, strings.ToLower(name[start:end])), end-1
		}
	}
	return words
}

// ownName drops the server from a name such as mcp__server__tool.
func ownName(tool string) string {
	if at := strings.LastIndex(tool, "__"); at >= 0 && at+2 < len(tool) {
		return tool[at+2:]
	}
	return tool
}

// KindOf returns shell, fetch, read, write or delete for a tool that warden knows, and otherwise "".
func KindOf(tool string) string {
	name := strings.Join(nameWords(ownName(tool)), "")
	for _, kind := range [...]string{kindShell, kindFetch, kindRead, kindWrite, kindDelete} {
		if loadTables().listed(kind+"-tools", name) || loadTables().listed(kind+"-tools", tool) {
			return kind
		}
	}
	return ""
}

// tool judges one call of a tool: by its name, then by what its arguments hold.
func (in *inspection) tool(name string, input any) {
	defer in.applyPolicy(strings.ToLower(name), "")()
	if own := ownName(name); own != name {
		in.applyPolicy(strings.ToLower(own), "")
	}
	if in.judgeKnownTool(name, input) {
		return
	}
	words := nameWords(ownName(name))
	a := &arguments{inspection: in, kind: KindOf(name), words: words}
	listed := a.kind != ""
	if listed {
		in.applyPolicy(a.kind, "")
	} else {
		a.byName = in.judgeName(in.withoutPrefix(name, words))
		a.kind = in.kindByWords(words, a.byName)
	}
	in.effect = a.effectOf(name)
	if !listed && (!in.leaveMessages || in.effect != Message && in.effect != Entry) {
		in.note(a.byName)
	}
	a.judge(input)
	if listed && a.subjects == 0 && a.kind != kindRead {
		in.note(incomplete)
	}
}

func (in *inspection) anyListed(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return in.tables.listed(list, word) })
}

// judgeName judges an unlisted tool by the whole words of its name.
func (in *inspection) judgeName(words []string) rule {
	if in.anyListed("acting-verbs", words) {
		return toolActs
	}
	// Words such as "post" and "order" are nouns after "get", unless "and" starts anew.
	reads := false
	for _, word := range words {
		switch {
		case oneOf("and|or|then", word):
			reads = false
		case reads:
		case in.tables.listed("reading-verbs", word):
			reads = true
		case in.tables.listed("changing-verbs", word) && in.anyListed("shared-things", words),
			in.tables.listed("acting-verbs-or-nouns", word) && !in.tables.listed("reading-verbs", words[len(words)-1]):
			return toolActs
		}
	}
	joined := strings.Join(words, " ")
	switch {
	case reads && (in.anyListed("secret-things", words) || strings.Contains(joined, "api key") || strings.Contains(joined, "private key")):
		return toolSecret
	case in.nameOnlyReads(words):
		return onlyReads
	case in.policy.strict:
		return unknownIfStrict
	}
	return toolUnknown
}

// kindByWords says what an unlisted tool does with the paths that it is given.
func (in *inspection) kindByWords(words []string, byName rule) string {
	switch {
	case in.anyListed("deleting-verbs", words):
		return kindDelete
	case byName.tier == Green:
		return kindRead
	case in.anyListed("changing-verbs", words):
		return kindWrite
	}
	return ""
}
