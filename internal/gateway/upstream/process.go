package upstream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/canon"
	"picket/internal/frame"
	"picket/internal/proctree"
)

const (
	exitGrace = time.Second
	// maxServerRequests bounds how many of a server's own requests are answered at once.
	maxServerRequests = 16
)

var errExited = errors.New("the server exited")

// process is the stdio transport. The one in mcp-go has no bound on a frame,
// skips bad ones in silence and leaves grandchildren running.
type process struct {
	command *exec.Cmd
	log     func(string)
	tree    *proctree.Tree
	stdin   io.WriteCloser
	outbox  chan []byte
	exited  chan struct{}

	onNotification func(protocol.JSONRPCNotification)
	onRequest      transport.RequestHandler
	answering      chan struct{}

	mu      sync.Mutex
	waiting map[string]chan reply // by request id, as JSON
}

type reply struct {
	response *transport.JSONRPCResponse
	err      error
}

func newProcess(launch canon.Launch, log func(string)) *process {
	command := exec.Command(programPath(launch), launch.Args...)
	command.Dir = launch.Dir
	command.Env = []string{} // nil would inherit everything
	for name, value := range launch.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	return &process{
		command:   command,
		log:       log,
		outbox:    make(chan []byte),
		exited:    make(chan struct{}),
		answering: make(chan struct{}, maxServerRequests),
		waiting:   map[string]chan reply{},
	}
}

func (p *process) Start(context.Context) (err error) {
	if p.stdin, err = p.command.StdinPipe(); err != nil {
		return err
	}
	stdout, toStdout := io.Pipe()
	stderr, toStderr := io.Pipe()
	p.command.Stdout, p.command.Stderr = toStdout, toStderr
	if p.tree, err = proctree.Start(p.command); err != nil {
		return err
	}
	var readers sync.WaitGroup
	readers.Go(func() { eachLine(stdout, p.receive) })
	readers.Go(func() { eachLine(stderr, func(line []byte, _ error) { p.log(string(line)) }) })
	go p.write()
	go func() {
		_ = p.tree.Wait() // any exit is a crash or was asked for
		toStdout.Close()
		toStderr.Close()
		readers.Wait()
		close(p.exited)
	}()
	return nil
}

// eachLine passes on each line, or frame.ErrTooLarge in place of one.
func eachLine(stream io.Reader, use func([]byte, error)) {
	lines := frame.NewReader(stream)
	for {
		line, err := lines.Next()
		if err != nil && !errors.Is(err, frame.ErrTooLarge) {
			return
		}
		use(line, err)
	}
}

// write has a goroutine of its own, so that a server that stops reading cannot
// hold a caller past its deadline.
func (p *process) write() {
	for {
		select {
		case data := <-p.outbox:
			if _, err := p.stdin.Write(data); err != nil {
				p.tree.Kill()
			}
		case <-p.exited:
			return
		}
	}
}

func (p *process) send(ctx context.Context, message any) error {
	data, err := json.Marshal(message, frame.Lenient)
	if err != nil {
		return err
	}
	select {
	case p.outbox <- append(data, '\n'):
		return nil
	case <-p.exited:
		return errExited
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *process) SendNotification(ctx context.Context, notification protocol.JSONRPCNotification) error {
	return p.send(ctx, notification)
}

func (p *process) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	id, replies := fmt.Sprint(request.ID.Value()), make(chan reply, 1)
	p.mu.Lock()
	p.waiting[id] = replies
	p.mu.Unlock()
	defer p.deliver(id, reply{})

	if err := p.send(ctx, request); err != nil {
		return nil, err
	}
	select {
	case r := <-replies:
		return r.response, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-p.exited:
		p.deliver(id, reply{err: errExited}) // unless the answer came just before the exit
		r := <-replies
		return r.response, r.err
	}
}

// deliver answers the request with that id. With no id it answers the only
// request that is waiting; one of several is left to its time limit.
func (p *process) deliver(id string, r reply) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if id == "" && len(p.waiting) == 1 {
		for only := range p.waiting {
			id = only
		}
	}
	if replies, found := p.waiting[id]; found {
		delete(p.waiting, id)
		replies <- r
	}
}

func (p *process) receive(data []byte, err error) {
	if err != nil {
		p.deliver("", reply{err: refusedFrame(err)})
		return
	}
	envelope, refusal := frame.Parse(data)
	switch {
	case refusal != nil && refusal.ID == nil && !bytes.Contains(data, []byte(`"jsonrpc"`)):
		p.log(string(data)) // a banner or a log line on the wrong stream
	case refusal != nil:
		p.deliver(string(refusal.ID), reply{err: refusedFrame(refusal)})
	case envelope.Method == "":
		p.deliver(string(envelope.ID), replyOf(envelope))
	case envelope.ID != nil:
		p.answer(envelope)
	default:
		var notification protocol.JSONRPCNotification
		if json.Unmarshal(data, &notification, frame.Lenient) == nil {
			p.onNotification(notification)
		}
	}
}

// refusedFrame does not repeat the name of an unknown field, which is the server's text.
func refusedFrame(cause error) error {
	if errors.Is(cause, frame.ErrTooLarge) {
		return fmt.Errorf("the server's answer was dropped: %w", cause)
	}
	return errors.New("the server's answer was dropped: it is not a valid JSON-RPC frame")
}

func replyOf(envelope *frame.Envelope) reply {
	response := &transport.JSONRPCResponse{Result: []byte(envelope.Result)}
	if envelope.Error != nil {
		if err := json.Unmarshal(envelope.Error, &response.Error, frame.Lenient); err != nil {
			return reply{err: refusedFrame(err)}
		}
	}
	return reply{response: response}
}

func (p *process) answer(envelope *frame.Envelope) {
	select {
	case p.answering <- struct{}{}:
	default:
		return
	}
	go func() {
		defer func() { <-p.answering }()
		request := transport.JSONRPCRequest{Method: envelope.Method, RawSamplingParams: []byte(envelope.Params)}
		request.ID = protocol.NewRequestId(envelope.ID)
		if response, err := p.onRequest(context.Background(), request); err == nil {
			_ = p.send(context.Background(), response) // it fails only once the server has exited
		}
	}()
}

// askToExit closes the server's input, which is the protocol's goodbye.
func (p *process) askToExit(ctx context.Context) {
	p.stdin.Close()
	select {
	case <-p.exited:
	case <-ctx.Done():
	case <-time.After(exitGrace):
	}
}

func (p *process) Close() error {
	p.tree.Kill()
	<-p.exited
	return nil
}

func (p *process) SetNotificationHandler(handler func(protocol.JSONRPCNotification)) {
	p.onNotification = handler
}

func (p *process) SetRequestHandler(handler transport.RequestHandler) { p.onRequest = handler }

//nolint:revive // the name is fixed by transport.Interface
func (p *process) GetSessionId() string { return "" }
