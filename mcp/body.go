package mcp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"picket/internal/frame"
)

const (
	// smallBody is how much of any request is read without waiting, so that large ones delay no ordinary call.
	smallBody = 256 << 10
	// largeBodies is the memory for all the larger ones that are still arriving.
	largeBodies = 3 * frame.MaxBytes

	stallLimit = 10 * time.Second // without a byte, in either direction
	bodyLimit  = 2 * time.Minute  // for a whole body, its wait for memory included
)

// bodyReader reads the bodies of requests within one budget of memory.
type bodyReader struct {
	serving context.Context
	budget  *semaphore.Weighted
	stall   time.Duration
}

func newBodyReader(serving context.Context) *bodyReader {
	return &bodyReader{serving, semaphore.NewWeighted(largeBodies), stallLimit}
}

// read gives up on a client that stalls, and on all when the server stops.
func (b *bodyReader) read(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(b.serving, bodyLimit)
	defer cancel()
	connection := http.NewResponseController(w)
	defer context.AfterFunc(ctx, func() { _ = connection.SetReadDeadline(time.Now()) })()
	body := readerFunc(func(buffer []byte) (int, error) {
		if err := errors.Join(connection.SetReadDeadline(time.Now().Add(b.stall)), ctx.Err()); err != nil {
			_ = connection.SetReadDeadline(time.Now()) // or net/http would wait for the rest
			return 0, err
		}
		return r.Body.Read(buffer)
	})

	var data bytes.Buffer
	_, err := data.ReadFrom(io.LimitReader(body, smallBody))
	if err == nil && data.Len() == smallBody {
		size := r.ContentLength
		if size < 0 || size > frame.MaxBytes {
			size = frame.MaxBytes
		}
		if err := b.budget.Acquire(ctx, size); err != nil {
			return nil, err
		}
		defer b.budget.Release(size)
		data.Grow(int(size) - smallBody + 2*bytes.MinRead)
		_, err = data.ReadFrom(io.LimitReader(body, frame.MaxBytes-smallBody+1))
	}
	switch {
	case err != nil:
		return nil, err
	case data.Len() > frame.MaxBytes:
		return nil, frame.ErrTooLarge
	}
	// A deadline that passed during the call would cancel it.
	return data.Bytes(), connection.SetReadDeadline(time.Time{})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

// deadlineWriter gives up on a client that has stopped reading, which would hold its result in memory.
type deadlineWriter struct{ http.ResponseWriter }

func (w deadlineWriter) Write(data []byte) (written int, err error) {
	connection := http.NewResponseController(w.ResponseWriter)
	for piece := range slices.Chunk(data, smallBody) {
		_ = connection.SetWriteDeadline(time.Now().Add(stallLimit)) // A closed connection fails the write too.
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, connection.SetWriteDeadline(time.Time{})
}
