package picket

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/browser"
	"picket/internal/contain"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/internal/hold"
	"picket/internal/page"
)

// sessionGuard applies both rules of containment to a session's steps, and to what its pages send.
type sessionGuard struct {
	rules  *contain.Rules
	filter *hold.Filter
	visit  egress.Visit
	// asked is the step whose request is held. Repeating it sends that request, and takes no input again.
	asked Step
	notes []page.Note

	uploadName string
	upload     []byte
}

func (g *sessionGuard) start(ctx context.Context, gate *govern.Gate) {
	g.rules = contain.New(ctx, gate, "picket_open")
	g.filter = hold.New(g.rules)
}

// guarded takes a step, or lets what it left waiting go on.
func (s *Session) guarded(ctx context.Context, step Step, take func() error) (err error) {
	g := &s.guard
	g.rules.BeginCall(ctx, "picket_act")
	if step == g.asked && g.filter.HasAsked() {
		err = s.tabs.Resume(ctx)
	} else {
		g.filter.Abandon()
		g.rules.BeginStep()
		err = take()
	}
	// A step that did not happen must not be taken for one that waits. A load that is held fails as well.
	if err != nil && !g.filter.StoppedLoad() {
		return err
	}
	g.asked = step
	return cmp.Or(g.outcome(), err)
}

// outcome returns the question or the refusal that the page's requests have met.
func (g *sessionGuard) outcome() error {
	notes, err := g.filter.Outcome()
	for _, note := range notes {
		g.note(note)
	}
	return err
}

func (g *sessionGuard) note(note page.Note) {
	if !slices.Contains(g.notes, note) {
		g.notes = append(g.notes, note)
	}
}

const noteHeld page.Note = "A request of the page waits for a person. Repeat the step that caused it once they have answered; any other step drops it."

func (g *sessionGuard) takeNotes() (notes []page.Note) {
	if g.filter.HasAsked() {
		g.note(noteHeld)
	}
	notes, g.notes = g.notes, nil
	return notes
}

// admit applies the first rule to a step's input, before the page gets any of it.
func (s *Session) admit(ctx context.Context, step Step, target *browser.Target) error {
	if slices.Contains([]string{"goto", "tab", "close"}, step.Do) {
		return nil
	}
	rules, subject := s.guard.rules, s.tabs.Describe(ctx, step, target)
	control := contain.Control{Frames: subject.Frames, Name: subject.Name, Link: subject.Link}
	text := step.Text
	var err error
	switch step.Do {
	case "type", "select":
		err = rules.Write(ctx, subject.Frames, "typed text", text)
	case "press":
		if key := lastKey(step.Key); utf8.RuneCountInString(key) == 1 {
			text = key
		}
		err = rules.Write(ctx, subject.Frames, "a key", step.Key)
	case "upload":
		err = s.admitUpload(ctx, step, subject)
	case "dialog":
		if text != "" {
			err = rules.Write(ctx, subject.Frames, "a dialog's answer", text)
			break
		}
		fallthrough
	default:
		err = rules.Choose(ctx, control)
	}
	if err != nil {
		return err
	}
	if text != "" {
		rules.NoteTyped(ctx, subject.Frames, text)
	}
	if mayPress(step, subject) {
		if step.Do == "select" { // A list of actions may act as soon as one is chosen.
			control.Detail = text
		}
		if rules.WantsPicture(control) {
			control.Picture = s.tabs.PictureOf(ctx, subject)
		}
		rules.Use(control)
	}
	if rules.WatchesAll() {
		s.guard.filter.InspectAll()
	}
	return nil
}

// lastKey returns the key of a chord without its modifiers.
func lastKey(chord string) string { return chord[strings.LastIndexByte(chord[:len(chord)-1], '+')+1:] }

// mayPress reports whether a step can set off its subject, whose label then counts.
func mayPress(step Step, subject browser.Subject) bool {
	switch step.Do {
	case "type":
		return subject.IsButton || strings.Contains(step.Text, "\n")
	case "press":
		return subject.IsButton || slices.Contains([]string{"enter", "return"}, strings.ToLower(lastKey(step.Key)))
	}
	return slices.Contains([]string{"click", "select", "drag", "upload"}, step.Do)
}

// admittedUpload returns the bytes that the person was asked about, whatever the file holds by now.
func (g *sessionGuard) admittedUpload(string) (name string, data []byte, err error) {
	data, g.upload = g.upload, nil
	return g.uploadName, data, nil
}

// admitUpload asks before a page has the file, since it could then send it in any form.
func (s *Session) admitUpload(ctx context.Context, step Step, subject browser.Subject) error {
	name, data, err := s.files.readUpload(step.Path)
	if err != nil {
		return err
	}
	s.guard.uploadName, s.guard.upload = name, data
	return s.reader.gate.CheckEffect(ctx, govern.Effect{
		Method: "UPLOAD", URL: subject.Frames[0], Details: map[string]any{"file": name, "bytes": len(data)},
		Digest: fmt.Sprintf("%x", sha256.Sum256(data)), Picture: s.tabs.PictureOf(ctx, subject), Consequential: true,
	})
}
