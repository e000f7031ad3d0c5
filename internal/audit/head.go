package audit

import (
	"bytes"
	"fmt"
	"io"
)

// head says where the chain starts and ends, which the chain alone cannot prove.
type head struct {
	Version int `json:"v"`
	// First and Last number the oldest record kept and the newest written.
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	// LastSeal is the newest record's seal, and Size the trail file's length after it.
	LastSeal string `json:"lastSeal"`
	Size     int64  `json:"size"`
	// Unflushed counts the newest records that may not have reached the disk. A power cut can lose only those.
	Unflushed int64 `json:"unflushed,omitempty"`
}

// headSize is fixed and within a disk sector, so one write in place replaces the head whole.
const headSize = 256

func (h head) encode(secret key) ([]byte, error) {
	line, _, err := secret.seal(h)
	return append(line, bytes.Repeat([]byte(" "), headSize-len(line))...), err
}

func readHead(file io.ReaderAt, secret key) (head, error) {
	var h head
	line := make([]byte, headSize)
	if _, err := file.ReadAt(line, 0); err != nil {
		return h, fmt.Errorf("the head cannot be read: %w", err)
	}
	if _, err := secret.open(line, &h); err != nil {
		return h, fmt.Errorf("the head cannot be trusted: %w", err)
	}
	return h, nil
}

// after returns the head once a record has been added.
func (h head) after(record Record, seal string, line []byte) head {
	h.Last, h.LastSeal, h.Size = record.Sequence, seal, h.Size+int64(len(line))
	h.Unflushed++
	return h
}
