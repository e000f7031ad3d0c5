// Package keeperrun starts a program with a token for one of keeper's secrets, or with its value.
package keeperrun

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"picket/internal/broker"
	"picket/internal/halt"
	"picket/internal/listen"
	"picket/internal/proctree"
	"picket/keeper"
)

// Variables name where a child finds the broker's address and its token.
type Variables struct {
	URL, Token string
}

// WithToken runs a command with a broker of its own and a token for it, which
// end when it does. The command's Env must be set.
func WithToken(ctx context.Context, p *broker.Proxy, cmd *exec.Cmd, terms keeper.Terms, names Variables) (err error) {
	ctx, cancel := p.Halt.Watch(ctx)
	defer cancel()
	listener, err := listen.Loopback(":0")
	if err != nil {
		return err
	}
	defer listener.Close()
	token, grant, err := p.Keeper.MintForChild(ctx, terms)
	if err != nil {
		return err
	}
	defer func() {
		_, revokeErr := p.Keeper.Revoke(ctx, grant.ID)
		err = cmp.Or(err, revokeErr)
	}()
	go func() { _ = p.Serve(ctx, listener) }() // If it fails, the child's requests do.
	cmd.Env = append(withoutProxyForLoopback(cmd.Env), names.URL+"=http://"+listener.Addr().String(), names.Token+"="+token.Reveal())
	return run(ctx, cmd)
}

// withoutProxyForLoopback keeps a client such as curl from sending the token to an HTTP proxy.
func withoutProxyForLoopback(environment []string) []string {
	hosts := []string{"127.0.0.1"}
	for _, entry := range environment {
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "no_proxy") && value != "" {
			hosts = append(hosts, value)
		}
	}
	list := strings.Join(slices.Compact(hosts), ",")
	if slices.Contains(hosts, "*") {
		list = "*"
	}
	return append(environment, "no_proxy="+list, "NO_PROXY="+list)
}

// WithValue runs a command with a secret's value in the named variable, and
// scrubs its output. The command's Env, Stdout and Stderr must be set.
func WithValue(ctx context.Context, p *broker.Proxy, cmd *exec.Cmd, name, variable string) (err error) {
	ctx, cancel := p.Halt.Watch(ctx)
	defer cancel()
	value, err := p.Keeper.ForChild(ctx, name)
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Env, variable+"="+value.Reveal())
	for _, stream := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		pipe, pipeErr := startPipe(p.Keeper.ScrubbingWriter(*stream))
		if pipeErr != nil {
			return pipeErr
		}
		defer func() { err = cmp.Or(err, pipe.finish()) }()
		*stream = pipe.input
	}
	return run(ctx, cmd)
}

// grace is how long a child has to end by itself after an interrupt. A stop gives none.
const grace = 3 * time.Second

func run(ctx context.Context, cmd *exec.Cmd) error {
	tree, err := proctree.Start(cmd)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() {
		if !errors.Is(context.Cause(ctx), halt.ErrStopped) && cmd.Process.Signal(syscall.SIGTERM) == nil {
			time.Sleep(grace)
		}
		tree.Kill()
	})()
	err = tree.Wait()
	if cause := context.Cause(ctx); errors.Is(cause, halt.ErrStopped) {
		return cause
	}
	return err
}
