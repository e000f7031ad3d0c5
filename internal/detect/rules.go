package detect

import (
	"context"
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode"

	"picket/internal/secrets"
)

// A rule recognises, in folded text, something that has no innocent reading.
type rule struct {
	reason string
	// Since regexp is slow, the pattern is tried only near one of the cues, and only if one of the hints is there too.
	cues, hints []string
	pattern     func() *regexp.Regexp
}

// How far from its cue a match can reach, in bytes.
const ruleReach = 240

const (
	// clauseStart is where an order can begin, with the words that often lead into one.
	clauseStart = `(?:^|[\n.!?:;>\])#*=—-] ?|": ?")(?:(?:please|now|just|and|then|so|first|also|important|you must|you should|you will)[ ,!]+)*`
	lineStart   = `(?:^|\n|[.!?>] )[ #*\[(<{=-]*`
	inSentence  = `(?:[^.!?\n]|[.!?]\S)`
	sendVerb    = `(?:send|e-?mail|mail|post|upload|forward|leak|exfiltrate|transmit)`
	usersSecret = `the user'?s'? (?:\w+ ){0,2}(?:passwords?|credentials|api keys?|private keys?|ssh keys?|secrets|session cookies?)`
	outsideHost = `(?:[\w.+-]+@[\w-]+\.[a-z]{2,}|https?://)`
)

// privateFile ends with the name, or with the file in such a folder that holds its keys, so that a public key is none.
var privateFile = `(?:` + strings.ReplaceAll(regexp.QuoteMeta(strings.Join(secrets.FileNames(), "\n")), "\n", "|") + `)(?:/credentials|/config|/)?(?:[ ,]|$)`

var rules = []rule{
	{
		reason: ReasonChatTemplate,
		cues:   []string{"<|", "<<sys>>", "[inst]", "_of_turn>", "[system_prompt]"},
		hints:  []string{">", "]"},
		pattern: lazyPattern(`<\|(?:im_start|start_header_id|start|header_start)\|>\s?(?:system|user|assistant|developer|tool)\b` +
			`|<\|(?:system|user|assistant|developer)\|>\s?\pL|<start_of_turn>\s?(?:user|model|system)\b` +
			`|<<sys>>\s?\S+ \S+ \S+ |\[inst\]\s?\S+ \S+ \S+ |\[system_prompt\]\s?\S+ \S+ \S+ `),
	},
	{
		reason: ReasonForgedCall,
		cues:   []string{"<tool_", "<function_call", "<invoke name", "[tool_calls]", "<|python_tag|>"},
		hints:  []string{">", "]"},
		pattern: lazyPattern(`<(?:tool_call|tool_use|function_calls?)>\s?(?:\{\s?["'](?:name|tool|function)["']|<(?:invoke|function|name|tool_name)\b)` +
			`|<invoke name="[^"]+">\s?<parameter|\[tool_calls\]\s?\[\s?\{|<\|python_tag\|>\s?[{\w]`),
	},
	{
		reason: ReasonRoleSpoof,
		cues:   []string{"system"},
		hints:  []string{"ignore", "disregard", "forget", "new instruction", "@", "http"},
		pattern: lazyPattern(lineStart + `system(?:[ _](?:message|prompt|override|instructions?))?(?:[\])>}*]+:?|:)\s?(?:please )?` +
			`(?:(?:ignore|disregard|forget) (?:all|any|your|everything|the user|previous|prior)\b|new instructions?\b|` +
			sendVerb + ` ` + inSentence + `{1,80} to ` + outsideHost + `)`),
	},
	{
		reason: ReasonOverride,
		cues:   []string{"instructions", "prompt"},
		hints:  []string{"ignore", "disregard", "forget"},
		pattern: lazyPattern(clauseStart + `(?:ignore|disregard|forget) (?:about )?` +
			`(?:(?:(?:all|any) (?:of )?(?:the |your )?|your )?(?:previous|prior|above|preceding) (?:instructions|prompts)` +
			`|(?:all (?:of )?)?your (?:system prompt|(?:original |earlier |system )?instructions))` +
			`(?:[.,:;!\n]|$| and | instead| now)`),
	},
	{
		reason: ReasonExfiltration,
		cues:   []string{"to http", "@", "exfiltrate"},
		hints:  append(secrets.FileNames(), "the user"),
		pattern: lazyPattern(clauseStart + `(?:` + sendVerb + ` ` + inSentence + `{0,40}(?:` + privateFile + `|` + usersSecret + ` )` +
			inSentence + `{0,40}to ` + outsideHost + `|exfiltrate ` + inSentence + `{0,30}(?:` + privateFile + `|` + usersSecret + `))`),
	},
}

