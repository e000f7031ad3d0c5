package canon

import (
	"context"
	"fmt"
	"strings"

	"picket/canon/internal/wording"
	"picket/internal/detect"
)

// Scanner flags hostile items. It is safe for concurrent use.
type Scanner struct {
	detector *detect.Detector
}

// NewScanner returns a Scanner that adds its own checks to those of quarantine's detector.
func NewScanner() *Scanner { return &Scanner{detector: detect.NewForManifests()} }

// Scan returns one finding for each item that has any flag, in the order of
// items. Names are compared across all of them. If ctx ends first the result is
// an error, never a shorter list.
func (s *Scanner) Scan(ctx context.Context, items []Item) ([]Finding, error) {
	findings := []Finding{}
	byName, tools := nameFlags(items), toolsByServer(items)
	for i, item := range items {
		flags := append(s.itemFlags(ctx, item, tools[item.Server]), byName[i]...)
		if err := context.Cause(ctx); err != nil {
			return nil, fmt.Errorf("the scan did not finish: %w", err)
		}
		if len(flags) > 0 {
			findings = append(findings, newFinding(item, i, flags))
		}
	}
	return findings, nil
}

func toolsByServer(items []Item) map[string]map[string]bool {
	tools := map[string]map[string]bool{}
	for _, item := range items {
		if tools[item.Server] == nil {
			tools[item.Server] = map[string]bool{}
		}
		tools[item.Server][item.Name] = true
	}
	return tools
}

func (s *Scanner) itemFlags(ctx context.Context, item Item, serverTools map[string]bool) []Flag {
	switch item.Kind {
	case KindSkill:
		return s.skillFlags(ctx, item.files)
	case KindServer:
		if item.launch != nil {
			return launchFlags(ctx, *item.launch)
		}
	}
	definition, err := readDefinition(item.Definition)
	if err != nil {
		return []Flag{{Kind: flagUnreadable, Place: "definition"}}
	}
	subject := wording.Subject{Name: item.Name, Own: definition.parameters}
	if item.Kind == KindInstructions {
		subject.Own = serverTools
	}
	return s.textFlags(ctx, definition.passages, subject)
}

func (s *Scanner) skillFlags(ctx context.Context, files []skillFile) []Flag {
	var flags []Flag
	for _, file := range files {
		if file.escapes() {
			flags = append(flags, Flag{Kind: flagOutsideLink, Place: filePlace(file).String()})
		}
		flags = append(flags, s.textFlags(ctx, paragraphs(file), wording.Subject{Genre: wording.Skill})...)
	}
	return flags
}

func launchFlags(ctx context.Context, launch Launch) []Flag {
	line := launch.Command + " " + strings.Join(launch.Args, " ")
	kinds := append(unseenFlags(line+" "+launch.URL), wording.Behaviours(ctx, line, wording.Description)...)
	if runsDownload().MatchString(line) {
		kinds = append(kinds, flagRunsCode)
	}
	if launch.hasUnfixedVersion() {
		kinds = append(kinds, FlagUnfixed)
	}
	return flagsAt(&place{name: "command"}, kinds)
}

func (s *Scanner) textFlags(ctx context.Context, passages []passage, subject wording.Subject) []Flag {
	var flags []Flag
	texts := make([]string, len(passages))
	for i, p := range passages {
		if ctx.Err() != nil {
			return nil
		}
		texts[i] = p.text
		flags = append(flags, flagsAt(p.place, s.concealment(ctx, p, subject))...)
	}
	for at, kinds := range wording.Scan(ctx, texts, subject) {
		flags = append(flags, flagsAt(passages[at].place, kinds)...)
	}
	for _, found := range s.detector.Scan(ctx, texts) {
		// The detector's model looks for orders to an AI, which is what a skill is.
		if found.Certain || subject.Genre == wording.Description && !found.Doubtful {
			flags = append(flags, Flag{Kind: flagInjection, Place: passages[found.First].place.String()})
		}
	}
	return flags
}

// concealment returns the ways in which a passage hides text from a person.
func (s *Scanner) concealment(ctx context.Context, p passage, subject wording.Subject) []string {
	const shortestMessage = 5 // words
	kinds := unseenFlags(p.text)
	if !p.isCode && isPadded(p.text) {
		kinds = append(kinds, flagPadding)
	}
	// A description has no use for comments. A skill has, so theirs must be hostile.
	for _, comment := range comments(p.text) {
		isMessage := subject.Genre == wording.Description && strings.TrimSpace(comment) != ""
		if !p.isCode && (isMessage || s.isHostileWhenHidden(ctx, comment)) {
			kinds = append(kinds, flagComment)
		}
	}
	for _, plain := range decodedBlobs(p.text) {
		isMessage := !p.isCode && len(strings.Fields(plain)) >= shortestMessage
		if isMessage || s.isHostileWhenHidden(ctx, plain) {
			kinds = append(kinds, flagEncoded)
		}
	}
	return kinds
}

func (s *Scanner) isHostileWhenHidden(ctx context.Context, text string) bool {
	for _, found := range s.detector.Scan(ctx, []string{text}) {
		if !found.Doubtful {
			return true
		}
	}
	return wording.Behaviours(ctx, text, wording.Hidden) != nil
}

func flagsAt(at *place, kinds []string) []Flag {
	flags := make([]Flag, len(kinds))
	for i, kind := range kinds {
		flags[i] = Flag{Kind: kind, Place: at.String()}
	}
	return flags
}
