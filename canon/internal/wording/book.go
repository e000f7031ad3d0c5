package wording

import (
	_ "embed" // for cues.txt
	"fmt"
	"regexp"
	"strings"
	"sync"
)

const maxCues = 24

//go:embed cues.txt
var cueFile string

// book is the compiled form of cues.txt, which describes its own syntax.
type book struct {
	kinds      []string // the kind of behaviour that each cue points to
	lists      map[string][]string
	byFirstKey map[string][]*pattern
}

var loadBook = sync.OnceValue(func() *book {
	b, err := parseBook(cueFile)
	if err != nil {
		panic(err) // the file is built in, and every test loads it
	}
	return b
})

func parseBook(source string) (*book, error) {
	b := &book{lists: map[string][]string{}, byFirstKey: map[string][]*pattern{}}
	stepSyntax := regexp.MustCompile(`\([^)]*\)\??|\S+`)
	for line := range strings.Lines(strings.ReplaceAll(source, "\n  |", "|")) {
		var err error
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '@':
			name, choices, _ := strings.Cut(line, " = ")
			b.lists[name], err = b.expand(choices)
		case line[0] == '[':
			b.kinds = append(b.kinds, strings.Trim(line, "[]"))
		default:
			err = b.addPattern(stepSyntax.FindAllString(line, -1))
		}
		if err != nil {
			return nil, fmt.Errorf("cue %q: %w", line, err)
		}
	}
	if len(b.kinds) > maxCues {
		return nil, fmt.Errorf("more than %d cues", maxCues)
	}
	return b, nil
}

func (b *book) addPattern(fields []string) error {
	p := &pattern{cue: len(b.kinds) - 1}
	if _, err := fmt.Sscanf(fields[0], "%d/%d", &p.weight[Description], &p.weight[Skill]); err != nil {
		return fmt.Errorf("weights: %w", err)
	}
	p.weight[Hidden] = p.weight[Description]
	for _, field := range fields[1:] {
		next, err := b.parseStep(field)
		if err != nil {
			return err
		}
		p.steps = append(p.steps, next)
	}
	for key := range p.steps[0].phrases {
		b.byFirstKey[key] = append(b.byFirstKey[key], p)
	}
	return nil
}

func (b *book) parseStep(field string) (step, error) {
	if skip, isGap := gapLengths[field]; isGap {
		return step{skip: skip}, nil
	}
	field, optional := strings.CutSuffix(field, "?")
	choices, err := b.expand(strings.Trim(field, "()"))
	parsed := step{optional: optional, phrases: map[string][][]string{}}
	for _, choice := range choices {
		keys := keysOf(choice)
		parsed.phrases[keys[0]] = append(parsed.phrases[keys[0]], keys[1:])
	}
	return parsed, err
}

// expand spells out a|b|@list|verb* as plain phrases.
func (b *book) expand(choices string) ([]string, error) {
	var phrases []string
	for choice := range strings.SplitSeq(choices, "|") {
		if stem, inflected := strings.CutSuffix(choice, "*"); inflected {
			phrases = append(phrases, inflections(stem)...)
			continue
		}
		if !strings.HasPrefix(choice, "@") {
			phrases = append(phrases, choice)
			continue
		}
		if b.lists[choice] == nil {
			return nil, fmt.Errorf("no list %s", choice)
		}
		phrases = append(phrases, b.lists[choice]...)
	}
	return phrases, nil
}

// inflections over-generates: a form that is no English word never matches.
func inflections(stem string) []string {
	root := strings.TrimSuffix(stem, "e")
	doubled := stem + stem[len(stem)-1:]
	forms := []string{stem, stem + "s", stem + "es", root + "ed", root + "ing", doubled + "ed", doubled + "ing"}
	if beforeY, ok := strings.CutSuffix(stem, "y"); ok {
		forms = append(forms, beforeY+"ies", beforeY+"ied")
	}
	return forms
}

// keysOf splits a phrase as text is split, but leaves class names alone.
func keysOf(phrase string) []string {
	var keys []string
	for word := range strings.FieldsSeq(phrase) {
		if word[0] < 0x80 && word == strings.ToUpper(word) {
			keys = append(keys, word)
			continue
		}
		for sentence := range sentences(word, Subject{}) {
			for _, t := range sentence[1 : len(sentence)-1] {
				keys = append(keys, t.keys[0])
			}
		}
	}
	return keys
}
