package keeperrun

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
	"time"
)

// pipe carries a child's output to a writer. Unlike os/exec's own, it loses
// nothing to a slow reader, and does not wait for ever on a daemon that inherited it.
type pipe struct {
	input, output *os.File
	childGone     atomic.Bool
	copied        chan error
}

// silence is how long a pipe may stay open and empty once the child has gone.
const silence = time.Second

func startPipe(to io.WriteCloser) (*pipe, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipe{input: input, output: output, copied: make(chan error, 1)}
	go func() {
		_, err := io.Copy(to, p)
		p.copied <- errors.Join(err, to.Close(), output.Close())
	}()
	return p, nil
}

func (p *pipe) Read(buffer []byte) (int, error) {
	if p.childGone.Load() {
		p.limitSilence()
	}
	n, err := p.output.Read(buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = io.EOF
	}
	return n, err
}

// limitSilence does nothing on Windows, where no descendant outlives the child.
func (p *pipe) limitSilence() { _ = p.output.SetReadDeadline(time.Now().Add(silence)) }

// finish waits until all that the child wrote has been passed on.
func (p *pipe) finish() error {
	p.childGone.Store(true)
	p.limitSilence()
	return errors.Join(p.input.Close(), <-p.copied)
}