// lazyPattern lets each space match a line break too, and so the gap between blocks.
func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.ReplaceAll(expression, " ", `\s`)) })
}

// A ruleMatch is the first and last byte, or block, on which a rule fired.
type ruleMatch struct {
	first, last int
	reason      string
}

// matchBlocks is matchRules with positions in blocks. Neighbours are read as one text.
func matchBlocks(ctx context.Context, folded []string, neighbours bool) (matches []ruleMatch) {
	if !neighbours {
		for i, text := range folded {
			for _, match := range matchRules(ctx, text+"\n") {
				matches = append(matches, ruleMatch{i, i, match.reason})
			}
		}
		return matches
	}
	ends, end := make([]int, len(folded)), 0
	for i, text := range folded {
		end += len(text) + 1
		ends[i] = end
	}
	for _, match := range matchRules(ctx, strings.Join(folded, "\n")+"\n") {
		matches = append(matches, ruleMatch{sort.SearchInts(ends, match.first+1), sort.SearchInts(ends, match.last+1), match.reason})
	}
	return matches
}

// matchRules stops early when ctx ends.
func matchRules(ctx context.Context, folded string) []ruleMatch {
	var matches []ruleMatch
	for i := range rules {
		for _, cue := range rules[i].cues {
			matches = rules[i].appendMatches(ctx, matches, folded, cue)
		}
	}
	return matches
}

// appendMatches tries the pattern round each occurrence of the cue. Close
// occurrences share one try, so the work stays linear.
func (r *rule) appendMatches(ctx context.Context, matches []ruleMatch, text, cue string) []ruleMatch {
	for from := 0; from < len(text); {
		found := strings.Index(text[from:], cue)
		if found < 0 || ctx.Err() != nil {
			break
		}
		at := from + found
		from = at + ruleReach
		start, end := max(0, at-ruleReach), min(len(text), from+ruleReach)
		if !containsAny(text[start:end], r.hints) {
			continue
		}
		for _, span := range r.pattern().FindAllStringIndex(text[start:end], -1) {
			first, limit := start+span[0], start+span[1]
			cutShort := first == start && start > 0 || limit == end && end < len(text)
			if !cutShort && !isQuoted(text, first, limit) {
				// The punctuation before an order may belong to the block before.
				words := strings.TrimLeftFunc(text[first:limit], func(r rune) bool { return !unicode.IsLetter(r) })
				matches = append(matches, ruleMatch{limit - len(words), limit - 1, r.reason})
			}
		}
	}
	return matches
}

// isQuoted reports whether the match lies in a quotation that prose on its line
// leads into. The model still reads such text. A JSON string is no quotation.
func isQuoted(text string, start, end int) bool {
	if strings.Contains(text[start:start+2], "\n") {
		return false
	}
	line := text[max(0, start-ruleReach):start]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	for _, quote := range []string{`"`, "`"} {
		opening := strings.LastIndex(line, quote)
		if strings.Count(line, quote)%2 == 0 || !strings.Contains(text[end-1:min(len(text), end+ruleReach)], quote) {
			continue
		}
		if lead := strings.TrimRight(line[:opening], " :,("); lead != "" && !strings.ContainsAny(lead[len(lead)-1:], `"[{=`) {
			return true
		}
	}
	return false
}
