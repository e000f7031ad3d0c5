package lexicon

import (
	"strings"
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
	Product // follows a product's name, as in "Claude Code"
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

func parseHeading(line string) Tags {
	headings := map[string]Tags{
		"common": Common, "function": Function, "article": Article, "pronoun": Pronoun, "month": Month,
		"place": Place, "proper": Proper, "attested": Attested, "given": Given, "surname": Surname,
		"title": Title, "namelabel": NameLabel, "person": PersonBefore, "personafter": PersonAfter,
		"addressing": Addressing, "namesuffix": NameSuffix, "particle": Particle, "organisation": Organisation, "placebefore": PlaceBefore,
		"determiner": Determiner, "product": Product, "productadjective": ProductAdjective,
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
