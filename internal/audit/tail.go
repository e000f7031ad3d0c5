package audit

import (
	"slices"
	"strings"
	"time"
)

// Filter chooses records. A field that is left out chooses them all.
type Filter struct {
	// After is a sequence number: a reader that follows the trail gives the last that it has.
	After int64
	Since time.Time
	// Caller, Tool, Decision and Rule must be equal to the record's, in any case.
	Caller, Tool, Decision, Rule string
	// Text is looked for in the subject, the path and the reason, in any case.
	Text string
}

func (f Filter) matches(r Record) bool {
	is := func(wanted, got string) bool { return wanted == "" || strings.EqualFold(wanted, got) }
	return is(f.Caller, r.Caller) && is(f.Tool, r.Tool) && is(f.Decision, r.Decision) && is(f.Rule, r.Rule) &&
		strings.Contains(strings.ToLower(r.Subject+r.Path+"\n"+r.Reason), strings.ToLower(f.Text))
}

// Tail returns the newest records of a home folder's trail, oldest first, at most count of them.
func Tail(home string, count int) ([]Record, error) { return Search(home, Filter{}, count) }

// Search is Tail for the records that a filter chooses. It leaves out lines whose
// seal does not match. It takes no lock, so it neither waits for a writer nor delays one.
func Search(home string, filter Filter, count int) ([]Record, error) {
	s, err := takeSnapshot(folderOf(home))
	if err != nil {
		return nil, err
	}
	defer s.close()
	var found []Record
search:
	for _, p := range slices.Backward(s.parts) {
		var lines [][]byte
		if err := p.eachLine(func(_ int, line []byte) { lines = append(lines, line) }); err != nil {
			return nil, err
		}
		for _, line := range slices.Backward(lines) {
			var record Record
			if _, err := s.key.open(line, &record); err != nil {
				continue
			}
			if len(found) >= count || record.Sequence <= filter.After || record.Time.Before(filter.Since) {
				break search
			}
			if filter.matches(record) {
				found = append(found, record)
			}
		}
	}
	slices.Reverse(found)
	return found, nil
}
