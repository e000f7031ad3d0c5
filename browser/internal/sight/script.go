package sight

import (
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"io/fs"
	"math"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

//go:embed js/*.js
var scriptFiles embed.FS

// newCollector calls the function that scriptSource defines.
const newCollector = "newCollector()"

// scriptSource never varies, so the browser's code cache serves it.
var scriptSource = sync.OnceValues(func() (string, error) {
	names, err := fs.Glob(scriptFiles, "js/*.js")
	if err != nil {
		return "", err
	}
	var source strings.Builder
	source.WriteString(`globalThis.newCollector = () => {"use strict";`)
	for _, name := range names {
		text, err := scriptFiles.ReadFile(name)
		if err != nil {
			return "", err
		}
		source.Write(text)
	}
	source.WriteString("return new Collector()};")
	return source.String(), nil
})

// Prepare has the collector compiled as each of the tab's documents starts to load.
// It only saves time: once a page is frozen, the browser's code cache is off.
func Prepare(ctx context.Context, tab *devtools.Tab) error {
	source, err := scriptSource()
	if err != nil {
		return err
	}
	request := proto.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: devtools.WorldName, RunImmediately: true}
	return tab.Session().Do(ctx, request, nil)
}

// script is the collector in one frame's isolated world; see js/collector.js.
type script struct {
	*devtools.Frame
	world               proto.RuntimeExecutionContextID
	collector, document handle
}

// handle names an object in the page. Other arguments travel as JSON.
type handle = proto.RuntimeRemoteObjectID

func startScript(ctx context.Context, frame *devtools.Frame) (*script, error) {
	world, err := frame.World(ctx)
	if err != nil {
		return nil, err
	}
	collector := frame.Session.Start(proto.RuntimeEvaluate{Expression: newCollector, ContextID: world})
	document := frame.Session.Start(proto.RuntimeEvaluate{Expression: "document", ContextID: world})
	s := &script{Frame: frame, world: world}
	if s.collector, err = collector.Object(ctx); errors.Is(err, devtools.ErrScript) {
		s.collector, err = s.install(ctx)
	}
	if err != nil {
		return nil, err
	}
	s.document, err = document.Object(ctx)
	return s, err
}

// install starts a collector in a frame that Prepare did not reach.
func (s *script) install(ctx context.Context) (handle, error) {
	source, err := scriptSource()
	if err != nil {
		return "", err
	}
	return s.Session.Start(proto.RuntimeEvaluate{Expression: source + newCollector, ContextID: s.world}).Object(ctx)
}

func (s *script) request(method string, byValue bool, args []any) devtools.Raw {
	return devtools.MethodCall(s.collector, method, byValue, args)
}

// call runs a method of the collector and decodes its value into result, which may be nil.
func (s *script) call(ctx context.Context, result any, method string, args ...any) error {
	return s.start(method, args...).Value(ctx, result)
}

// start sends a call that returns a value.
func (s *script) start(method string, args ...any) *devtools.Call {
	return s.Session.Start(s.request(method, true, args))
}

// measure runs a method that returns packed numbers.
func (s *script) measure(ctx context.Context, method string, args ...any) (*numbers, error) {
	return numbersOf(ctx, s.start(method, args...))
}

func numbersOf(ctx context.Context, call *devtools.Call) (*numbers, error) {
	var packed []byte
	err := call.Value(ctx, &packed)
	return &numbers{packed}, err
}

// release undoes the script's changes. The session runs commands in order, so nobody need wait.
func (s *script) release() {
	s.start("finish")
	s.Session.Start(proto.RuntimeReleaseObject{ObjectID: s.collector})
}

// numbers reads a list of 32-bit floats. Past its end, all are zero.
type numbers struct{ rest []byte }

func (n *numbers) next() float64 {
	if len(n.rest) < 4 {
		return 0
	}
	bits := binary.LittleEndian.Uint32(n.rest)
	n.rest = n.rest[4:]
	return float64(math.Float32frombits(bits))
}

func (n *numbers) point() point { return point{n.next(), n.next()} }

func (n *numbers) box() box { return box{Min: n.point(), Max: n.point()} }
