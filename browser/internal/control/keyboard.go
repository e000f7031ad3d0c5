package control

import (
	"context"
	"errors"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

// key is one key of an American keyboard.
type key struct {
	name, code, text string
	number, modifier int
}

// namedKeys holds the keys that have a name, by that name in lower case.
var namedKeys = sync.OnceValue(func() map[string]key {
	keys := map[string]key{}
	for _, k := range []input.Key{
		input.Enter, input.Tab, input.Escape, input.Backspace, input.Delete, input.Insert, input.Home, input.End, input.PageUp, input.PageDown,
		input.ArrowUp, input.ArrowDown, input.ArrowLeft, input.ArrowRight, input.ShiftLeft, input.ControlLeft, input.AltLeft, input.MetaLeft,
		input.F1, input.F2, input.F3, input.F4, input.F5, input.F6, input.F7, input.F8, input.F9, input.F10, input.F11, input.F12,
	} {
		info := k.Info()
		made := key{name: info.Key, code: info.Code, number: info.KeyCode, modifier: k.Modifier()}
		if k == input.Enter || k == input.Tab {
			made.name = info.Code
		}
		if k == input.Enter {
			made.text = "\r"
		}
		keys[strings.ToLower(made.name)] = made
	}
	for alias, name := range map[string]string{
		"ctrl": "control", "cmd": "meta", "esc": "escape", "return": "enter", "del": "delete",
		"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	} {
		keys[alias] = keys[name]
	}
	keys["space"] = keyFor(' ')
	return keys
})

// keyFor returns the key that types a character.
func keyFor(r rune) key {
	k := key{name: string(r), text: string(r)}
	if r >= ' ' && r < unicode.MaxASCII {
		info := input.Key(r).Info()
		k.code, k.number = info.Code, info.KeyCode
	}
	return k
}

// ErrBadKey says that a key has no such name.
var ErrBadKey = errors.New("unknown key: give a character or a name, such as Enter, Escape, ArrowDown or Control+A")

// Chord is keys that are held down together.
type Chord []key

// ParseChord reads a key such as "Enter" or "Control+A".
func ParseChord(text string) (Chord, error) {
	var chord Chord
	for text != "" {
		_, size := utf8.DecodeRuneInString(text) // a plus in first place is the key itself
		rest, after, _ := strings.Cut(text[size:], "+")
		name := text[:size] + rest
		k, known := namedKeys()[strings.ToLower(name)]
		if r, _ := utf8.DecodeRuneInString(name); !known && rest == "" && unicode.IsGraphic(r) {
			k, known = keyFor(r), true
		}
		if !known || after != "" && k.modifier == 0 {
			return nil, ErrBadKey
		}
		chord, text = append(chord, k), after
	}
	if len(chord) == 0 {
		return nil, ErrBadKey
	}
	return chord, nil
}

// editCommands are sent with their shortcuts, which the browser does not act on by itself on every system.
var editCommands = map[string]string{"a": "selectAll", "z": "undo", "y": "redo"}

// events returns the chord's keys going down in order and coming up in reverse.
func (c Chord) events() []proto.Request {
	events, modifiers := make([]proto.Request, 2*len(c)), 0
	for i, k := range c {
		up := proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeKeyUp, Modifiers: modifiers, Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.number}
		modifiers |= k.modifier
		switch shifted := modifiers&input.ModifierShift != 0; {
		case len(k.name) > 1:
		case shifted:
			up.Key, k.text = strings.ToUpper(k.name), strings.ToUpper(k.text)
		case modifiers != 0:
			up.Key = strings.ToLower(k.name)
		}
		down := up
		down.Type, down.Modifiers = proto.InputDispatchKeyEventTypeRawKeyDown, modifiers
		if k.text != "" && modifiers&^input.ModifierShift == 0 {
			down.Type, down.Text = proto.InputDispatchKeyEventTypeKeyDown, k.text
		}
		if command := editCommands[up.Key]; command != "" && (modifiers == input.ModifierControl || modifiers == input.ModifierMeta) {
			down.Commands = []string{command}
		}
		events[i], events[len(events)-1-i] = down, up
	}
	return events
}

