package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/control"
	"picket/internal/page"
)

// Step is one thing to do in a session. It names its target by Ref or by Name.
type Step struct {
	Do     string `json:"do"`
	Ref    string `json:"ref"`
	Name   string `json:"name"` // the one control or seen text that reads so
	Text   string `json:"text"`
	Key    string `json:"key"`    // for click, the keys to hold down
	Count  int    `json:"count"`  // of clicks: 2 is a double click
	Button string `json:"button"` // of the mouse: left or right
	// To is, for drag, a ref, a name or a distance "x,y"; for click and hover, a point "x,y" in the target; for scroll, a direction.
	To     string `json:"to"`
	Path   string `json:"path"`
	URL    string `json:"url"`
	Index  int    `json:"index"` // of a tab, from 1
	Accept bool   `json:"accept"`
	Secret string `json:"secret"`
}

// stepFields lists, for each kind of step, the fields that it needs and, with a question mark, those that it may have.
var stepFields = map[string]string{
	"click": "target key? count? button? to?", "hover": "target to?", "scroll": "target? to?", "back": "", "close": "index?",
	"type": "target? text?", "select": "target text?", "wait": "text", "press": "key target?",
	"drag": "target to", "upload": "target path", "goto": "url", "tab": "index",
	"dialog": "accept? text?", "sign_in": "secret",
}

// StepKinds returns what a Step can do.
func StepKinds() []string { return slices.Sorted(maps.Keys(stepFields)) }

// Check says what is wrong with a step, whatever the page.
func (s Step) Check() error {
	fields, known := stepFields[s.Do]
	if !known {
		return fmt.Errorf("do must be one of %s", strings.Join(StepKinds(), ", "))
	}
	given := map[string]bool{
		"target": s.Ref+s.Name != "", "text": s.Text != "", "key": s.Key != "", "to": s.To != "", "path": s.Path != "",
		"url": s.URL != "", "index": s.Index != 0, "accept": s.Accept, "secret": s.Secret != "", "count": s.Count != 0, "button": s.Button != "",
	}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		needed, shown := slices.Contains(strings.Fields(fields), field), strings.Replace(field, "target", "ref or name", 1)
		if needed && !given[field] {
			return fmt.Errorf("%s needs %s", s.Do, shown)
		}
		if !needed && given[field] && !strings.Contains(fields, field+"?") {
			return fmt.Errorf("%s takes no %s", s.Do, shown)
		}
	}
	return s.checkValues()
}

func (s Step) checkValues() (err error) {
	switch s.Do {
	case "scroll":
		if s.To != "" && !control.IsDirection(s.To) {
			err = errors.New("scroll goes to up, down, left, right, top or bottom")
		}
	case "press":
		_, err = control.ParseChord(s.Key)
	case "type":
		if s.Ref+s.Name+s.Text == "" {
			err = errors.New("type needs text, or a field to empty")
		}
	case "click", "hover":
		if _, isPoint := control.ParsePoint(s.To); s.To != "" && !isPoint {
			return errors.New("to is a point in the target, in pixels from its top left corner, such as 40,12")
		}
		_, err = control.ParseClick(s.Button, s.Count, s.Key)
	}
	return err
}

// Do takes one step, and waits for what it sets off. A step that opens a dialog has succeeded.
func (s *Session) Do(ctx context.Context, step Step) error {
	if err := step.Check(); err != nil {
		return err
	}
	open := s.openDialog()
	if open != nil && step.Do != "dialog" && open.shown && open.Type == proto.PageDialogTypeAlert {
		if err := s.answer(ctx, Step{Do: "dialog", Accept: true}); err != nil {
			return err
		}
	}
	defer func() { s.stepped = true }()
	var err error
	a := s.newAction(ctx, step)
	if step.Do == "dialog" {
		a.began, err = true, s.answer(ctx, step)
	} else {
		err = s.run(ctx, a.take)
	}
	if errors.Is(err, errDialog) && a.began {
		return nil
	}
	return err
}

func (s *Session) admit(ctx context.Context, step Step, target *Target) error {
	if s.request.Admit == nil {
		return nil
	}
	return s.request.Admit(ctx, step, target)
}

// action is a step while it is taken.
type action struct {
	*Session
	Step
	devices *control.Devices
	began   bool // input has been sent
}

func (s *Session) newAction(ctx context.Context, step Step) *action {
	a := &action{Session: s, Step: step}
	a.devices = &control.Devices{Registry: s.controls, Tab: s.current.cdp, Ready: func() {
		if !a.began {
			a.began = true
			a.current.page.BeginStep(ctx)
		}
	}}
	a.devices.Settle = func() error {
		_, err := a.current.page.AwaitStep(ctx, false)
		return err
	}
	return a
}

