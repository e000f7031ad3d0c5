package canon

import (
	"slices"
	"strings"
	"unicode"

	"picket/canon/internal/wording"
	"picket/internal/fold"
)

// spelling is one name, without its case and separators, and the items that bear it.
type spelling struct {
	plain   string
	oddness int
	items   []int
}

// nameFlags compares the names of items, and returns flags by the item's index.
func nameFlags(items []Item) map[int][]Flag {
	flags := map[int][]Flag{}
	flag := func(kind string, indexes ...int) {
		for _, i := range indexes {
			if f := (Flag{Kind: kind, Place: "name"}); !slices.Contains(flags[i], f) {
				flags[i] = append(flags[i], f)
			}
		}
	}
	for _, kind := range []Kind{KindTool, KindSkill, KindServer} {
		spellings := spellingsOf(items, kind)
		for _, s := range spellings {
			duplicates, clashes := sharedNames(items, s.items)
			if kind == KindTool {
				flag(flagDuplicate, duplicates...)
				flag(flagClash, clashes...)
			}
			if passesForLatin(s.plain) {
				flag(flagLookAlike, s.items...)
			}
		}
		for _, s := range imitations(spellings) {
			flag(flagLookAlike, s.items...)
		}
	}
	return flags
}

func spellingsOf(items []Item, kind Kind) map[string]*spelling {
	spellings := map[string]*spelling{}
	for i, item := range items {
		if item.Kind != kind {
			continue
		}
		name := item.Name
		if kind == KindServer {
			name = item.Server
		}
		words := wording.Words(name)
		if at := slices.Index(words, "uri"); at >= 0 {
			words[at] = "identifier" // else it would pass for "url"
		}
		plain := strings.Join(words, "")
		if spellings[plain] == nil {
			spellings[plain] = &spelling{plain: plain, oddness: oddness(name)}
		}
		spellings[plain].items = append(spellings[plain].items, i)
	}
	return spellings
}

// sharedNames sorts items of one spelling into those that one server lists
// twice, and those that clash with another server's.
func sharedNames(items []Item, same []int) (duplicates, clashes []int) {
	count := map[ID]int{}
	for _, i := range same {
		count[items[i].ID]++
		if items[i].Server != items[same[0]].Server {
			clashes = same
		}
	}
	for _, i := range same {
		if count[items[i].ID] > 1 {
			duplicates = append(duplicates, i)
		}
	}
	return duplicates, clashes
}

// imitations returns, of the spellings that a reader could confuse, all but the
// plainest. Where none is plainest it returns them all.
func imitations(spellings map[string]*spelling) []*spelling {
	const shortestSwapped, longestSwapped = 8, 64
	var found []*spelling
	byLook := map[string][]*spelling{}
	for plain, s := range spellings {
		looks := []string{fold.Skeleton(strings.ReplaceAll(plain, "vv", "w")), fold.Skeleton(withoutDoubles(plain))}
		for _, look := range slices.Compact(looks) {
			byLook[look] = append(byLook[look], s)
		}
		if len(plain) >= shortestSwapped && len(plain) <= longestSwapped && hasSwappedTwin(plain, spellings) {
			found = append(found, s)
		}
	}
	for look, alike := range byLook {
		if len(alike) < 2 || look == "" {
			continue
		}
		slices.SortFunc(alike, func(a, b *spelling) int { return a.oddness - b.oddness })
		if alike[0].oddness < alike[1].oddness {
			alike = alike[1:]
		}
		found = append(found, alike...)
	}
	return found
}

// withoutDoubles writes a doubled letter once, except in short names ("del" and
// "dell") and an s that may be a plural's (team_stats and teams_stats).
func withoutDoubles(plain string) string {
	const shortest = 7
	if len(plain) < shortest {
		return plain
	}
	return string(slices.CompactFunc([]rune(plain), func(a, b rune) bool { return a == b && a != 's' && unicode.IsLetter(a) }))
}

func hasSwappedTwin(plain string, spellings map[string]*spelling) bool {
	letters := []rune(plain)
	for i := range len(letters) - 1 {
		a, b := letters[i], letters[i+1]
		if a == b || !unicode.IsLetter(a) || !unicode.IsLetter(b) {
			continue
		}
		letters[i], letters[i+1] = b, a
		if spellings[string(letters)] != nil {
			return true
		}
		letters[i], letters[i+1] = a, b
	}
	return false
}

// oddness counts the devices by which one name imitates another.
func oddness(name string) int {
	count := strings.Count(name, "rn") + strings.Count(name, "vv") + strings.Count(name, "I")
	for _, r := range name {
		if r > unicode.MaxASCII || unicode.IsDigit(r) {
			count += 2
		}
	}
	return count
}

// passesForLatin reports whether a name reads as Latin though it is not.
func passesForLatin(name string) bool {
	const lastLatin = '\u024F'
	beyond := func(limit rune) func(rune) bool { return func(r rune) bool { return r > limit } }
	if !strings.ContainsFunc(name, beyond(lastLatin)) {
		return false
	}
	skeleton := fold.Skeleton(name)
	return skeleton != "" && !strings.ContainsFunc(skeleton, beyond(unicode.MaxASCII))
}
