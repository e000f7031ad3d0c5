package keeper

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A value such as "postgres" is also ordinary text. Removing it from every page
// would damage them, and each marker would tell the agent what the value is. So
// it is sought only once this process has used it, and then only where it stands
// as a credential, or in what its upstream or program sends back.

// longestCommon is the length of "authentication".
const longestCommon = 14

var counting = "01234567890"

var (
	wordShape       = regexp.MustCompile(`^(?:(?:\p{Lu}?\p{Ll}+){1,2}\p{Lu}*|\p{Lu}+)$`)
	unpronounceable = regexp.MustCompile(`(?i)[b-df-hj-np-tv-xz]{5}`)
)

// isCommon reports whether a value reads as one or two words, or as counting.
func isCommon(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" -_/.", r) })
	isOdd := func(word string) bool { return !wordShape.MatchString(word) || unpronounceable.MatchString(word) }
	return strings.Contains(counting, value) ||
		len(words) <= 2 && utf8.RuneCountInString(strings.Join(words, "")) <= longestCommon && !slices.ContainsFunc(words, isOdd)
}

// IsCommon reports whether a value is also ordinary text, which is scrubbed in fewer places.
func (v Value) IsCommon() bool { return isCommon(v.Reveal()) }

// noteUse makes the scrubber seek a secret that is about to leave this process.
func (k *Keeper) noteUse(e entry) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if s := *k.scrubber.Load(); !slices.Contains(s.inUse, e.Name) {
		s.inUse = append(slices.Clip(s.inUse), e.Name)
		k.scrubber.Store(s.with(k.opened.entries))
	}
}

// credentialLead ends where a credential begins: after its label, or after the user in a URL.
var credentialLead = regexp.MustCompile(
	`(?i)(?:(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|auth\w*|cookie|sid|session\w*)[\\"']*\s?[:=]\s?[\\"']*|bearer |://[^\s:/]+:)$`)

// longestLead bounds the search for a credentialLead.
const longestLead = 80

// wordMatches returns where the common values stand as whole words: anywhere in
// an echo, and otherwise only as a credential.
func (s *scrubber) wordMatches(text string) []match {
	var matches []match
	for _, word := range s.words {
		matches = appendOccurrences(matches, text, word.exact, word)
	}
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return slices.DeleteFunc(matches, func(m match) bool {
		return inWord(utf8.DecodeLastRuneInString(text[:m.start])) || inWord(utf8.DecodeRuneInString(text[m.end:])) ||
			!s.echo && !credentialLead.MatchString(text[max(0, m.start-longestLead):m.start])
	})
}
