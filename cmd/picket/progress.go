package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

const eraseLine = "\r\x1b[K"

// progressLine is one line on stderr that says how far a command is, if stderr is a terminal.
type progressLine struct {
	mu          sync.Mutex
	out         io.Writer
	done, total int
}

func newProgressLine(total int) *progressLine {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return &progressLine{out: io.Discard}
	}
	return &progressLine{out: os.Stderr, total: total}
}

func (p *progressLine) show(step string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(p.out, "%s%d of %d read; %s…", eraseLine, p.done, p.total, step)
}

// finishOne erases the line, and calls report before the line can be drawn again.
func (p *progressLine) finishOne(report func() error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	fmt.Fprint(p.out, eraseLine)
	return report()
}
