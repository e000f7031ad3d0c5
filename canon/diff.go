package canon

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/diff"

	"picket/internal/fold"
)

// Change is one field that differs from its pin, or one file of a skill. Its
// text is the manifest's own: show it to a person, never to a model.
type Change struct {
	Field string
	// Lines start with "-" for what was pinned and "+" for what is there now.
	// Characters that cannot be seen are escaped.
	Lines []string
}

// Changes returns the differences between the item and its pin. All of an
// unpinned item is new.
func (r Review) Changes() []Change {
	if r.Item.Kind == KindSkill {
		return fileChanges(r.Pin.Definition, r.Item.Definition)
	}
	return fieldChanges("", canonical(r.Pin.Definition), canonical(r.Item.Definition))
}

func fieldChanges(field string, old, now jsontext.Value) []Change {
	if bytes.Equal(old, now) {
		return nil
	}
	before, after := parts(old), parts(now)
	sameShape := old == nil || now == nil || old.Kind() == now.Kind()
	if !sameShape || len(before)+len(after) == 0 {
		change := Change{Field: escapeUnseen(strings.TrimPrefix(field, "/"))}
		if old != nil {
			change.Lines = append(change.Lines, "- "+escapeUnseen(string(old)))
		}
		if now != nil {
			change.Lines = append(change.Lines, "+ "+escapeUnseen(string(now)))
		}
		return []Change{change}
	}
	var changes []Change
	for _, name := range keysOfBoth(before, after) {
		changes = append(changes, fieldChanges(field+"/"+name, before[name], after[name])...)
	}
	return changes
}

// parts returns the members of an object, or the elements of an array by index.
func parts(value jsontext.Value) object {
	var elements []jsontext.Value
	if json.Unmarshal(value, &elements) != nil {
		return members(value)
	}
	byIndex := object{}
	for i, element := range elements {
		byIndex[strconv.Itoa(i)] = element
	}
	return byIndex
}

func keysOfBoth(a, b object) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func fileChanges(old, now jsontext.Value) []Change {
	before, after := members(old), members(now)
	var changes []Change
	for _, name := range keysOfBoth(before, after) {
		oldFile, newFile := canonical(before[name]), canonical(after[name])
		if bytes.Equal(oldFile, newFile) {
			continue
		}
		unified := string(diff.Diff("pinned", textOfFile(oldFile), "now", textOfFile(newFile)))
		_, hunks, found := strings.Cut(unified, "\n@@")
		change := Change{Field: escapeUnseen(name)}
		if !found {
			hunks = " the same text in other bytes @@"
		}
		for line := range strings.Lines("@@" + hunks) {
			change.Lines = append(change.Lines, escapeUnseen(strings.TrimSuffix(line, "\n")))
		}
		changes = append(changes, change)
	}
	return changes
}

func textOfFile(stored jsontext.Value) []byte {
	var file skillFile
	switch {
	case json.Unmarshal(stored, &file) != nil:
		return nil
	case file.Link != "":
		return fmt.Appendf(nil, "a link to %s\n", file.Link)
	case file.Lines == nil:
		return fmt.Appendf(nil, "a large, empty or binary file with SHA-256 %s\n", file.SHA256)
	}
	return []byte(strings.Join(file.Lines, "\n"))
}

// escapeUnseen escapes the characters that draw nothing or that command a terminal.
func escapeUnseen(text string) string {
	var shown strings.Builder
	for _, r := range text {
		drawn, _ := fold.StripInvisible(string(r))
		if drawn == "" || !strconv.IsPrint(r) && r != '\t' {
			shown.WriteString(escapeToASCII(string(r)))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
