package audit

import (
	"os"
	"runtime"
)

// limits bound the disk space that a trail takes.
type limits struct {
	fileSize int64
	archives int
}

// rotate archives the full trail file and drops the oldest archives. The head
// moves its start before they go, so no crash makes that look like a removal.
func (t *Trail) rotate(end head) (head, error) {
	if err := t.closeFiles(); err != nil {
		return end, err
	}
	renameErr := os.Rename(t.folder.trailPath(), t.folder.archivePath(end.Last))
	if _, err := t.reopen(); err != nil {
		return end, err
	}
	if renameErr != nil && runtime.GOOS == "windows" {
		return end, nil // Another process has the file open; a later record rotates it.
	}
	if renameErr != nil {
		return end, renameErr
	}
	archives, err := t.folder.archives()
	if err != nil {
		return end, err
	}
	expired := archives[:max(len(archives)-t.limits.archives, 0)]
	end.Size, end.Unflushed = 0, 0
	if len(expired) > 0 {
		end.First = max(end.First, expired[len(expired)-1].last+1)
	}
	if err := t.files.writeHead(end); err != nil {
		return end, err
	}
	for _, old := range expired {
		if err := os.Remove(old.path); err != nil {
			return end, err
		}
	}
	return end, nil
}
