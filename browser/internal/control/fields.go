package control

import (
	"context"
	"errors"
	"fmt"
	"math"
	"mime"
	"path"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

// Kind says how a target takes a value.
type Kind string

// The kinds. Any other target is none of them.
const (
	Text      Kind = "text"
	Formatted Kind = "formatted" // a date, a time, a colour or a range
	Select    Kind = "select"
	List      Kind = "list"   // a select that shows several options
	Slider    Kind = "slider" // a slider or a spinner that the page draws itself
	File      Kind = "file"
)

// Field is a target with its Kind. A label stands for its control.
type Field struct {
	*Target
	Kind  Kind
	value float64 // a Slider's
}

// Field returns how the target takes a value.
func (t *Target) Field(ctx context.Context) (Field, error) {
	var reply struct {
		answer
		ID    int
		Kind  Kind
		Value float64
	}
	err := t.ask(ctx, &reply, &reply.answer, "kind")
	field := *t
	if field.id = reply.ID; reply.Kind != "" {
		field.text = ""
	}
	return Field{&field, reply.Kind, reply.Value}, err
}

// Adopt makes a target of an element in a frame's isolated world.
func (r *Registry) Adopt(ctx context.Context, tab *devtools.Tab, frame *devtools.Frame, element proto.RuntimeRemoteObjectID) (*Target, error) {
	for outer := frame.Parent; outer != nil; outer = outer.Parent {
		if _, err := r.documentOf(ctx, tab, outer); err != nil {
			return nil, err
		}
	}
	d, err := r.documentOf(ctx, tab, frame)
	if err != nil {
		return nil, err
	}
	t := &Target{document: d}
	return t, d.call(ctx, &t.id, "idOf", element)
}

// Focused returns the control of the latest view that has the focus, or nil.
func (r *Registry) Focused(ctx context.Context, tab *devtools.Tab) *Target {
	frames := tab.Frames()
	for i := range frames { // a frame that has lost the focus keeps no active element
		var id int
		if d := r.documents[frames[i].ID]; d != nil && d.call(ctx, &id, "focused") == nil && d.refs[id] != 0 {
			return r.targets[d.refs[id]]
		}
	}
	return nil
}

// Type replaces a field's content.
func (in *Devices) Type(ctx context.Context, field Field, text string) error {
	switch field.Kind {
	case Formatted, Select, List:
		return in.SetValue(ctx, field, text)
	case File:
		return errors.New("the field takes a file; use an upload step")
	}
	if err := in.approach(ctx, field); err != nil {
		return err
	}
	var focus struct {
		answer
		Selected, Empty, Multiline, Mac bool
	}
	if err := field.ask(ctx, &focus, &focus.answer, "focus"); err != nil {
		return err
	}
	if field.Kind == Slider {
		return in.slide(ctx, field, text)
	}
	var keys []string
	if !focus.Selected {
		keys = append(keys, map[bool]string{false: "Control+A", true: "Meta+A"}[focus.Mac])
	}
	// An editor would put a typed quote or bracket round the selection.
	if !focus.Empty && (text == "" || !focus.Selected) {
		keys = append(keys, "Backspace")
	}
	if err := in.pressNamed(ctx, keys...); err != nil {
		return err
	}
	return in.typeText(ctx, text, focus.Multiline)
}

// TypeAtFocus types where the focus is, and replaces only what is selected there.
func (in *Devices) TypeAtFocus(ctx context.Context, text string) error {
	in.Ready()
	return in.typeText(ctx, text, false)
}

// approach makes sure that a person could get at a field. It clicks one that
// may hand the focus on, or whose frame has to get the focus first.
func (in *Devices) approach(ctx context.Context, field Field) error {
	if field.Kind == "" && field.Role != "" && field.Role != "textbox" && field.Role != "combobox" && field.Role != "searchbox" && field.Role != "spinbutton" {
		return problems["no text"]
	}
	if field.Kind == "" && field.Ref == 0 && field.text != "" {
		return errors.New("that text is no field; give the field's ref")
	}
	var err error
	if field.Kind == "" || field.Kind == Text && field.Frame().Parent != nil {
		err = in.Click(ctx, field.Target, Click{})
	} else {
		_, err = in.aim(ctx, field.Target, true)
		in.disarm()
	}
	if waiting, ok := errors.AsType[*NotReadyError](err); err != nil && (!ok || !waiting.byOwnWrapper) {
		return err
	}
	in.Ready()
	return nil
}

// SetValue chooses an option, or sets a Formatted field.
func (in *Devices) SetValue(ctx context.Context, field Field, text string) error {
	if err := in.approach(ctx, field); err != nil {
		return err
	}
	var plan struct {
		answer
		Keys []string
	}
	if err := field.ask(ctx, &plan, &plan.answer, "setValue", text); err != nil {
		return err
	}
	defer field.document.start("finishValue")
	return in.pressNamed(ctx, plan.Keys...)
}

// CheckValue fails if the page has undone the latest SetValue.
func (f Field) CheckValue(ctx context.Context) error {
	var held bool
	if f.document.call(ctx, &held, "valueHeld") == nil && !held {
		return errors.New("the page changed the value again; the view shows what it is now")
	}
	return nil
}

// ToggleList has views list a select's options, or no longer. The browser's own list could not be measured.
func (in *Devices) ToggleList(ctx context.Context, field Field) error {
	if err := in.approach(ctx, field); err != nil {
		return err
	}
	var reply answer
	return field.ask(ctx, &reply, &reply, "toggleList")
}

// slide presses arrow keys for as long as they bring a slider nearer to a number.
func (in *Devices) slide(ctx context.Context, slider Field, text string) error {
	goal, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return problems["format"]
	}
	raises := map[bool]string{true: "ArrowRight", false: "ArrowLeft"}
	if slider.Role == "spinbutton" {
		raises = map[bool]string{true: "ArrowUp", false: "ArrowDown"}
	}
	for slider.value != goal {
		before := slider.value
		if err := in.pressNamed(ctx, raises[goal > before]); err != nil {
			return err
		}
		if slider, err = slider.Field(ctx); err != nil {
			return err
		}
		if !(math.Abs(goal-slider.value) < math.Abs(goal-before)) {
			return fmt.Errorf("the arrow keys bring the slider no nearer than %v", slider.value)
		}
	}
	return nil
}

func fileArgument(name string, data []byte) map[string]any {
	kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	return map[string]any{"name": name, "type": kind, "data": data}
}

// SetFile gives a File field a file. It is sent as bytes, since the browser may be on another machine.
func (in *Devices) SetFile(ctx context.Context, field Field, name string, data []byte) error {
	in.Ready()
	var reply answer
	return field.ask(ctx, &reply, &reply, "setFiles", fileArgument(name, data))
}

// AnswerChooser gives a file to the input that opened a file chooser, which need not be in the page.
func (in *Devices) AnswerChooser(ctx context.Context, chooser proto.PageFileChooserOpened, name string, data []byte) error {
	d := in.Registry.documents[chooser.FrameID]
	if d == nil || chooser.BackendNodeID == 0 {
		return errors.New("the page asked for a file in a way that Picket cannot answer")
	}
	world, err := d.frame.World(ctx)
	if err != nil {
		return err
	}
	input, err := d.frame.Session.Start(proto.DOMResolveNode{BackendNodeID: chooser.BackendNodeID, ExecutionContextID: world}).Object(ctx)
	if err != nil {
		return err
	}
	return d.call(ctx, nil, "setFiles", input, fileArgument(name, data))
}
