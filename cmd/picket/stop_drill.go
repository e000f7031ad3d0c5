package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"

	"picket/internal/halt"
	"picket/internal/proctree"
)

// A drill runs families of three processes on a home folder of its own: one that
// watches the switch as a server does, its child, and a grandchild.
const (
	drillGenerationFlag = "drill-generation"
	drillFamilies       = 3
	drillGenerations    = 3
	drillPatience       = 20 * time.Second
)

func runDrill(ctx context.Context, out io.Writer) error {
	home, err := os.MkdirTemp("", "picket-drill-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	// Every process holds both pipes. One ends when they have all gone; the other ends them if this process goes.
	signs, signsEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer signs.Close()
	lifeline, lifelineEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer lifelineEnd.Close()
	for range drillFamilies {
		watcher, err := drillProcess(home, 1, lifeline, signsEnd)
		if err == nil {
			err = watcher.Start()
		}
		if err != nil {
			return err
		}
		go func() { _ = watcher.Wait() }()
	}
	if err := errors.Join(lifeline.Close(), signsEnd.Close()); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, drillPatience)
	defer cancel()
	context.AfterFunc(ctx, func() { lifelineEnd.Close() })
	took, err := timeStop(halt.New(home), bufio.NewScanner(signs))
	if err != nil || ctx.Err() != nil {
		return errors.Join(errors.New("the drill failed: its processes did not start, or outlived the stop"), err)
	}
	_, err = fmt.Fprintf(out, "Drill passed: %d processes, grandchildren included, ended %d ms after the stop.\n",
		drillFamilies*drillGenerations, took.Milliseconds())
	return err
}

func timeStop(drilled *halt.Switch, signs *bufio.Scanner) (time.Duration, error) {
	for range drillFamilies * drillGenerations {
		if !signs.Scan() {
			return 0, io.ErrUnexpectedEOF
		}
	}
	start := time.Now()
	if err := drilled.Stop(); err != nil {
		return 0, err
	}
	signs.Scan()
	return time.Since(start), signs.Err()
}

func drillProcess(home string, generation int, lifeline, signs *os.File) (*exec.Cmd, error) {
	self, err := os.Executable()
	process := exec.Command(self, "stop", "--home", home, "--"+drillGenerationFlag, strconv.Itoa(generation))
	process.Stdin, process.Stdout, process.Stderr = lifeline, signs, os.Stderr
	return process, err
}

// beDrilled plays one process of a drill. Only the first generation knows of the switch.
func (a *app) beDrilled(ctx context.Context, generation int) error {
	child, err := drillProcess(a.home, generation+1, os.Stdin, os.Stdout)
	if err != nil {
		return err
	}
	if generation == 1 {
		ctx, cancel := a.halt.Watch(ctx)
		defer cancel()
		tree, err := proctree.Start(child)
		if err != nil {
			return err
		}
		context.AfterFunc(ctx, tree.Kill)
		fmt.Println("ready")
		_ = tree.Wait() // It is meant to be killed.
		return nil
	}
	if generation < drillGenerations {
		if err := child.Start(); err != nil {
			return err
		}
	}
	fmt.Println("ready")
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
