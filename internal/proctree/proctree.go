// Package proctree starts a child process so that it can be ended together
// with everything that it started.
package proctree

import (
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// pipeGrace is how long Wait lets a dead child's descendants hold its output open.
const pipeGrace = time.Second

var home atomic.Pointer[string]

// SetHome names the home folder on which this process works, so that KillAll in another can find its trees.
func SetHome(folder string) { home.Store(&folder) }

// KillAll ends the trees of every process on this home folder, also those whose
// owner was killed or is suspended. A running owner first gets the grace to end its own.
func KillAll(grace time.Duration) { killAll(grace) }

// Tree is a running command and its descendants.
type Tree struct {
	cmd   *exec.Cmd
	group group

	kill   sync.Once
	killed chan struct{}
}

// Start starts cmd, keeping any SysProcAttr that it has. Call the tree's Wait
// in place of the command's.
func Start(cmd *exec.Cmd) (*Tree, error) {
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = pipeGrace
	}
	tree := &Tree{cmd: cmd, killed: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so keep the thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := tree.group.start(cmd)
		started <- err
		if err == nil {
			<-tree.killed
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return tree, nil
}

// Kill ends the command and its descendants at once. It may be called at any
// time, from any goroutine, and more than once.
func (t *Tree) Kill() { t.end(true) }

// Wait waits for the command, then ends whatever it left running.
func (t *Tree) Wait() error {
	err := t.cmd.Wait()
	t.end(false)
	return err
}

func (t *Tree) end(rootRunning bool) {
	t.kill.Do(func() {
		t.group.kill(rootRunning)
		close(t.killed)
	})
}
