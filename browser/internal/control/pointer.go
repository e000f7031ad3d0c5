package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// NotReadyError says why a target cannot take input now. Nothing was sent, and it may be able to soon.
type NotReadyError struct {
	reason       string
	covered      bool
	byOwnWrapper bool // it lies under a neighbour, such as its own placeholder
}

func (e *NotReadyError) Error() string { return e.reason }

// answer is what the script says of any request.
type answer struct {
	Problem      string
	Cover        int // the id of the control that lies over the target
	ByOwnWrapper bool
}

var problems = map[string]error{
	"gone":            ErrStale,
	"changed":         errors.New("the target's words have changed since the view; look at it again"),
	"disabled":        &NotReadyError{reason: "the target is disabled"},
	"moving":          &NotReadyError{reason: "the target keeps moving"},
	"recycled":        errors.New("the target's row now shows another item than in the view; look at it again"),
	"outside":         errors.New("that point is not in the target"),
	"hidden":          &NotReadyError{reason: "the target is not shown now; open or hover over what holds it"},
	"readonly":        errors.New("the field is read-only; click it, in case it opens a picker"),
	"unfocused":       errors.New("the target does not take the focus; click it first, and give no target"),
	"no text":         errors.New("the target takes no text"),
	"no option":       errors.New("no option reads so; the view now lists them"),
	"disabled option": errors.New("that option is disabled"),
	"format":          errors.New("the field does not take that value: write 2027-03-14, 09:30, 2027-03-14T09:30, #1a2b3c, or a number on the slider's scale"),
}

func (d *document) problem(a answer) error {
	switch {
	case a.Problem != "covered":
		return problems[a.Problem]
	case d.refs[a.Cover] != 0:
		return &NotReadyError{fmt.Sprintf("the target is covered by e%d", d.refs[a.Cover]), true, a.ByOwnWrapper}
	}
	return &NotReadyError{"the target is covered by something else, such as a dialog or a banner", true, a.ByOwnWrapper}
}

// spot is where to point, in the window of some frame.
type spot struct {
	answer
	X, Y     float64
	Scrolled bool
}

// Devices are the mouse and the keyboard of one tab.
type Devices struct {
	Registry *Registry
	Tab      *devtools.Tab
	// Ready is called just before the first input is sent.
	Ready func()
	// Settle waits for what the input so far has set off.
	Settle func() error

	// Scrolled says that the page was scrolled on the way.
	Scrolled bool
	guarded  []*document
	withdrew bool // the pointer has been taken out of the way
}

// aim finds the point of the top window at which the pointer reaches a target.
// With press, each frame on the way there guards the next press.
func (in *Devices) aim(ctx context.Context, t *Target, press bool) (page.Point, error) {
	var at spot
	d, err := t.document, error(nil)
	in.disarm()
	request := map[string]any{"text": t.text, "press": press, "asViewed": t.AsViewed && press, "at": t.At}
	for err = d.call(ctx, &at, "on", "aim", cmp.Or(t.inner, t.id), request); ; {
		if err == nil {
			err = d.problem(at.answer)
		}
		if err != nil {
			in.disarm()
			return page.Point{}, err
		}
		in.guarded, in.Scrolled = append(in.guarded, d), in.Scrolled || at.Scrolled
		if d.frame.Parent == nil {
			return page.Point{at.X, at.Y}, nil
		}
		var owner handle
		if owner, err = d.frame.Owner(ctx); err != nil || in.Registry.documents[d.frame.Parent.ID] == nil {
			err = ErrStale
			continue
		}
		d = in.Registry.documents[d.frame.Parent.ID]
		err = d.call(ctx, &at, "aimThrough", owner, map[string]float64{"x": at.X, "y": at.Y}, press)
	}
}

func (in *Devices) disarm() {
	for _, d := range in.guarded {
		d.start("disarm")
	}
	in.guarded = nil
}

func (in *Devices) mouse(kind proto.InputDispatchMouseEventType, at page.Point, held bool, count int) *devtools.Call {
	return in.Tab.Session().Start(mouseEvent(kind, at, held, count))
}

func mouseEvent(kind proto.InputDispatchMouseEventType, at page.Point, held bool, count int) proto.InputDispatchMouseEvent {
	event := proto.InputDispatchMouseEvent{Type: kind, X: at[page.X], Y: at[page.Y], ClickCount: count, Buttons: new(0)}
	if held || kind == proto.InputDispatchMouseEventTypeMouseReleased {
		event.Button = proto.InputMouseButtonLeft
	}
	if held {
		event.Buttons, event.Force = new(1), 0.5
	}
	return event
}

const (
	moved    = proto.InputDispatchMouseEventTypeMouseMoved
	pressed  = proto.InputDispatchMouseEventTypeMousePressed
	released = proto.InputDispatchMouseEventTypeMouseReleased
)

var errMissed = &NotReadyError{reason: "something else came under the pointer, so the click was called off"}

// Click says how to click. Its zero value is one click of the left button.
type Click struct {
	right     bool
	count     int
	modifiers int
}

// ParseClick reads a step's button, its number of clicks, and the keys to hold down. Each may be left out.
func ParseClick(button string, count int, keys string) (Click, error) {
	const mostClicks = 3
	click := Click{right: button == "right", count: count}
	if !click.right && button != "" && button != "left" || count < 0 || count > mostClicks {
		return click, errors.New("button is left or right, and count from 1 to 3")
	}
	chord, err := ParseChord(keys)
	if click.modifiers = chord.modifiers(); keys != "" && (err != nil || chord[len(chord)-1].modifier == 0) {
		return click, errors.New("a click's key is one to hold down: Shift, Control, Alt or Meta")
	}
	return click, nil
}

