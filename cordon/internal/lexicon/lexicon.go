// Package lexicon knows what a word is likely to be: an ordinary word, a name,
// a place, or a cue for the value next to it. The words are in lists/, under
// headings that name their tags.
package lexicon

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

//go:embed lists/*.txt
var lists embed.FS

// Lexicon is the loaded word lists. It is safe for concurrent use.
type Lexicon struct {
	words    table
	spelling spelling
}

// Load returns the lexicon, which is built on first use.
var Load = sync.OnceValue(func() *Lexicon {
	l := new(Lexicon)
	var words []string
	for word, tags := range listedWords {
		hash := hashOf(word)
		e := l.words.find(hash)
		if e.tags == 0 {
			words = append(words, word)
		}
		*e = entry{hash, e.tags | tags}
	}
	l.learnSpelling(words)
	return l
})

// listedWords yields each word of the lists with the tags of its heading.
func listedWords(yield func(string, Tags) bool) {
	files, _ := fs.Glob(lists, "lists/*.txt") // The pattern is valid, and embedded files can be read.
	for _, file := range files {
		list, _ := lists.ReadFile(file)
		var tags Tags
		for line := range strings.Lines(string(list)) {
			switch line[0] {
			case '#':
			case '[':
				tags = parseHeading(line)
			default:
				for word := range strings.FieldsSeq(line) {
					if !yield(word, tags) {
						return
					}
				}
			}
		}
	}
}

// Lookup returns the tags of a word, whatever its case and accents.
func (l *Lexicon) Lookup(word string) Tags {
	if len(word) > longestWord {
		return 0
	}
	return l.words.find(hashOf(word)).tags
}

func (l *Lexicon) lookupFolded(key []byte) Tags { return l.words.find(hashOfFolded(key)).tags }
