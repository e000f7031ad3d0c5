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
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"picket/cordon"
	"picket/internal/frame"
	"picket/keeper"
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
		"A marker cannot be written back.", len(t.Withheld), t.Redacted)
}

// JSON screens every string in value, the names of members included.
func (s Screen) JSON(ctx context.Context, value jsontext.Value) (screened jsontext.Value, _ Tally, err error) {
	defer onPanic(func() { err = errFailed })
	p := &pass{Screen: s, seen: map[string]string{}}
	screened, err = p.json(ctx, value, 0)
	if err = cmp.Or(err, p.err); err != nil {
		return nil, Tally{}, fmt.Errorf("%w: %w", errFailed, err)
	}
	return screened, p.tally, nil
}

// Text screens plain text.
func (s Screen) Text(ctx context.Context, text string) (screened string) {
	defer onPanic(func() { screened = errFailed.Error() })
	p := &pass{Screen: s, seen: map[string]string{}}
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
}

func (p *pass) find(text string) []cordon.Span {
	spans, err := p.Cordon(text)
	p.err = cmp.Or(p.err, err)
	return spans
}

func (p *pass) json(ctx context.Context, value jsontext.Value, nesting int) (jsontext.Value, error) {
	return replaceStrings(value, func(name, text string) string {
		// The decoder skips line breaks, so one word a line would pass for base64.
		if (name == "data" || name == "blob") && !strings.ContainsAny(text, "\r\n") {
			if content, err := base64.StdEncoding.DecodeString(text); err == nil {
				return p.encoded(ctx, text, content, nesting)
			}
		}
		return p.labelled(name, p.text(ctx, text, nesting))
	})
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
	if scrubbed := p.Scrub(text); scrubbed != text {
		text = scrubbed
		p.tally.Redacted++
	}
	text = p.redact(text, p.find(text))
	if len(text) < shortestOrder && utf8.RuneCountInString(text) == len(text) {
		return text
	}
	return p.renumbered(p.Quarantine(ctx, text))
}

// renumbered gives each marker an id that is unique in the whole value.
func (p *pass) renumbered(safe quarantine.SafeText) string {
	var markers []string
	for _, item := range safe.Withheld() {
		p.tally.Withheld = append(p.tally.Withheld, item)
		markers = append(markers, quarantine.Marker(item.ID), quarantine.Marker(fmt.Sprint("w", len(p.tally.Withheld))))
	}
	if markers == nil {
		return safe.String()
	}
	return strings.NewReplacer(markers...).Replace(safe.String())
}

// labelled redacts a value that only its name shows to be secret, as in {"password": "…"}.
func (p *pass) labelled(name, value string) string {
	if hasMarker(value) {
		return value
	}
	spans, _ := cordon.Field{Name: name, Text: value}.FindByName(p.find)
	return p.redact(value, spans)
}

func (p *pass) redact(text string, spans []cordon.Span) string {
	if len(spans) == 0 {
		return text
	}
	var redacted strings.Builder
	end := 0
	for _, span := range spans {
		redacted.WriteString(text[end:span.Start])
		redacted.WriteString(keeper.MarkerPrefix + string(span.Kind) + "]")
		end = span.End
	}
	p.tally.Redacted += len(spans)
	return redacted.String() + text[end:]
}
