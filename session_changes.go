package picket

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/extract"
	"picket/internal/page"
)

const (
	noteUnchanged page.Note = "Nothing on the page changed."
	noteChanges   page.Note = "Only the lines that changed are shown."

	// What is said of lines that have gone.
	mostGoneLines, longestGoneLine = 5, 80
)

// keepChanges narrows a result to the lines that differ between two views, unless those are most of it.
func (r *Reader) keepChanges(ctx context.Context, result *Result, before, after string, maxLength int) {
	read := result.reading
	text, places := changedLines(before, after)
	if places > 1 { // Lines from different places become neighbours, and are screened as such.
		if screened := r.screener.Text(ctx, text); len(screened.Withheld()) > 0 {
			return
		}
	}
	length := utf8.RuneCountInString(text)
	if length > min(maxLength, DefaultMaxLength/2) || length >= result.part.Total && before != after {
		return
	}
	note := noteChanges
	if text == "" {
		note = noteUnchanged
	}
	read.notes, read.terse = append(read.notes, note), true
	result.part = extract.Part{Text: text, Total: result.part.Total}
}

// changedLines returns the lines that are new, in their order, then a mention of those that have gone.
// It also counts the places that they come from.
func changedLines(before, after string) (text string, places int) {
	old, now := nonBlankLines(before), nonBlankLines(after)
	keptOld, keptNow := commonLines(old, now)
	var out, gone []string
	for i, line := range now {
		if keptNow[i] {
			continue
		}
		if i == 0 || keptNow[i-1] {
			if places++; len(out) > 0 {
				out = append(out, "")
			}
		}
		out = append(out, line)
	}
	// A line that has moved, or whose controls are still there, has not gone.
	staying := map[string]bool{}
	for _, line := range out {
		staying[line] = true
		for _, control := range controlPattern.FindAllStringSubmatch(line, -1) {
			staying[control[1]] = true
		}
	}
	for i, line := range old {
		if first := controlPattern.FindStringSubmatch(line); !keptOld[i] && !staying[line] && (first == nil || !staying[first[1]]) {
			gone = append(gone, line)
		}
	}
	if len(gone) > 0 {
		out, places = append(out, "", describeGone(gone)), places+len(gone)
	}
	return strings.TrimLeft(strings.Join(out, "\n"), "\n"), places
}

// controlPattern matches a control in a view, with its ref and its name.
var controlPattern = regexp.MustCompile(`\[(e\d+) [a-z]+(?: ("(?:[^"\\]|\\.)*"))?(?:[^"\]]|"(?:[^"\\]|\\.)*")*\]`)

// describeGone lists short lines without their refs, which no longer work, and counts the rest.
func describeGone(lines []string) string {
	if len(lines) > mostGoneLines {
		return fmt.Sprintf("[picket: %d lines have gone]", len(lines))
	}
	var text strings.Builder
	text.WriteString("[picket: these have gone]")
	for _, line := range lines {
		line = cmp.Or(strings.TrimSpace(strings.ReplaceAll(controlPattern.ReplaceAllString(line, "$2"), "~~", "")), "a control")
		if len(line) > longestGoneLine {
			line = line[:max(strings.LastIndexByte(line[:longestGoneLine], ' '), 0)] + "…"
		}
		fmt.Fprintf(&text, "\n~~%s~~", line)
	}
	return text.String()
}

func nonBlankLines(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// commonLines marks the lines that both lists have in the same order: the longest
// such sequence, with the nth copy of a line in one paired to its nth in the other.
func commonLines(old, now []string) (keptOld, keptNow []bool) {
	keptOld, keptNow = make([]bool, len(old)), make([]bool, len(now))
	start, oldEnd, nowEnd := 0, len(old), len(now)
	for ; start < min(oldEnd, nowEnd) && old[start] == now[start]; start++ {
		keptOld[start], keptNow[start] = true, true
	}
	for ; start < min(oldEnd, nowEnd) && old[oldEnd-1] == now[nowEnd-1]; oldEnd, nowEnd = oldEnd-1, nowEnd-1 {
		keptOld[oldEnd-1], keptNow[nowEnd-1] = true, true
	}
	places := map[string][]int{}
	for i := start; i < oldEnd; i++ {
		places[old[i]] = append(places[old[i]], i)
	}
	type pair struct {
		old, now int
		previous *pair
	}
	var ends []*pair // of the best sequence of each length
	for i := start; i < nowEnd; i++ {
		left := places[now[i]]
		if len(left) == 0 {
			continue
		}
		p := &pair{old: left[0], now: i}
		places[now[i]] = left[1:]
		length, _ := slices.BinarySearchFunc(ends, p.old, func(end *pair, old int) int { return end.old - old })
		if length > 0 {
			p.previous = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, nil)
		}
		ends[length] = p
	}
	if len(ends) > 0 {
		for p := ends[len(ends)-1]; p != nil; p = p.previous {
			keptOld[p.old], keptNow[p.now] = true, true
		}
	}
	return keptOld, keptNow
}
