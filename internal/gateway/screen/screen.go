// Package screen passes what a server sends through quarantine and cordon.
// Only the offending part of a string is replaced, by a marker; every
// other byte stays.
package screen

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"picket/cordon"
	"picket/internal/ascii"
	"picket/internal/frame"
	"picket/internal/secrets"
	"picket/quarantine"
)

const (
	// shortestOrder is the length below which ASCII text can give no order.
	shortestOrder = 16
	// longestBase64Key bounds the base64 that is also read as it stands.
	longestBase64Key = 512
	// maxNesting bounds JSON that is quoted inside JSON.
	maxNesting = 3
)

// Screen holds the guards of the way back.
type Screen struct {
	// Scrub replaces the vault's values with markers.
	Scrub      func(string) string
	Quarantine func(context.Context, string) quarantine.SafeText
	Cordon     func(text string) ([]cordon.Span, error)
}

// Tally counts what one pass took out.
type Tally struct {
	Withheld []quarantine.Item
	Redacted int
}

// Note tells the agent what the markers mean. It is empty if there are none.
func (t Tally) Note() string {
	if len(t.Withheld) == 0 && t.Redacted == 0 {
		return ""
	}
	return fmt.Sprintf("picket: %d instruction-like passage(s) withheld and %d value(s) redacted, each at a marker. "+
		"To save a file that you read, keep its markers in place, and Picket puts their text back.", len(t.Withheld), t.Redacted)
}

// JSON screens every string in value, the names of members included.
func (s Screen) JSON(ctx context.Context, value jsontext.Value) (jsontext.Value, Tally, error) {
	return s.newPass(nil).run(ctx, value)
}

func (p *pass) run(ctx context.Context, value jsontext.Value) (screened jsontext.Value, _ Tally, err error) {
	defer onPanic(func() { err = errFailed })
	screened, err = p.json(ctx, value, 0)
	if err = cmp.Or(err, p.err); err != nil {
		return nil, Tally{}, fmt.Errorf("%w: %w", errFailed, err)
	}
	return screened, p.tally, nil
}

// Text screens plain text.
func (s Screen) Text(ctx context.Context, text string) (screened string) {
	defer onPanic(func() { screened = errFailed.Error() })
	p := s.newPass(nil)
	if screened = p.text(ctx, strings.ToValidUTF8(text, "\uFFFD"), 0); p.err != nil {
		return errFailed.Error()
	}
	return screened
}

var errFailed = errors.New("the server's answer could not be screened, so it is withheld")

// onPanic is needed because progress and lists are screened outside the gate.
func onPanic(deny func()) {
	if recover() != nil {
		deny()
	}
}

// pass screens one value. Results often hold a text twice, as content and as
// structured content, so it remembers what it has done.
type pass struct {
	Screen
	seen  map[string]string
	tally Tally
	err   error
	// source has the markers of where the value came from, if that is known.
	source *markers
}

func (s Screen) newPass(source *markers) *pass {
	return &pass{Screen: s, seen: map[string]string{}, source: source}
}

// marker returns what takes the place of a text. Only the markers of a source need to tell values apart.
func (p *pass) marker(kind, text string, nesting int) string {
	switch {
	case p.source != nil:
		marker := p.source.mark(kind, text)
		r := p.source.removals[marker]
		r.isQuoted = r.isQuoted || nesting > 0
		return marker
	case kind == withheldKind:
		return markerOf(kind, len(p.tally.Withheld))
	}
	return markerOf(kind, 1)
}

func (p *pass) find(text string) []cordon.Span {
	spans, err := p.Cordon(text)
	p.err = cmp.Or(p.err, err)
	return slices.DeleteFunc(spans, func(span cordon.Span) bool {
		return string(span.Kind) == string(secrets.Generic) && isInOneTimeLink(text, span.Start)
	})
}

var oneTimeWords = strings.Fields("confirm confirmation verify verification activate activation invite invitation unsubscribe reset")

// isInOneTimeLink reports whether the value at start is the token of a link that was sent to be followed.
// Without it the link is of no use, and containment, not redaction, keeps it from leaving.
func isInOneTimeLink(text string, start int) bool {
	line := lineBefore(text, start)
	_, link, isLink := strings.Cut(line[strings.LastIndexAny(line, " \t\"'<(")+1:], "://")
	_, rest, _ := strings.Cut(link, "/")
	path, _, _ := strings.Cut(rest, "?")
	name := rest[strings.LastIndexAny(strings.TrimRight(rest, "=?"), "/?&;")+1:]
	isToken := !slices.ContainsFunc(wordsOf(name), func(word string) bool { return word != "token" && !slices.Contains(oneTimeWords, word) })
	return isLink && isToken && hasWord(path, oneTimeWords)
}

