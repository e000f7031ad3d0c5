package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFile edits JSON, with or without comments, by changing only the bytes that must
// change. A path is a series of member names and indexes. The first error stops all later edits.
type jsonFile struct {
	text string
	root hujson.Value
	err  error
}

func parseJSON(text string) *jsonFile {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	f := &jsonFile{}
	if f.splice(0, 0, text); f.err == nil && f.root.Value.Kind() != '{' {
		f.err = errors.New("it is not a JSON object")
	}
	return f
}

func (f *jsonFile) splice(start, end int, text string) {
	if f.err == nil {
		f.text = f.text[:start] + text + f.text[end:]
		f.root, f.err = hujson.Parse([]byte(f.text))
	}
}

func (f *jsonFile) result() (string, error) { return f.text, f.err }

// element is a member of an object, from its name on, or an item of an array.
type element struct {
	name        string
	first, last *hujson.Value
}

func elementsOf(container *hujson.Value) (all []element) {
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			all = append(all, element{m.Name.Value.(hujson.Literal).String(), &m.Name, &m.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, element{strconv.Itoa(i), &c.Elements[i], &c.Elements[i]})
		}
	}
	return all
}

// indexOf returns the last element of a name, which is the one that clients read, or -1.
func indexOf(all []element, name string) int {
	for i, e := range slices.Backward(all) {
		if e.name == name {
			return i
		}
	}
	return -1
}

func (f *jsonFile) find(path ...string) *hujson.Value {
	if f.err != nil {
		return nil
	}
	value := &f.root
	for _, name := range path {
		all := elementsOf(value)
		at := indexOf(all, name)
		if at < 0 {
			return nil
		}
		value = all[at].last
	}
	return value
}

// get returns a decoded value, or nil if there is none.
func (f *jsonFile) get(path ...string) (decoded any) {
	if value := f.find(path...); value != nil {
		standard := value.Clone()
		standard.Standardize()
		f.err = json.Unmarshal(standard.Pack(), &decoded)
	}
	return decoded
}

// set replaces or adds a member, and adds the objects that lead to it.
func (f *jsonFile) set(value any, path ...string) {
	parent, name := path[:len(path)-1], path[len(path)-1]
	switch old, container := f.find(path...), f.find(parent...); {
	case f.err != nil:
	case old != nil:
		f.splice(old.StartOffset, old.EndOffset, f.encode(value, f.indentAt(old.StartOffset)))
	case container == nil:
		f.set(map[string]any{name: value}, parent...)
	case container.Value.Kind() != '{':
		f.err = fmt.Errorf("its %q is not an object", strings.Join(parent, "."))
	default:
		f.addLast(container, quoted(name)+": ", value)
	}
}

// push adds an item to the end of an array, which it adds if need be.
func (f *jsonFile) push(item any, path ...string) {
	switch array := f.find(path...); {
	case array == nil:
		f.set([]any{item}, path...)
	case array.Value.Kind() != '[':
		f.err = fmt.Errorf("its %q is not a list", strings.Join(path, "."))
	default:
		f.addLast(array, "", item)
	}
}

// addLast writes an element on a line of its own, after any comment on the one before.
func (f *jsonFile) addLast(container *hujson.Value, prefix string, value any) {
	outer, all := f.indentAt(container.StartOffset), elementsOf(container)
	indent, closer := outer+f.indentUnit(), container.EndOffset-1
	text := f.newline() + indent + prefix + f.encode(value, indent)
	end := len(strings.TrimRight(f.text[:closer], space))
	if len(all) == 0 {
		f.splice(end, closer, text+f.newline()+outer)
		return
	}
	last := all[len(all)-1].last
	if f.commaAfter(last) >= 0 {
		f.splice(end, end, text+",")
	} else {
		f.splice(last.EndOffset, end, ","+f.text[last.EndOffset:end]+text)
	}
}

const space = " \t\r\n"

func (f *jsonFile) commaAfter(value *hujson.Value) int {
	if at := value.EndOffset + len(value.AfterExtra); f.text[at] == ',' {
		return at
	}
	return -1
}

// remove takes an element out with its comma. Comments stay.
func (f *jsonFile) remove(path ...string) {
	if f.find(path...) == nil {
		return
	}
	all := elementsOf(f.find(path[:len(path)-1]...))
	at := indexOf(all, path[len(path)-1])
	start, end := len(strings.TrimRight(f.text[:all[at].first.StartOffset], space)), all[at].last.EndOffset
	if rest, _, _ := strings.Cut(f.text[end:], "\n"); bytes.Contains(all[at].first.BeforeExtra, []byte("//")) && strings.Trim(rest, ","+space) != "" {
		start = all[at].first.StartOffset // Or the rest of its line would join the comment before it.
	}
	switch comma := f.commaAfter(all[at].last); {
	case comma >= 0:
		f.splice(start, comma+1, f.text[end:comma])
	case at > 0:
		comma = f.commaAfter(all[at-1].last)
		f.splice(comma, end, f.text[comma+1:start])
	default:
		f.splice(start, end, "")
	}
}

// prune removes the containers on a path that hold nothing, not even a comment.
func (f *jsonFile) prune(path ...string) {
	for ; len(path) > 0 && f.isEmpty(path...); path = path[:len(path)-1] {
		f.remove(path...)
	}
}

func (f *jsonFile) isEmpty(path ...string) bool {
	value := f.find(path...)
	return value != nil && strings.Trim(f.text[value.StartOffset:value.EndOffset], "{}[]"+space) == ""
}

func (f *jsonFile) newline() string { return newlineOf(f.text) }

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (f *jsonFile) indentAt(offset int) string {
	line := f.text[strings.LastIndexByte(f.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (f *jsonFile) indentUnit() string {
	if all := elementsOf(&f.root); len(all) > 0 && f.indentAt(all[0].first.StartOffset) != "" {
		return f.indentAt(all[0].first.StartOffset)
	}
	return "  "
}

func (f *jsonFile) encode(value any, indent string) string {
	return strings.ReplaceAll(encoded(value, indent, f.indentUnit()), "\n", f.newline())
}

// quoted returns a string as both JSON and TOML write it.
func quoted(text string) string { return encoded(text, "", "") }

func encoded(value any, indent, unit string) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, unit)
	_ = encoder.Encode(value) // Only strings, numbers, lists and maps are written.
	return strings.TrimSpace(text.String())
}
