package main

import (
	"encoding/json"
	"fmt"
	"io"

	"picket"
	"picket/internal/terminal"
)

// readsAtOnce is how many of a command's targets are read side by side.
const readsAtOnce = 4

// pendingRead is the read of one target. Its result and error are set once done is closed.
type pendingRead struct {
	target string
	done   chan struct{}
	result *picket.Result
	err    error
}

// readAll starts the reads in order, a few at a time.
func readAll(targets []string, read func(target string) (*picket.Result, error)) <-chan *pendingRead {
	reads := make(chan *pendingRead, readsAtOnce-1)
	go func() {
		defer close(reads)
		for _, target := range targets {
			pending := &pendingRead{target: target, done: make(chan struct{})}
			reads <- pending
			go func() {
				defer close(pending.done)
				pending.result, pending.err = read(target)
			}()
		}
	}()
	return reads
}

// printAll prints the reads in order, and returns the worst one's exit status.
func printAll(out io.Writer, reads <-chan *pendingRead, progress *progressLine, asJSON bool) error {
	var worst exitStatus
	for read := range reads {
		<-read.done
		if err := progress.finishOne(func() error { return read.print(out, asJSON) }); err != nil {
			return err
		}
		if read.err != nil {
			worst = exitFailure
		} else {
			worst = max(worst, statusOfVerdict(read.result.Verdict()))
		}
	}
	if worst == 0 {
		return nil
	}
	return worst
}

func (r *pendingRead) print(out io.Writer, asJSON bool) (err error) {
	if r.err != nil {
		printProblem(fmt.Sprintf("%s: %v", r.target, r.err))
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	switch {
	case asJSON && r.err != nil:
		return encoder.Encode(map[string]string{"target": r.target, "error": r.err.Error()})
	case asJSON:
		return encoder.Encode(r.result)
	case r.err == nil:
		_, err = io.WriteString(out, terminal.Plain(r.result.String()))
	}
	return err
}

func statusOfVerdict(verdict picket.Verdict) exitStatus {
	return map[picket.Verdict]exitStatus{picket.Allow: 0, picket.Quarantine: 1, picket.Block: 2, picket.Approve: 2}[verdict]
}
