package audit

import (
	"bytes"
	"fmt"
)

// maxRecoveredBytes covers far more records than a crash can leave beyond the head.
const maxRecoveredBytes = 16 << 20

// recover brings the head up to a trail file of another size. A writer that was
// killed leaves whole records, which are adopted, or part of one, which is
// dropped. Anything else is evidence, and stays for Verify to find.
func (f *files) recover(end head, size int64) (head, error) {
	beyond := make([]byte, min(max(size-end.Size, 0), maxRecoveredBytes))
	if _, err := f.trail.ReadAt(beyond, end.Size); err != nil {
		return end, err
	}
	for line := range bytes.Lines(beyond) {
		if isTorn(line, end.Last+1) {
			size = end.Size
			if err := f.trail.Truncate(size); err != nil {
				return end, err
			}
			break
		}
		var record Record
		seal, err := f.key.open(line, &record)
		if err != nil || record.Previous != end.LastSeal {
			break
		}
		end = end.after(record, seal, line)
	}
	size, err := f.endLine(size)
	if err != nil {
		return end, err
	}
	end.Size = size
	return end, f.writeHead(end)
}

// lostPower reports whether the trail file lacks the end of a record that was never flushed.
func (f *files) lostPower(end head, size int64) bool {
	if end.Unflushed == 0 || end.Size == 0 {
		return false
	}
	last := make([]byte, 1)
	_, _ = f.trail.ReadAt(last, end.Size-1) // A file that is too short leaves it zero.
	return size < end.Size || last[0] == 0
}

// recordLoss drops what is left of an unfinished line, and writes down how many records may be missing.
func (f *files) recordLoss(end head, size int64) (head, error) {
	content := make([]byte, min(size, end.Size))
	if _, err := f.trail.ReadAt(content, 0); err != nil {
		return end, err
	}
	end.Size = int64(bytes.LastIndexByte(content, '\n') + 1)
	if err := f.trail.Truncate(end.Size); err != nil {
		return end, err
	}
	entry := Entry{Tool: "audit", Decision: "recovered", Rule: "power-cut", Reason: "the last records had not reached the disk"}
	return f.append(end, Record{Entry: entry, MayLack: end.Unflushed})
}

// isTorn reports whether line is the unfinished start of the given record. After
// a power cut, a file system may show the part that it never wrote as zeros.
func isTorn(line []byte, sequence int64) bool {
	line = bytes.TrimRight(line, "\x00")
	start := fmt.Appendf(nil, `{"v":%d,"seq":%d,`, formatVersion, sequence)
	return !bytes.HasSuffix(line, []byte("\n")) && (bytes.HasPrefix(line, start) || bytes.HasPrefix(start, line))
}

// endLine keeps the next record off a line that was cut in the middle.
func (f *files) endLine(size int64) (int64, error) {
	if size == 0 {
		return 0, nil
	}
	last := make([]byte, 1)
	if _, err := f.trail.ReadAt(last, size-1); err != nil || last[0] == '\n' {
		return size, err
	}
	_, err := f.trail.WriteAt([]byte("\n"), size)
	return size + 1, err
}
