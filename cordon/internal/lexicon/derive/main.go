// Command derive writes the lexicon's list of ordinary words. It reads JSON
// lines with "id" and "text" on standard input, and writes to standard output.
package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"
)

const header = `# Written by derive/main.go from the Web Content Extraction Benchmark (WCXB), CC BY 4.0.
# A word is listed for the number of pages that use it, and nothing else is kept.
`

// usage counts the pages that have a word in lower case, and with a capital.
type usage struct{ lower, capital int }

func main() {
	words := map[string]usage{}
	for pages := json.NewDecoder(os.Stdin); pages.More(); {
		var page struct{ ID, Text string }
		if err := pages.Decode(&page); err != nil {
			log.Fatal(err)
		}
		// A fifth of the pages is held out, to measure false removals on.
		if crc32.ChecksumIEEE([]byte(page.ID))%5 != 0 {
			count(words, page.Text)
		}
	}
	fmt.Print(header)
	printSection("common", words, isCommon)
	printSection("attested", words, func(u usage) bool { return !isCommon(u) && (u.lower > 0 || u.capital >= 3) })
}

func isCommon(u usage) bool { return u.lower >= 2 && u.lower*8 >= u.capital }

func count(words map[string]usage, text string) {
	seen := map[string]bool{}
	for field := range strings.FieldsSeq(text) {
		word := strings.TrimFunc(field, unicode.IsPunct)
		if seen[word] || len(word) < 2 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Latin, r) }) {
			continue
		}
		seen[word] = true
		key := strings.ToLower(word)
		use := words[key]
		if key == word {
			use.lower++
		} else {
			use.capital++
		}
		words[key] = use
	}
}

func printSection(name string, words map[string]usage, belongs func(usage) bool) {
	fmt.Printf("[%s]\n", name)
	var listed []string
	for _, word := range slices.Sorted(maps.Keys(words)) {
		if belongs(words[word]) {
			listed = append(listed, word)
		}
	}
	for line := range slices.Chunk(listed, 14) {
		fmt.Println(strings.Join(line, " "))
	}
}
