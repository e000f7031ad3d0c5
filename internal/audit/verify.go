package audit

import (
	"bytes"
	"fmt"
)

// Report is what Verify found.
type Report struct {
	// Records counts the records whose seals match.
	Records int64
	// Last and LastSeal identify the newest record. Noted elsewhere, they show
	// later whether the whole folder was put back to an older state.
	Last     int64
	LastSeal string
	// First numbers the oldest record kept, and Lost counts those that a power cut kept from the disk.
	First, Lost int64
	// Faults is empty for an intact trail.
	Faults []Fault
}

// Fault is one sign of tampering.
type Fault struct {
	// Place is a file, with the line if one is to blame.
	Place   string
	Problem string
}

// maxFaults keeps the report on a ruined trail short.
const maxFaults = 20

// Verify checks every record of a home folder's trail, their order, and both
// ends of the chain. An error means that it could not check.
func Verify(home string) (Report, error) {
	f := folderOf(home)
	s, err := takeExactSnapshot(f)
	if err != nil {
		return Report{}, err
	}
	defer s.close()
	v := verifier{key: s.key, head: s.head, Report: Report{First: s.head.First, Last: max(s.head.First-1, 0)}}
	if s.headErr != nil {
		v.fault(f.headPath(), "%v", s.headErr)
	}
	for _, p := range s.parts {
		if err := p.eachLine(func(number int, line []byte) { v.check(p.file.Name(), number, line) }); err != nil {
			return Report{}, err
		}
	}
	if missing := max(s.head.Last-v.Last-v.edited, 0); missing <= s.head.Unflushed {
		v.Lost += missing
	} else {
		v.fault(f.trailPath(), "the tail was cut: %s missing", span(v.Last+v.edited+1, s.head.Last))
	}
	return v.Report, nil
}

type verifier struct {
	Report
	key  key
	head head
	// edited counts the unreadable lines since the last good record. Each may stand for one record.
	edited int64
}

func (v *verifier) check(file string, number int, line []byte) {
	place := func() string { return fmt.Sprintf("%s:%d", file, number) }
	var record Record
	seal, err := v.key.open(line, &record)
	if err == nil && !bytes.HasSuffix(line, []byte("}\n")) {
		err = errBadSeal
	}
	switch {
	case err != nil && v.Last >= v.head.Last-v.head.Unflushed && isTorn(line, v.Last+1):
		return // A writer was killed here, or the power was cut.
	case err != nil:
		v.edited++
		v.fault(place(), "this line was edited or inserted: %v", err)
		return
	case record.Sequence <= v.Last:
		v.fault(place(), "record %d was moved or repeated", record.Sequence)
		return
	case record.MayLack > 0 && record.Sequence-v.Last-1 <= record.MayLack:
		v.Lost += record.Sequence - v.Last - 1
	case record.Sequence > v.Last+v.edited+1:
		v.fault(place(), "%s missing before this line", span(v.Last+v.edited+1, record.Sequence-1))
	case v.forked(record, seal):
		v.fault(place(), "record %d is from another copy of the trail", record.Sequence)
	}
	v.Records++
	v.Last, v.LastSeal, v.edited = record.Sequence, seal, 0
}

// forked reports whether a record disagrees with the one before it or with the head.
func (v *verifier) forked(record Record, seal string) bool {
	follows := v.Records > 0 && record.Sequence == v.Last+1
	return follows && record.Previous != v.LastSeal || record.Sequence == v.head.Last && seal != v.head.LastSeal
}

func (v *verifier) fault(place, format string, arguments ...any) {
	if len(v.Faults) < maxFaults {
		v.Faults = append(v.Faults, Fault{place, fmt.Sprintf(format, arguments...)})
	}
}

func span(first, last int64) string {
	if first == last {
		return fmt.Sprintf("record %d is", first)
	}
	return fmt.Sprintf("records %d to %d are", first, last)
}
