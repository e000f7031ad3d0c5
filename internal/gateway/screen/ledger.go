package screen

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// The ledger forgets the sources that were used longest ago, past either limit.
const (
	maxSources     = 4096
	maxLedgerBytes = 64 << 20
)

// ErrStrayMarker refuses arguments with a marker that cannot be restored.
var ErrStrayMarker = errors.New("the arguments hold one of Picket's markers, which stands for text that you were not shown. " +
	"It can be written back only to the one file or record that it was read from, after the same words on its line. " +
	"Read that by itself and keep the marker's line, or change only the parts around it")

// Ledger remembers what was taken out of each source, so that saving a screened
// file loses nothing. It lives in memory. The zero value is empty and ready.
type Ledger struct {
	mu      sync.Mutex
	sources []source // the least recently used first
}

type source struct {
	Access
	markers *markers
	size    int
	readers int // how many results are being screened
}

// Screen is s.JSON for the result of a call, and records what it takes out.
func (l *Ledger) Screen(ctx context.Context, s Screen, call Access, result jsontext.Value) (jsontext.Value, Tally, error) {
	if len(call.places) == 0 || call.isReport {
		return s.JSON(ctx, result)
	}
	m := l.open(call)
	m.mu.Lock()
	p := s.newPass(m)
	screened, tally, err := p.run(ctx, result)
	if err == nil && tally.Note() != "" {
		// What a write answers, such as a diff, is not what the source holds.
		err = eachText(screened, func(_, text string) { m.noteShown(text, !call.writes) })
	}
	size := m.size
	m.mu.Unlock()
	l.close(m, size)
	return screened, tally, err
}

// open returns the markers of the call's source, which stays until close.
func (l *Ledger) open(call Access) *markers {
	l.mu.Lock()
	defer l.mu.Unlock()
	call.arguments = nil
	opened := source{Access: call, markers: newMarkers()}
	if i := slices.IndexFunc(l.sources, func(s source) bool { return call.isTo(s.Access) }); i >= 0 {
		opened = l.sources[i]
		l.sources = slices.Delete(l.sources, i, i+1)
	}
	opened.readers++
	l.sources = append(l.sources, opened)
	return opened.markers
}

func (l *Ledger) close(m *markers, size int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	total := 0
	for i := len(l.sources) - 1; i >= 0; i-- {
		s := &l.sources[i]
		if s.markers == m {
			s.size, s.readers = max(s.size, size), s.readers-1
		}
		isOver := total > maxLedgerBytes || len(l.sources)-i > maxSources
		if total += s.size; s.readers == 0 && (s.size == 0 || isOver) {
			l.sources = slices.Delete(l.sources, i, i+1)
		}
	}
}

// withMarkers calls use on the markers of each source that matches.
func (l *Ledger) withMarkers(matches func(Access) bool, use func(Access, *markers)) {
	l.mu.Lock()
	sources := slices.DeleteFunc(slices.Clone(l.sources), func(s source) bool { return !matches(s.Access) })
	l.mu.Unlock()
	for _, s := range sources {
		s.markers.mu.Lock()
		use(s.Access, s.markers)
		s.markers.mu.Unlock()
	}
}

// Restore returns a call's arguments with the text of each marker put back, or ErrStrayMarker.
func (l *Ledger) Restore(call Access) (restored jsontext.Value, err error) {
	carries := false
	if err := eachText(call.arguments, func(_, text string) { carries = carries || hasMarker(text) }); err != nil || !carries {
		return call.arguments, err
	}
	err = ErrStrayMarker
	if call.writes && !call.isSeveral {
		l.withMarkers(call.isTo, func(_ Access, m *markers) { restored, err = m.restoreAll(call.arguments) })
	}
	return restored, err
}

func (m *markers) restoreAll(arguments jsontext.Value) (jsontext.Value, error) {
	var stray error
	restored, err := replaceStrings(arguments, func(name, text string) string {
		plain, isEncoded := decoded(text)
		if !hasMarker(plain) {
			return text
		}
		plain, ok := m.restore(plain)
		if !ok || !hasWord(name, contentWords) && !hasWord(name, oldWords) {
			stray = ErrStrayMarker
		}
		if isEncoded {
			return base64.StdEncoding.EncodeToString([]byte(plain))
		}
		return plain
	}, nil)
	return restored, cmp.Or(err, stray)
}

func (m *markers) restore(text string) (restored string, ok bool) {
	var out strings.Builder
	done := 0
	for _, at := range markersIn(text) {
		start, end := at[0], at[1]
		r := m.removals[text[start:end]]
		if r == nil || r.isUnknown || r.labels != nil && !r.labels[labelBefore(text, start)] {
			return "", false
		}
		original := r.text
		switch {
		case r.isNumber && start > done && text[start-1] == '"' && strings.HasPrefix(text[end:], `"`):
			start, end = start-1, end+1
		case r.isQuoted && strings.Contains(lineBefore(text, start), `"`):
			quoted, _ := jsontext.AppendQuote(nil, original) // It came from valid JSON.
			original = string(quoted[1 : len(quoted)-1])
		}
		out.WriteString(text[done:start] + original)
		done = end
	}
	return out.String() + text[done:], done > 0
}

// Dropped returns the markers whose text a call would erase: those that it
// leaves out of a whole new content, or that an edit replaces.
func (l *Ledger) Dropped(call Access) []string {
	if !call.writes {
		return nil
	}
	kept, replaced := map[string]bool{}, map[string]bool{}
	var isEdit, hasContent bool
	_ = eachText(call.arguments, func(name, text string) { // Restore refuses what cannot be read.
		isOld := hasWord(name, oldWords)
		isEdit = isEdit || isOld || hasWord(name, []string{"patch", "diff"})
		hasContent = hasContent || hasWord(name, contentWords)
		for _, at := range markersIn(text) {
			marker := text[at[0]:at[1]]
			replaced[marker], kept[marker] = replaced[marker] || isOld, kept[marker] || !isOld
		}
	})
	dropped := map[string]bool{}
	l.withMarkers(call.touches, func(source Access, m *markers) {
		// A file that was read among others, and then by itself, has its own account.
		if source.isSeveral && len(kept) > 0 {
			return
		}
		for marker, r := range m.removals {
			if r.isStored && !kept[marker] && (replaced[marker] || hasContent && !isEdit) {
				dropped[marker] = true
			}
		}
	})
	return slices.Sorted(maps.Keys(dropped))
}

// Wrote notes that a call has succeeded, so that nobody is asked again about what it dropped.
func (l *Ledger) Wrote(call Access) {
	if dropped := l.Dropped(call); len(dropped) > 0 {
		l.withMarkers(call.isTo, func(_ Access, m *markers) {
			for _, marker := range dropped {
				if r := m.removals[marker]; r != nil {
					r.isStored = false
				}
			}
		})
	}
}

// eachText visits the strings of value, in plain or decoded from base64, which is how some tools carry a file.
func eachText(value jsontext.Value, visit func(name, text string)) error {
	_, err := replaceStrings(value, func(name, text string) string {
		plain, _ := decoded(text)
		visit(name, plain)
		return text
	}, nil)
	return err
}

// decoded returns what text says in base64, if that has a marker.
func decoded(text string) (plain string, isEncoded bool) {
	if content, _ := base64.StdEncoding.DecodeString(text); hasMarker(string(content)) {
		return string(content), true
	}
	return text, false
}
