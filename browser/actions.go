package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/control"
	"picket/internal/page"
)

// fill types into a field, or chooses an option.
func (a *action) fill(ctx context.Context, target *Target) error {
	if target == nil {
		return a.input(ctx, func() error { return a.devices.TypeAtFocus(ctx, a.Text) })
	}
	field, err := target.Field(ctx)
	if err != nil {
		return err
	}
	native := field.Kind == control.Select || field.Kind == control.List
	if a.Step.Do == "select" && !native {
		return a.choose(ctx, field)
	}
	err = a.input(ctx, func() error { return a.devices.Type(ctx, field, a.Text) })
	if err == nil && (native || field.Kind == control.Formatted) {
		err = field.CheckValue(ctx)
	}
	return err
}

// choose picks from a list that the page draws itself: it opens the list, unless
// the option is shown already, and clicks the option.
func (a *action) choose(ctx context.Context, list control.Field) error {
	roles := []string{"option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"}
	openers := []func() error{func() error { return a.devices.Click(ctx, list.Target, control.Click{}) }}
	if list.Kind == control.Text {
		openers = append(openers, func() error { return a.devices.Type(ctx, list, a.Text) })
	}
	option, err := a.resolve(ctx, "", a.Text, roles...)
	for i, open := range openers {
		if err == nil && (option.Role == "option" || i > 0) {
			break
		}
		if err := errors.Join(a.thaw(ctx), a.input(ctx, open)); err != nil {
			return err
		}
		option, err = a.resolve(ctx, "", a.Text, roles...)
	}
	if err != nil {
		return fmt.Errorf("the list was opened, but %w", err)
	}
	if err := errors.Join(a.admit(ctx, Step{Do: "click"}, option), a.thaw(ctx)); err != nil {
		return err
	}
	return a.input(ctx, func() error { return a.devices.Click(ctx, option, control.Click{}) })
}

func (a *action) press(ctx context.Context, target *Target) error {
	chord, err := control.ParseChord(a.Key)
	if err != nil {
		return err
	}
	if err := a.input(ctx, func() error { return a.devices.Press(ctx, target, chord) }); err != nil {
		return err
	}
	if strings.HasSuffix(strings.ToLower(a.Key), "tab") {
		if focused := a.controls.Focused(ctx, a.current.cdp); focused != nil {
			a.note(page.Note(fmt.Sprintf("The focus has moved to e%d.", focused.Ref)))
		}
	}
	return nil
}

func (a *action) drag(ctx context.Context, from *Target) error {
	if distance, isPoint := control.ParsePoint(a.To); isPoint {
		if err := a.thaw(ctx); err != nil {
			return err
		}
		return a.input(ctx, func() error { return a.devices.DragBy(ctx, from, distance, a.drags) })
	}
	ref, name := "", a.To
	if control.IsRef(a.To) {
		ref, name = a.To, ""
	}
	to, err := a.resolve(ctx, ref, name)
	if err != nil {
		return fmt.Errorf("to: %w", err)
	}
	if err := a.admit(ctx, a.Step, to); err != nil {
		return err
	}
	if err := a.thaw(ctx); err != nil {
		return err
	}
	return a.input(ctx, func() error { return a.devices.Drag(ctx, from, to, a.drags) })
}

// upload gives a file to a file input, or to the one that a click on the target opens.
func (a *action) upload(ctx context.Context, target *Target) error {
	name, data, err := a.request.ReadUpload(a.Path)
	if err != nil {
		return err
	}
	field, err := target.Field(ctx)
	if err != nil {
		return err
	}
	if field.Kind == control.File {
		return a.input(ctx, func() error { return a.devices.SetFile(ctx, field, name, data) })
	}
	if err := a.input(ctx, func() error { return a.devices.Click(ctx, target, control.Click{}) }); err != nil {
		return err
	}
	var chooser proto.PageFileChooserOpened
	select {
	case event := <-a.choosers:
		event.Decode(&chooser)
	default:
		return errors.New("the target was clicked, but it asks for no file")
	}
	if chooser.FrameID != target.Frame().ID {
		return errors.New("the target was clicked, but it is another frame that asks for a file")
	}
	return a.input(ctx, func() error { return a.devices.AnswerChooser(ctx, chooser, name, data) })
}

func (a *action) goTo(ctx context.Context) error {
	t := a.current
	if err := checkPage(ctx, t.guard, a.URL); err != nil {
		return err
	}
	return a.input(ctx, func() error {
		a.devices.Ready()
		return a.orDownload(ctx, t.navigate(ctx, a.URL))
	})
}

func (a *action) back(ctx context.Context) error {
	t := a.current
	history, err := proto.PageGetNavigationHistory{}.Call(t.cdp.Session().With(ctx))
	if err != nil {
		return err
	}
	if history.CurrentIndex < 1 || history.Entries[history.CurrentIndex-1].URL == "about:blank" {
		return errors.New("this tab has no earlier page")
	}
	return a.input(ctx, func() error {
		a.devices.Ready()
		t.page.ExpectDocument()
		return t.cdp.Session().Do(ctx, proto.PageNavigateToHistoryEntry{EntryID: history.Entries[history.CurrentIndex-1].ID}, nil)
	})
}

// changeTabs goes to a tab, or closes one.
func (a *action) changeTabs(ctx context.Context) error {
	t, err := a.tabAt(a.Index)
	switch {
	case err != nil:
		return err
	case a.Step.Do == "tab":
		a.current = t
		return a.finish(ctx, t.page.CatchUp(ctx))
	case len(a.allTabs()) == 1:
		return errors.New("that is the only tab; a close step without an index ends the session")
	}
	t.cdp.Close()
	return a.dropClosedTabs()
}

// The page's own time that a text has to appear in, and the real time that may take.
const (
	waitHorizon = 30 * time.Second
	waitTimeout = 10 * time.Second
	// lookInterval is how often a page whose text has the same length is measured again.
	lookInterval = 500 * time.Millisecond
)

// wait returns once the view shows a text.
func (a *action) wait(ctx context.Context) error {
	left, until := waitHorizon, time.Now().Add(waitTimeout)
	for {
		view, err := a.look(ctx)
		if err != nil || a.request.Shows(ctx, view.Document, a.Text) {
			return err
		}
		if time.Now().After(until) {
			return fmt.Errorf("the text did not appear within %v", waitTimeout)
		}
		if err := a.thaw(ctx); err != nil {
			return err
		}
		for changed, since := false, time.Duration(0); !changed && since < lookInterval; {
			var passed time.Duration
			if passed, changed, err = a.current.page.Advance(ctx, left); err != nil {
				return err
			}
			left, since = left-passed, since+passed
		}
		if err := a.finish(ctx, nil); err != nil {
			return err
		}
	}
}
