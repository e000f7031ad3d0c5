package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"regexp"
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
	// Window starts a full browser on the desktop, for a person to drive, with the network as they have it.
	Window bool
}

// Process is a running browser, as the transport that leads to it. Closing it
// ends the browser and removes its profile. So does the death of this program.
type Process struct {
	devtools.Transport
	command *exec.Cmd
	log     *startLog
	end     func()
	once    sync.Once
}

// Start runs a browser and waits until it answers. Unless one is named, a browser
// that does not start gives way to the next, and the error is that of the first.
func Start(ctx context.Context, options Options) (*Process, error) {
	paths, err := findAll(options.Executable)
	if options.Window && err == nil {
		paths, err = withWindows(paths)
	}
	for _, path := range paths {
		p, failure := start(ctx, path, options)
		if failure == nil {
			if options.Executable == "" && !options.Window {
				lastStarted.Store(path)
			}
			return p, nil
		}
		if err = cmp.Or(err, failure); ctx.Err() != nil {
			break
		}
	}
	return nil, err
}

func start(ctx context.Context, path string, options Options) (*Process, error) {
	profile, err := makeProfile()
	if err != nil {
		return nil, fmt.Errorf("making the browser's profile: %w", err)
	}
	p := &Process{command: exec.Command(path, options.flags(profile)...), log: &startLog{}}
	if options.Window {
		p.command.Env = desktopVariables()
	}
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
	cause := p.log.cause()
	// The setuid helper says this, and the fatal error that follows names only the zygote.
	helperFailed := strings.Contains(string(p.log.text), "Failed to move to new namespace")
	if lower := strings.ToLower(cause); helperFailed || strings.Contains(lower, "sandbox") || strings.Contains(lower, "namespace") {
		return ErrNoSandbox
	}
	return fmt.Errorf("%s did not start as a browser (%w; it said %q): set PICKET_BROWSER to a working Chromium", path, err, cause)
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

// startLog keeps the start of what the browser prints, to explain a failed start.
// It is read only after the process has been waited for.
type startLog struct{ text []byte }

func (l *startLog) Write(more []byte) (int, error) {
	const keep = 32 << 10
	l.text = append(l.text, more[:min(len(more), keep-len(l.text))]...)
	return len(more), nil
}

// chromiumLine matches a line of Chromium's own log, with its level and its message.
var chromiumLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[\d:/.]*:([A-Z]+):[^\]]*\] *(.*)`) })

// cause returns what best explains the failure: a fatal error, or else what a
// wrapper or the loader printed, or else the last error. Harmless errors come
// before a fatal one, and those of the crash handler after it.
func (l *startLog) cause() string {
	var unlogged []string
	var lastError string
	for line := range strings.Lines(string(l.text)) {
		switch parts := chromiumLine().FindStringSubmatch(line); {
		case parts == nil:
			unlogged = append(unlogged, strings.Fields(line)...)
		case parts[1] == "FATAL":
			return parts[2]
		case !strings.Contains(line, "crashpad"):
			lastError = parts[2]
		}
	}
	return fmt.Sprintf("%.400s", cmp.Or(strings.Join(unlogged, " "), lastError))
}
