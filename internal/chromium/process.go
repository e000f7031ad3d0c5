package chromium

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"picket/internal/devtools"
)

// ErrNoSandbox says that the browser refused to start without its sandbox.
var ErrNoSandbox = errors.New("the browser's sandbox cannot start here: allow unprivileged user namespaces, " +
	"or set PICKET_NO_SANDBOX=true to run pages without it")

const startTimeout = 20 * time.Second

// Options says which browser to start, and how.
type Options struct {
	Executable string     // empty for the best one installed
	NoSandbox  bool       // run pages without Chromium's sandbox
	ProxyHost  netip.Addr // the one address that the browser may dial; 127.0.0.1 if unset
	Flags      []string   // further command-line flags
}

// Process is a running browser, as the transport that leads to it. Closing it
// ends the browser and removes its profile. So does the death of this program.
type Process struct {
	devtools.Transport
	command *exec.Cmd
	log     *logTail
	end     func()
	once    sync.Once
}

// Start runs a browser and waits until it answers.
func Start(ctx context.Context, options Options) (*Process, error) {
	path, err := Find(options.Executable)
	if err != nil {
		return nil, err
	}
	profile, err := makeProfile()
	if err != nil {
		return nil, fmt.Errorf("making the browser's profile: %w", err)
	}
	p := &Process{command: exec.Command(path, options.flags(profile)...), log: &logTail{}}
	p.command.Stderr = p.log
	p.command.WaitDelay = time.Second
	if err := p.spawn(profile); err != nil {
		_ = os.RemoveAll(profile)
		return nil, fmt.Errorf("starting the browser: %w", err)
	}
	if err := p.greet(ctx); err != nil {
		_ = p.Close()
		return nil, p.explain(path, err)
	}
	return p, nil
}

func (p *Process) spawn(profile string) error {
	commandsIn, commandsOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer commandsIn.Close()
	repliesIn, repliesOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commandsOut.Close())
	}
	defer repliesOut.Close()
	p.Transport = devtools.Pipe(repliesIn, commandsOut)
	if p.end, err = startConfined(p.command, profile, commandsIn, repliesOut); err != nil {
		return errors.Join(err, p.Transport.Close())
	}
	return nil
}

func (p *Process) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = p.Close() })()
	err := p.Send([]byte(`{"id":0,"method":"Browser.getVersion"}`))
	if err == nil {
		_, err = p.Read()
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (p *Process) explain(path string, err error) error {
	log := p.log.String()
	if strings.Contains(strings.ToLower(log), "sandbox") || strings.Contains(log, "namespace") {
		return ErrNoSandbox
	}
	lastLine := log[strings.LastIndexByte(log, '\n')+1:]
	return fmt.Errorf("%s did not start as a browser (%w; it said %q): set PICKET_BROWSER to a working Chromium",
		path, err, lastLine)
}

// PID returns the id of the browser's first process.
func (p *Process) PID() int { return p.command.Process.Pid }

// Close ends the browser, and returns once its profile is gone.
func (p *Process) Close() error {
	p.once.Do(func() {
		_ = p.Transport.Close()
		p.end()
	})
	return nil
}

// logTail keeps the end of what the browser prints, to explain a failed start.
// It is read only after the process has been waited for.
type logTail struct{ text []byte }

func (l *logTail) Write(more []byte) (int, error) {
	const keep = 8 << 10
	l.text = append(l.text, more...)
	l.text = l.text[max(0, len(l.text)-keep):]
	return len(more), nil
}

func (l *logTail) String() string { return strings.TrimSpace(string(l.text)) }