// ParsePoint reads pixels written as "40,-12".
func ParsePoint(text string) (point page.Point, isPoint bool) {
	first, second, _ := strings.Cut(text, ",")
	x, errX := strconv.ParseInt(strings.TrimSpace(first), 10, 16)
	y, errY := strconv.ParseInt(strings.TrimSpace(second), 10, 16)
	return page.Point{float64(x), float64(y)}, errX == nil && errY == nil
}

// Click clicks a target.
func (in *Devices) Click(ctx context.Context, t *Target, click Click) error {
	if click.count > 1 && t.looseLabel != 0 { // Toggling twice does nothing, so the words beside the box are meant.
		t = &Target{document: t.document, id: t.looseLabel, text: t.Name}
	}
	at, err := in.aim(ctx, t, true)
	if err != nil {
		return err
	}
	defer in.disarm()
	in.Ready()
	calls := []*devtools.Call{in.mouse(moved, at, false, 0)}
	for count := range max(click.count, 1) {
		down, up := mouseEvent(pressed, at, true, count+1), mouseEvent(released, at, false, count+1)
		if down.Modifiers, up.Modifiers = click.modifiers, click.modifiers; click.right {
			down.Button, down.Buttons, up.Button = proto.InputMouseButtonRight, new(2), proto.InputMouseButtonRight
		}
		calls = append(calls, in.Tab.Session().Start(down), in.Tab.Session().Start(up))
	}
	if err := devtools.WaitAll(ctx, calls...); err != nil {
		return err
	}
	return in.checkPress(ctx)
}

// edge is where a scroll bar would be, and nothing of the page's is.
var edge = page.Point{page.WindowWidth - 2, page.WindowHeight / 2}

// Uncover takes the pointer away if a target is covered, since a menu or a tip may be open only because of it.
func (in *Devices) Uncover(ctx context.Context, reason *NotReadyError) error {
	if !reason.covered || in.withdrew {
		return nil
	}
	in.withdrew = true
	in.Ready()
	return in.mouse(moved, edge, false, 0).Wait(ctx, nil)
}

// checkPress asks the guards where the press landed. Only a press that one of
// them kept from the page may be tried again.
func (in *Devices) checkPress(ctx context.Context) error {
	for _, d := range in.guarded {
		var outcome string
		if d.call(ctx, &outcome, "disarm") != nil || outcome == "hit" { // or the click has led elsewhere
			return context.Cause(ctx)
		}
		if outcome == "missed" {
			return errMissed
		}
	}
	return errors.New("the click was sent, but the target did not get it")
}

// Hover moves the pointer over a target.
func (in *Devices) Hover(ctx context.Context, t *Target) error {
	at, err := in.aim(ctx, t, false)
	if err != nil {
		return err
	}
	in.Ready()
	return in.mouse(moved, at, false, 0).Wait(ctx, nil)
}

// directions are how far each way of scrolling turns the wheel, in windows.
var directions = map[string]page.Point{
	"down": {0, 0.9}, "up": {0, -0.9}, "right": {0.9, 0}, "left": {-0.9, 0}, "bottom": {0, 1e4}, "top": {0, -1e4},
}

// IsDirection reports whether Scroll knows a direction.
func IsDirection(direction string) bool { return directions[direction] != page.Point{} }

// Scroll turns the wheel over a target, or over the page if that is nil. With no
// direction, it scrolls the page or a box down, and anything else into view.
func (in *Devices) Scroll(ctx context.Context, t *Target, direction string) error {
	in.Scrolled = true
	if main := in.Registry.documents[in.Tab.Main().ID]; t == nil && main != nil {
		var id int
		if main.call(ctx, &id, "mainScroller") == nil && id != 0 {
			t = &Target{document: main, id: id}
		}
	}
	in.Ready()
	size := page.Point{page.WindowWidth, page.WindowHeight}
	at := edge
	if t != nil {
		var box struct {
			answer
			IsBox         bool
			Width, Height float64
		}
		if err := t.ask(ctx, &box, &box.answer, "reveal"); err != nil || direction == "" && !box.IsBox {
			return err
		}
		var err error
		if at, err = in.aim(ctx, t, false); err != nil {
			return err
		}
		size = page.Point{box.Width, box.Height}
	}
	if direction == "" {
		direction = "down"
	}
	by := directions[direction].Times(size)
	return devtools.WaitAll(ctx, in.mouse(moved, at, false, 0), in.Tab.Session().Start(proto.InputDispatchMouseEvent{
		Type: proto.InputDispatchMouseEventTypeMouseWheel, X: at[page.X], Y: at[page.Y], DeltaX: by[page.X], DeltaY: by[page.Y],
	}))
}

// Reveal scrolls the target into view.
func (t *Target) Reveal(ctx context.Context) error {
	var reply answer
	return t.ask(ctx, &reply, &reply, "reveal")
}

// ask runs a method of the script on the target, and fails with the problem that it reports in a.
func (t *Target) ask(ctx context.Context, result any, a *answer, method string, args ...any) error {
	if err := t.document.call(ctx, result, "on", append([]any{method, t.id}, args...)...); err != nil {
		return err
	}
	return t.document.problem(*a)
}
