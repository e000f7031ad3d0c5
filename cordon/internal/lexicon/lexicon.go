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

// Tags is a set of facts about a word.
type Tags uint64

// What a word is.
const (
	Common   Tags = 1 << iota // an ordinary word
	Function                  // a word of grammar
	Article
	Pronoun
	Month
	Place
	Proper   // the name of something that is neither a person nor a place
	Attested // a rare word, or one that the web often capitalises: no name, unless listed as one
	Given
	Surname

	// What it says about names beside it.
	Title
	NameLabel
	PersonBefore
	PersonAfter
	Addressing // with "to", "of" or "from", comes before a person
	NameSuffix
	Particle
	Organisation
	PlaceBefore
	Determiner // an article that a person's name seldom takes
	ProductAdjective

	// What it says about addresses.
	AddressCue
	Street       // ends the name of a street, and little else
	StreetWord   // may end the name of a street
	StreetBefore // starts the name of a street
	StreetAfter  // ends the name of a street, before the house number
	Unit

	// What it says about numbers.
	PhoneCue
	PhoneAfter
	CardCue
	SSNCue
	IDCue
	AccountCue
	SecurityCodeCue
	RecordCue
	IPCue
	VersionCue
	OtherNumber
	Filler
)

// Has reports whether any of the wanted tags is set.
func (t Tags) Has(wanted Tags) bool { return t&wanted != 0 }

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

func parseHeading(line string) Tags {
	headings := map[string]Tags{
		"common": Common, "function": Function, "article": Article, "pronoun": Pronoun, "month": Month,
		"place": Place, "proper": Proper, "attested": Attested, "given": Given, "surname": Surname,
		"title": Title, "namelabel": NameLabel, "person": PersonBefore, "personafter": PersonAfter,
		"addressing": Addressing, "namesuffix": NameSuffix, "particle": Particle, "organisation": Organisation, "placebefore": PlaceBefore,
		"determiner": Determiner, "productadjective": ProductAdjective,
		"addresscue": AddressCue, "street": Street, "streetword": StreetWord, "streetbefore": StreetBefore,
		"streetafter": StreetAfter, "unit": Unit, "phonecue": PhoneCue, "phoneafter": PhoneAfter,
		"cardcue": CardCue, "ssncue": SSNCue, "idcue": IDCue, "accountcue": AccountCue, "recordcue": RecordCue,
		"securitycodecue": SecurityCodeCue, "ipcue": IPCue, "versioncue": VersionCue, "othernumber": OtherNumber, "filler": Filler,
	}
	var tags Tags
	for name := range strings.FieldsSeq(strings.Trim(line, "[]\r\n")) {
		if headings[name] == 0 {
			panic("lexicon: unknown heading " + name)
		}
		tags |= headings[name]
	}
	return tags
}

// Lookup returns the tags of a word, whatever its case and accents.
func (l *Lexicon) Lookup(word string) Tags {
	if len(word) > longestWord {
		return 0
	}
	return l.words.find(hashOf(word)).tags
}

func (l *Lexicon) lookupFolded(key []byte) Tags { return l.words.find(hashOfFolded(key)).tags }

// IsInflected reports whether a word is an ordinary one with an English affix.
func (l *Lexicon) IsInflected(word string) bool {
	var buffer [longestWord]byte
	key := fold(buffer[:0], word)
	isStem := func(stem []byte) bool { return len(stem) >= 4 && l.lookupFolded(stem).Has(Common|Proper|Place) }
	for _, suffix := range englishSuffixes {
		if stem := len(key) - len(suffix); stem > 0 && string(key[stem:]) == suffix && isStem(key[:stem]) {
			return true
		}
	}
	for _, prefix := range englishPrefixes {
		if len(key) > len(prefix) && string(key[:len(prefix)]) == prefix && isStem(key[len(prefix):]) {
			return true
		}
	}
	return false
}

var (
	englishSuffixes = [...]string{"s", "es", "d", "ed", "ing", "ly", "ness", "less", "ful", "able", "ment", "ify", "ized", "ism", "ist", "ation"}
	englishPrefixes = [...]string{"un", "re", "non", "pre", "sub", "over", "auto", "multi", "anti", "micro"}
)

// IsStreet reports whether a word is a whole street's name, as Germanic and
// Finnic languages write one: Hauptstraße, Storgatan, Mannerheimintie.
func (l *Lexicon) IsStreet(word string) bool {
	var buffer [longestWord]byte
	key := fold(buffer[:0], word)
	if l.lookupFolded(key).Has(Common | Given) {
		return false
	}
	for _, ending := range streetEndings {
		if stem := len(key) - len(ending); stem >= 2 && string(key[stem:]) == ending {
			return true
		}
	}
	return false
}

var streetEndings = [...]string{
	"strasse", "straße", "str", "weg", "platz", "allee", "gasse", "damm", "ufer", "steig", "markt", "chaussee",
	"straat", "laan", "plein", "gracht", "kade", "dijk", "singel", "dreef", "steeg", "baan",
	"vej", "gade", "vænget", "stræde", "torv", "veien", "vegen", "vei", "veg", "gata", "gate", "gaten", "stien", "bakken",
	"gatan", "vagen", "vag", "grand", "torget", "stigen", "backen", "katu", "tie", "kuja", "polku", "raitti",
	"braut", "vegur", "stræti", "stigur",
}
