package keeperrun

import (
	"io"
	"testing"
	"time"
)

func TestAPipeOutwaitsASlowReader(t *testing.T) {
	slow, to := io.Pipe()
	p, err := startPipe(to)
	if err != nil {
		t.Fatal(err)
	}
	const size = 48 << 10 // More than one copy takes, and less than the pipe holds.
	if _, err := p.input.Write(make([]byte, size)); err != nil {
		t.Fatal(err)
	}
	finished := make(chan error)
	go func() { finished <- p.finish() }()
	time.Sleep(silence + silence/5)
	if got, err := io.ReadAll(slow); len(got) != size || err != nil || <-finished != nil {
		t.Errorf("read %d bytes of %d: %v", len(got), size, err)
	}
}
