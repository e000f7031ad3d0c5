// Package control finds the controls of a measured page, puts each in its place
// in the page's tree, and works them with real input.
//
// Its script runs in each frame's isolated world, which a page cannot reach. The
// script says what takes input; package sight says what is seen.
package control

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

//go:embed js/*.js
var scriptFiles embed.FS

// script defines the class Controls of js/controls.js.
var script = sync.OnceValue(func() string {
	var source strings.Builder
	names, _ := fs.Glob(scriptFiles, "js/*.js") // embedded, so neither can fail
	for _, name := range names {
		text, _ := scriptFiles.ReadFile(name)
		source.Write(text)
	}
	return source.String()
})

// handle names an object in the page. Other arguments travel as JSON.
type handle = proto.RuntimeRemoteObjectID

// document is the script in one document of one frame.
type document struct {
	frame     *devtools.Frame
	tab       *devtools.Tab
	serial    int
	controls  handle
	refs      map[int]int // by the script's id
	listening map[proto.DOMBackendNodeID]handle
}

// documentOf returns the script in a frame's document, and starts it there if it is new.
func (r *Registry) documentOf(ctx context.Context, tab *devtools.Tab, frame *devtools.Frame) (*document, error) {
	if known := r.documents[frame.ID]; known != nil {
		var serial int
		if err := frame.Eval(ctx, "globalThis.picketControls?.serial ?? 0", &serial); err != nil {
			return nil, err
		}
		if serial == known.serial {
			known.frame = frame
			return known, nil
		}
		maps.DeleteFunc(r.targets, func(_ int, t *Target) bool { return t.document == known })
	}
	world, err := frame.World(ctx)
	if err != nil {
		return nil, err
	}
	r.serial++
	source := fmt.Sprintf(`globalThis.picketControls = (() => {"use strict";%s;return new Controls(%d)})()`, script(), r.serial)
	controls, err := frame.Session.Start(proto.RuntimeEvaluate{Expression: source, ContextID: world}).Object(ctx)
	if err != nil {
		return nil, err
	}
	d := &document{frame: frame, tab: tab, serial: r.serial, controls: controls, refs: map[int]int{}}
	r.documents[frame.ID] = d
	return d, nil
}

func (d *document) start(method string, args ...any) *devtools.Call {
	return d.frame.Session.Start(devtools.MethodCall(d.controls, method, true, args))
}

// call runs a method of the script. If its document has gone, so has any target in it.
func (d *document) call(ctx context.Context, result any, method string, args ...any) error {
	err := d.start(method, args...).Value(ctx, result)
	_, refused := errors.AsType[*devtools.Error](err)
	if refused || errors.Is(err, devtools.ErrGone) && d.frame.Parent != nil {
		return ErrStale
	}
	return err
}

const (
	// mostListening bounds the round trips for one frame. Later elements are told by their cursors alone.
	mostListening = 2000
	// An element that listens for more kinds of event than this is a framework's root.
	mostEventTypes = 25
)

// listeners returns the elements that listen for a press. Only the protocol can tell which do.
func (d *document) listeners(ctx context.Context, listed *devtools.Call) ([]any, error) {
	var reply struct {
		Listeners []struct {
			Type          string
			BackendNodeID proto.DOMBackendNodeID
		}
	}
	if err := listed.Wait(ctx, &reply); err != nil {
		return nil, err
	}
	counts := map[proto.DOMBackendNodeID]int{}
	for _, listener := range reply.Listeners {
		counts[listener.BackendNodeID]++
	}
	world, err := d.frame.World(ctx)
	if err != nil {
		return nil, err
	}
	current, resolving := map[proto.DOMBackendNodeID]handle{}, map[proto.DOMBackendNodeID]*devtools.Call{}
	for _, listener := range reply.Listeners {
		id := listener.BackendNodeID
		if _, known := current[id]; known || !isPress(listener.Type) || counts[id] > mostEventTypes || len(current) >= mostListening {
			continue
		}
		if current[id] = d.listening[id]; current[id] == "" {
			resolving[id] = d.frame.Session.Start(proto.DOMResolveNode{BackendNodeID: id, ExecutionContextID: world})
		}
	}
	for id, call := range resolving {
		if current[id], err = call.Object(ctx); err != nil {
			delete(current, id) // it is another frame's
		}
	}
	var elements []any
	for _, element := range current {
		elements = append(elements, element)
	}
	for id, element := range d.listening {
		if current[id] == "" {
			d.frame.Session.Start(proto.RuntimeReleaseObject{ObjectID: element})
		}
	}
	d.listening = current
	return elements, context.Cause(ctx)
}

func isPress(eventType string) bool {
	switch eventType {
	case "click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup":
		return true
	}
	return false
}
