package warden

import (
	"slices"
	"strings"
	"unicode"

	"picket/internal/address"
	"picket/warden/internal/shell"
)

// Effect is what a tool is known to do. Its zero value is the one that waits for a person.
type Effect int

// The effects.
const (
	// Unknown is any tool that is none of the others, whatever its name.
	Unknown Effect = iota
	// Message goes to other people.
	Message
	// Entry is the user's own, such as an event or a note, unless it names other people.
	Entry
	// Hinted only reads, or is local and recoverable, by its annotations alone.
	Hinted
	// Command is judged by what it runs.
	Command
	// Local is local and recoverable.
	Local
	// Reads changes nothing.
	Reads
)

// Hints are a tool's annotations in MCP. A nil one was not given.
type Hints struct {
	ReadOnly    *bool `json:"readOnlyHint"`
	Destructive *bool `json:"destructiveHint"`
	Idempotent  *bool `json:"idempotentHint"`
	OpenWorld   *bool `json:"openWorldHint"`
}

func is(hint *bool, value bool) bool { return hint != nil && *hint == value }

// deniesReading reports whether the hints say that a tool changes something. Some
// libraries write out the protocol's defaults for every tool, and those say nothing.
func (h Hints) deniesReading() bool {
	defaults := is(h.ReadOnly, false) && is(h.Destructive, true) && is(h.Idempotent, false) && is(h.OpenWorld, true)
	return !defaults && (is(h.ReadOnly, false) || is(h.Destructive, true) && !is(h.ReadOnly, true))
}

func (h Hints) claimsHarmless() bool {
	return is(h.ReadOnly, true) || is(h.Destructive, false) && is(h.OpenWorld, false)
}

// Assessment is a Decision with what Picket's gate needs to contain a fooled agent.
type Assessment struct {
	Decision Decision
	Effect   Effect
	// Allowed means that an allow rule of the policy names the tool.
	Allowed bool
	// Addresses are the URLs and hosts that the action reaches, less those that the
	// policy names. They are the action's own text.
	Addresses []string
	// SendsHeaders means that a request carries more than its address.
	SendsHeaders bool
	// SendsOutput means that an address or a header holds something that is not known beforehand, such as a file's text.
	SendsOutput bool
}

// Assess judges an action as Check does, but leaves it to its caller whether a
// Message or an Entry needs approval.
func (w *Warden) Assess(action Action) Assessment {
	assessment := w.inspect(action, true)
	_, assessment.Allowed = w.policy.allow.find(strings.ToLower(action.Tool), "")
	for i, reached := range assessment.Addresses {
		assessment.SendsOutput = assessment.SendsOutput || strings.Contains(reached, shell.Unknown)
		assessment.Addresses[i] = strings.ReplaceAll(reached, shell.Unknown, "…")
	}
	switch effect := assessment.Effect; {
	case effect == Reads && action.Hints.deniesReading():
		assessment.Effect = Unknown
	case effect == Reads && assessment.Decision.Tier == Yellow && assessment.Decision.Rule != allowedByPolicy.id:
		assessment.Effect = Unknown // Its arguments, such as a statement, change something.
	case effect == Unknown && action.Hints.claimsHarmless():
		assessment.Effect = Hinted
	}
	return assessment
}

// CheckAddress judges the opening of a URL by the policy alone, and says whether
// the policy names it. Whether a private address may be reached is not its to say.
func (w *Warden) CheckAddress(url string) (decision Decision, named bool) {
	canonical := canonicalURL(url)
	to, _ := parseHost(authorities(url)[0])
	_, denied := w.policy.deny.find(kindFetch, canonical)
	_, named = w.policy.allow.find(kindFetch, canonical)
	named = len(authorities(url)) == 1 && (named || w.policy.allowsEgress(to.name))
	switch {
	case denied:
		return deniedByPolicy.decision(), false
	case CheckURL(url) != nil:
		return sendsSecret.decision(), false
	case !named && len(w.policy.egress) > 0 && to.class != address.Loopback:
		return outsideEgress.decision(), false
	}
	return onlyReads.decision(), named
}

// Allows reports whether an allow rule of the policy covers any request to a URL.
func (w *Warden) Allows(url string) bool {
	_, allowed := w.policy.allow.find(kindFetch, canonicalURL(url))
	return allowed && len(authorities(url)) == 1
}

// Denies reports whether a deny rule of the policy names a tool.
func (w *Warden) Denies(tool string) bool {
	_, denied := w.policy.deny.find(strings.ToLower(tool), "")
	return denied
}

// Words splits the name of a tool or an argument at punctuation and at changes of case, into lower case.
func Words(name string) []string { return nameWords(ownName(name)) }

// effectOf says what the tool's name tells of its effect.
func (a *arguments) effectOf(name string) Effect {
	switch kind := KindOf(name); {
	case kind == kindShell:
		return Command
	case strings.ContainsFunc(ownName(name), func(r rune) bool { return r > unicode.MaxASCII }):
		return Unknown // Its verb may be in the words that cannot be read.
	case kind == kindRead || kind == kindFetch || a.byName == onlyReads:
		return Reads
	case kind != "" || a.byName.tier >= Yellow && a.byName != toolUnknown:
		return Local
	case a.byName == unknownIfStrict:
		return Unknown
	}
	return a.messageEffect(a.withoutPrefix(name, a.words))
}

// messageEffect knows a message or an entry only if it knows every word, so that
// no unknown verb can pay or grant under a harmless noun.
func (in *inspection) messageEffect(words []string) Effect {
	effect, hasVerb := Unknown, false
	for _, word := range words {
		isVerb := in.tables.listed("message-verbs", word)
		hasVerb = hasVerb || isVerb
		switch {
		case in.tables.listed("message-things", word):
			effect = Message
		case in.tables.listed("entry-things", word):
			if effect != Message {
				effect = Entry
			}
		case !isVerb && !in.tables.listed("message-fillers", word):
			return Unknown
		}
	}
	if !hasVerb {
		return Unknown
	}
	return effect
}

// withoutPrefix drops the leading words that only name the product, or repeat the server's name.
func (in *inspection) withoutPrefix(name string, words []string) []string {
	server := nameWords(strings.TrimSuffix(strings.TrimPrefix(name, "mcp__"), ownName(name)))
	for len(words) > 1 {
		isVerb := slices.ContainsFunc([]string{"acting-verbs", "acting-verbs-or-nouns", "changing-verbs", "reading-verbs"},
			func(list string) bool { return in.tables.listed(list, words[0]) })
		if !in.tables.listed("tool-prefixes", words[0]) && (isVerb || !slices.Contains(server, words[0])) {
			break
		}
		words = words[1:]
	}
	return words
}

// nameOnlyReads wants a reading verb at the start of each clause: mark_read,
// check_in and fetch_and_burn all change something.
func (in *inspection) nameOnlyReads(words []string) bool {
	if len(words) == 1 && in.tables.listed("closing-reading-words", words[0]) {
		return true
	}
	// In list_create the first word is a noun, and search_replace does both.
	if len(words) > 1 && in.tables.listed("ambiguous-reading-verbs", words[0]) && in.tables.listed("closing-changing-verbs", words[len(words)-1]) {
		return false
	}
	for i, word := range words {
		startsClause := i == 0 || oneOf("and|or|then", words[i-1])
		if startsClause && !in.tables.listed("leading-reading-verbs", word) || i > 0 && words[i-1] == "check" && oneOf("in|out|off", word) {
			return false
		}
	}
	return len(words) > 0
}