// Press presses keys in a target, or in whatever has the focus if that is nil.
func (in *Devices) Press(ctx context.Context, t *Target, chord Chord) error {
	in.Ready()
	if reply := new(answer); t != nil {
		if err := t.ask(ctx, reply, reply, "takeFocus"); err != nil {
			return err
		}
	}
	last, modifiers := strings.ToLower(chord[len(chord)-1].name), chord.modifiers()
	commands := modifiers&(input.ModifierControl|input.ModifierMeta) != 0
	switch {
	case commands && last == "v", modifiers&input.ModifierShift != 0 && last == "insert":
		return in.paste(ctx)
	case commands && (last == "c" || last == "x"):
		in.Registry.copySelection(ctx, in.Tab)
	}
	return in.send(ctx, chord.events())
}

func (c Chord) modifiers() (all int) {
	for _, k := range c {
		all |= k.modifier
	}
	return all
}

// paste never lets the browser paste, since all of its contexts share one clipboard.
func (in *Devices) paste(ctx context.Context) error {
	if in.Registry.clipboard == "" {
		return errors.New("there is nothing to paste: only text that was copied from a field, and is no password, can be; use a type step")
	}
	return in.send(ctx, []proto.Request{proto.InputInsertText{Text: in.Registry.clipboard}})
}

func (r *Registry) copySelection(ctx context.Context, tab *devtools.Tab) {
	r.clipboard = ""
	for _, frame := range tab.Frames() {
		if d := r.documents[frame.ID]; d != nil && r.clipboard == "" {
			_ = d.call(ctx, &r.clipboard, "selectedText") // a frame that has gone has none
		}
	}
}

func (in *Devices) pressNamed(ctx context.Context, names ...string) error {
	var events []proto.Request
	for _, name := range names {
		chord, err := ParseChord(name)
		if err != nil {
			return err
		}
		events = append(events, chord.events()...)
	}
	return in.send(ctx, events)
}

func (in *Devices) send(ctx context.Context, events []proto.Request) error {
	calls := make([]*devtools.Call, len(events))
	for i, event := range events {
		calls[i] = in.Tab.Session().Start(event)
	}
	return devtools.WaitAll(ctx, calls...)
}

// mostKeystrokes is how many characters are typed one by one. Those before them go in at once, as if pasted.
const mostKeystrokes = 200

// typeText types a text. Several lines go into a multiline field at once, since Enter would
// send a message, and an editor would indent them again.
func (in *Devices) typeText(ctx context.Context, text string, multiline bool) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if multiline && strings.ContainsAny(text, "\n\t") {
		return in.send(ctx, []proto.Request{proto.InputInsertText{Text: text}})
	}
	for line := range strings.Lines(text) {
		line, enters := strings.CutSuffix(line, "\n")
		if err := in.send(ctx, keystrokes(line)); err != nil || !enters {
			return err
		}
		// A framework takes in what was typed a moment later, and no person is faster than that.
		if err := in.Settle(); err != nil {
			return err
		}
		if err := in.pressNamed(ctx, "Enter"); err != nil {
			return err
		}
	}
	return nil
}

func keystrokes(line string) []proto.Request {
	var events []proto.Request
	letters := []rune(line)
	if pasted := len(letters) - mostKeystrokes; pasted > 0 {
		events, letters = append(events, proto.InputInsertText{Text: string(letters[:pasted])}), letters[pasted:]
	}
	for _, r := range letters {
		if unicode.IsControl(r) {
			events = append(events, proto.InputInsertText{Text: string(r)})
		} else {
			events = append(events, Chord{keyFor(r)}.events()...)
		}
	}
	return events
}
