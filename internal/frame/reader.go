// Package frame reads JSON-RPC frames of bounded size and checks their envelopes.
package frame

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// MaxBytes is the size of the largest frame. Inline HTML travels in frames.
const MaxBytes = 32 << 20

// ErrTooLarge reports a frame that was dropped unparsed.
var ErrTooLarge = fmt.Errorf("the frame is over the limit of %d MiB", MaxBytes>>20)

// Reader reads frames that end in a newline.
type Reader struct {
	lines *bufio.Reader
}

// NewReader returns a Reader of the frames in stream.
func NewReader(stream io.Reader) *Reader {
	return &Reader{lines: bufio.NewReaderSize(stream, 64<<10)}
}

// Next returns the next frame that is not blank, without its line ending. After
// ErrTooLarge the stream stands at the following frame; any other error is final.
func (r *Reader) Next() ([]byte, error) {
	for {
		line, err := r.line()
		if line = bytes.TrimSpace(line); len(line) > 0 {
			return line, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r *Reader) line() ([]byte, error) {
	var line []byte
	for size := 0; ; {
		chunk, err := r.lines.ReadSlice('\n')
		size += len(bytes.TrimSuffix(chunk, []byte("\n")))
		if size <= MaxBytes {
			line = append(line, chunk...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case size > MaxBytes:
			return nil, ErrTooLarge
		default:
			return line, err
		}
	}
}