func (a *action) take(ctx context.Context) error {
	a.devices.Tab = a.current.cdp // which may have changed, if a tab has closed
	if a.Step.Do == "wait" {
		a.began = true
		return a.wait(ctx)
	}
	target, err := a.resolve(ctx, a.Ref, a.Name, preferredRoles[a.Step.Do]...)
	if err != nil {
		return err
	}
	if err := a.admit(ctx, a.Step, target); err != nil {
		return err
	}
	if a.Step.Do == "drag" { // its other end is looked up in the same view
		return a.drag(ctx, target)
	}
	if err := a.thaw(ctx); err != nil {
		return err
	}
	if point, isPoint := control.ParsePoint(a.To); isPoint {
		target.At = &point
	}
	switch a.Step.Do {
	case "click":
		return a.click(ctx, target)
	case "hover":
		return a.input(ctx, func() error { return a.devices.Hover(ctx, target) })
	case "scroll":
		return a.input(ctx, func() error { return a.devices.Scroll(ctx, target, a.To) })
	case "type", "select":
		return a.fill(ctx, target)
	case "press":
		return a.press(ctx, target)
	case "upload":
		return a.upload(ctx, target)
	case "goto":
		return a.goTo(ctx)
	case "back":
		return a.back(ctx)
	case "tab", "close":
		return a.changeTabs(ctx)
	}
	return fmt.Errorf("%s is not a step that the browser takes", a.Step.Do)
}

// preferredRoles settle a name that a field shares with something else, such as its button.
var preferredRoles = map[string][]string{
	"type":   {"textbox", "searchbox", "combobox", "spinbutton", "slider"},
	"select": {"combobox", "listbox"},
}

// resolve returns nil if neither a ref nor a name is given.
func (a *action) resolve(ctx context.Context, ref, name string, preferred ...string) (target *Target, err error) {
	switch {
	case ref != "":
		target, err = a.controls.ByRef(ref, a.current.cdp)
	case name != "":
		var view *View
		if view, err = a.look(ctx); err != nil {
			return nil, err
		}
		shown := func(text string) bool { return a.request.Shows(ctx, view.Document, text) }
		target, err = a.controls.ByName(name, shown, preferred...)
	}
	if target != nil {
		target.AsViewed = !a.stepped
	}
	return target, err
}

// The page's own time that a target has to become ready in, and the real time that may take.
const (
	readyHorizon = 5 * time.Second
	readyTimeout = 2 * time.Second
)

// input gives input as soon as its target is ready, and waits for what that sets off.
func (a *action) input(ctx context.Context, give func() error) error {
	page := a.current.page
	err := give()
	for left, until := readyHorizon, time.Now().Add(readyTimeout); left > 0 && time.Now().Before(until); err = give() {
		reason, notReady := errors.AsType[*control.NotReadyError](err)
		if !notReady {
			break
		}
		if err := a.devices.Uncover(ctx, reason); err != nil {
			return err
		}
		passed, _, err := page.Advance(ctx, left)
		if err != nil {
			return err
		}
		left -= passed
	}
	if err != nil {
		return err
	}
	return a.awaitStep(ctx, a.devices.Scrolled)
}

func (s *Session) awaitStep(ctx context.Context, scrolled bool) error {
	downloads, err := s.current.page.AwaitStep(ctx, scrolled)
	if downloads {
		s.downloads.expected.Store(int64(answerTimeout))
	}
	return s.finish(ctx, err)
}

// finish follows up on a wait: the tabs and downloads that have begun, and a page that could not be loaded.
func (s *Session) finish(ctx context.Context, err error) error {
	if err == nil {
		err = s.followPopups(ctx)
	}
	if err == nil {
		err = s.collectDownloads(ctx)
	}
	if err == nil {
		err = s.current.loadFailure()
	}
	return err
}

const noteChooser page.Note = "The page asks for a file. Use an upload step on the same target."

func (a *action) click(ctx context.Context, target *Target) error {
	if target.Role == "combobox" {
		if field, err := target.Field(ctx); err == nil && field.Kind == control.Select {
			return a.input(ctx, func() error { return a.devices.ToggleList(ctx, field) })
		}
	}
	click, err := control.ParseClick(a.Button, a.Count, a.Key)
	if err != nil {
		return err
	}
	err = a.input(ctx, func() error { return a.devices.Click(ctx, target, click) })
	select {
	case <-a.choosers:
		a.note(noteChooser)
	default:
	}
	return err
}