func (p *pass) json(ctx context.Context, value jsontext.Value, nesting int) (jsontext.Value, error) {
	return replaceStrings(value, func(name, text string) string {
		// The decoder skips line breaks, so one word a line would pass for base64.
		if (name == "data" || name == "blob") && !strings.ContainsAny(text, "\r\n") {
			if content, err := base64.StdEncoding.DecodeString(text); err == nil {
				return p.encoded(ctx, text, content, nesting)
			}
		}
		return p.labelled(name, p.text(ctx, text, nesting), nesting)
	}, p.number)
}

// number redacts a PIN or a phone that is written without quotes. Most long numbers are counts, times and ids.
func (p *pass) number(name, digits string) string {
	const shortestPIN, shortestPhone = 4, 7
	isPassword := len(digits) >= shortestPIN && secrets.NamesPassword(name)
	if !isPassword && (len(digits) < shortestPhone || secrets.NamesKey(name)) || !ascii.All(digits, ascii.IsDigit) {
		return digits
	}
	screened := p.labelled(name, digits, 0)
	if p.source != nil && p.source.removals[screened] != nil {
		p.source.removals[screened].isNumber = true
	}
	return screened
}

// encoded screens base64 that holds text, and leaves images and sound alone.
func (p *pass) encoded(ctx context.Context, text string, content []byte, nesting int) string {
	if utf8.Valid(content) {
		if screened := p.text(ctx, string(content), nesting); screened != string(content) {
			return base64.StdEncoding.EncodeToString([]byte(screened))
		}
	}
	if len(text) > longestBase64Key {
		return text
	}
	return p.text(ctx, text, nesting) // some keys are valid base64
}

func (p *pass) text(ctx context.Context, text string, nesting int) string {
	screened, done := p.seen[text]
	if !done {
		screened = p.screen(ctx, text, nesting)
		p.seen[text] = screened
	}
	return screened
}

// screen goes inside text that is JSON. It may be one long line, where a single
// bad string would cost all the rest, and its escapes can hide words.
func (p *pass) screen(ctx context.Context, text string, nesting int) string {
	if start := strings.TrimSpace(text); nesting < maxNesting && (strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")) {
		if value := jsontext.Value(text); value.IsValid(frame.Lenient) {
			if screened, err := p.json(ctx, value, nesting+1); err == nil {
				return string(screened)
			}
		}
	}
	// Secrets go first, so that none reaches a judge.
	scrubbed := p.Scrub(text)
	if scrubbed != text {
		p.tally.Redacted++
	}
	if p.source != nil {
		p.source.reserve(scrubbed, scrubbed == text)
	}
	text = p.redact(scrubbed, p.find(scrubbed), nesting)
	if len(text) < shortestOrder && utf8.RuneCountInString(text) == len(text) {
		return text
	}
	return p.withhold(text, p.Quarantine(ctx, text), nesting)
}

// withhold writes markers of its own, whose ids are unique in the whole value.
func (p *pass) withhold(text string, safe quarantine.SafeText, nesting int) string {
	var screened strings.Builder
	end, items := 0, safe.Withheld()
	for i, place := range safe.Places() {
		p.tally.Withheld = append(p.tally.Withheld, items[i])
		passage, isRestorable := text[place.Start:place.End], true
		if p.source != nil && hasMarker(passage) {
			passage, isRestorable = p.source.expand(passage)
		}
		marker := p.marker(withheldKind, passage, nesting)
		if !isRestorable {
			p.source.removals[marker].isUnknown = true
		}
		screened.WriteString(text[end:place.Start] + marker)
		end = place.End
	}
	return screened.String() + text[end:]
}

// labelled redacts a value that only its name shows to be secret, as in {"password": "…"}.
func (p *pass) labelled(name, value string, nesting int) string {
	if hasMarker(value) {
		return value
	}
	spans, _ := cordon.Field{Name: name, Text: value}.FindByName(p.find)
	return p.redact(value, spans, nesting)
}

func (p *pass) redact(text string, spans []cordon.Span, nesting int) string {
	if len(spans) == 0 {
		return text
	}
	var redacted strings.Builder
	end := 0
	for _, span := range spans {
		redacted.WriteString(text[end:span.Start])
		redacted.WriteString(p.marker(string(span.Kind), text[span.Start:span.End], nesting))
		end = span.End
	}
	p.tally.Redacted += len(spans)
	return redacted.String() + text[end:]
}
