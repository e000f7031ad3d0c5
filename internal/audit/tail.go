package audit

import (
	"slices"
)

// Tail returns the newest records of a home folder's trail, oldest first, at
// most count of them. It leaves out lines whose seal does not match.
func Tail(home string, count int) ([]Record, error) {
	s, err := takeSnapshot(folderOf(home))
	if err != nil {
		return nil, err
	}
	defer s.close()
	var newest []Record
	for i := len(s.parts) - 1; i >= 0 && len(newest) < count; i-- {
		var lines [][]byte
		if err := s.parts[i].eachLine(func(_ int, line []byte) { lines = append(lines, line) }); err != nil {
			return nil, err
		}
		for j := len(lines) - 1; j >= 0 && len(newest) < count; j-- {
			var record Record
			if _, err := s.key.open(lines[j], &record); err == nil {
				newest = append(newest, record)
			}
		}
	}
	slices.Reverse(newest)
	return newest, nil
}
