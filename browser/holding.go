package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// Subject is what a step acts on, in the page's own words.
type Subject struct {
	// Frames are the addresses of the frames that may get the input, the innermost first.
	Frames []string
	// Name is the label of the control that the step would set off, and Link its address.
	Name, Link string
	// IsButton says that any key or text may set it off.
	IsButton bool

	target *Target
}

// Describe returns the subject of a step, for the Admit of its session.
func (s *Session) Describe(ctx context.Context, step Step, target *Target) Subject {
	t := s.current
	if open := s.openDialog(); open != nil {
		return Subject{Frames: []string{open.URL, t.cdp.Main().URL}}
	}
	subject := Subject{Frames: []string{t.cdp.Main().URL}}
	switch {
	case target != nil:
		subject.Frames = addressesRound(current(t.cdp, target.Frame()))
	case step.Do == "press" || step.Do == "type":
		target = s.controls.Focused(ctx, t.cdp)
		for _, frame := range t.cdp.Frames()[1:] {
			focused := true // unless it says otherwise
			if _ = frame.Eval(ctx, "document.hasFocus()", &focused); focused {
				subject.Frames = append(addressesRound(frame), subject.Frames...)
			}
		}
	}
	if target == nil {
		return subject
	}
	subject.Name, subject.Link, subject.target = target.Name, target.Href, target
	subject.IsButton = slices.Contains([]string{"button", "link", "menuitem", "checkbox", "radio", "switch", "tab"}, target.Role)
	if (step.Do == "press" || step.Do == "type") && !subject.IsButton {
		subject.Name = target.SubmitLabel(ctx) // Enter in a field presses its form's button.
	}
	return subject
}

// current returns a frame with the address that it has now.
func current(tab *devtools.Tab, frame *devtools.Frame) *devtools.Frame {
	for _, now := range tab.Frames() {
		if now.ID == frame.ID {
			return now
		}
	}
	return frame
}

// A picture shows what a control belongs to. These are in CSS pixels.
const pictureWidth, pictureHeight = 720, 280

// PictureOf returns a PNG of a subject and what is round it, for a person, or nil.
func (s *Session) PictureOf(ctx context.Context, subject Subject) []byte {
	if subject.target == nil {
		return nil
	}
	middle, err := subject.target.Show(ctx)
	session := s.current.cdp.Session().With(ctx)
	metrics, errMetrics := proto.PageGetLayoutMetrics{}.Call(session)
	if err != nil || errMetrics != nil {
		return nil
	}
	capture := proto.PageCaptureScreenshot{OptimizeForSpeed: true}
	if window := metrics.CSSVisualViewport; subject.target.Frame().Parent == nil { // In a frame, it gets the whole window.
		capture.Clip = &proto.PageViewport{
			X:     max(window.PageX, min(middle[page.X]-pictureWidth/2, window.PageX+window.ClientWidth-pictureWidth)),
			Y:     max(window.PageY, min(middle[page.Y]-pictureHeight/2, window.PageY+window.ClientHeight-pictureHeight)),
			Width: pictureWidth, Height: pictureHeight, Scale: 1,
		}
	}
	shot, err := capture.Call(session)
	if err != nil {
		return nil
	}
	return shot.Data
}

// Frames returns the addresses of the current tab's frames, its own first.
func (s *Session) Frames() (addresses []string) {
	for _, frame := range s.current.cdp.Frames() {
		addresses = append(addresses, frame.URL)
	}
	return addresses
}

// Resume sends the held requests that are now allowed, and waits for what that sets off.
func (s *Session) Resume(ctx context.Context) error {
	if s.openDialog() != nil {
		return s.request.Filter.Resume(ctx)
	}
	defer func() { s.stepped = true }()
	err := s.run(ctx, func(ctx context.Context) error {
		if err := s.thaw(ctx); err != nil {
			return err
		}
		a := s.newAction(ctx, Step{})
		a.devices.Ready()
		return a.input(ctx, func() error { return s.request.Filter.Resume(ctx) })
	})
	if errors.Is(err, errDialog) {
		return nil
	}
	return err
}
