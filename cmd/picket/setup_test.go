package main

import (
	"bufio"
	"context"
	"io"
	"testing"
)

func TestAnInterruptAnswersSetupsQuestionWithNo(t *testing.T) {
	keyboard, typing := io.Pipe()
	screen, out := io.Pipe()
	defer typing.Close()
	defer out.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = screen.Read(make([]byte, 100))
		interrupt()
		_, _ = io.Copy(io.Discard, screen)
	}()
	if (&setupRun{in: bufio.NewReader(keyboard), out: out}).agrees(ctx, "Do that?") {
		t.Error("it agreed")
	}
}
