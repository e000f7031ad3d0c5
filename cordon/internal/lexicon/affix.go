package lexicon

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
