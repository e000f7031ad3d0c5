package devtools

import (
	"slices"

	"github.com/go-rod/rod/lib/proto"
)

// frameState is what events have told about a frame. The tab's lock guards it.
type frameState struct {
	parent    proto.PageFrameID
	children  []proto.PageFrameID
	session   *Session
	url       string
	failed    bool
	mainWorld proto.RuntimeExecutionContextID
	isolated  proto.RuntimeExecutionContextID
}

// Main returns the top frame as it is now.
func (t *Tab) Main() *Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.describe(t.mainID, nil)
}

// Frames returns the frames as they are now, each parent before its children.
// A frame whose process has crashed is left out.
func (t *Tab) Frames() []*Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	frames := []*Frame{t.describe(t.mainID, nil)}
	for i := 0; i < len(frames); i++ {
		for _, id := range frames[i].state.children {
			if slices.Contains(t.sessions, t.frames[id].session) {
				frames = append(frames, t.describe(id, frames[i]))
			}
		}
	}
	return frames
}

func (t *Tab) describe(id proto.PageFrameID, parent *Frame) *Frame {
	state := t.frames[id]
	return &Frame{ID: id, Parent: parent, Session: state.session, URL: state.url, Failed: state.failed, tab: t, state: state}
}

func (t *Tab) trackFrames(event Event) {
	switch event.Method {
	case "Page.frameAttached":
		var attached struct{ FrameID, ParentFrameID proto.PageFrameID }
		if event.Decode(&attached) {
			t.place(attached.FrameID, attached.ParentFrameID, event.Session)
		}
	case "Page.frameDetached":
		var detached proto.PageFrameDetached
		if event.Decode(&detached) && detached.Reason != proto.PageFrameDetachedReasonSwap {
			t.remove(detached.FrameID)
		}
	case "Page.frameNavigated":
		t.noteDocument(event)
	case "Page.navigatedWithinDocument":
		var moved proto.PageNavigatedWithinDocument
		if event.Decode(&moved) && t.frames[moved.FrameID] != nil {
			t.frames[moved.FrameID].url = moved.URL
		}
	case "Runtime.executionContextCreated":
		t.noteWorld(event)
	}
}

// place records which session serves a frame, and adds the frame if it is new.
func (t *Tab) place(id, parentID proto.PageFrameID, session *Session) *frameState {
	state := t.frames[id]
	if state == nil {
		parent := t.frames[parentID]
		if parent == nil {
			return nil
		}
		state = &frameState{parent: parentID}
		t.frames[id] = state
		parent.children = append(parent.children, id)
	}
	if state.session != session {
		state.session, state.mainWorld, state.isolated = session, 0, 0
	}
	return state
}

func (t *Tab) remove(id proto.PageFrameID) {
	state := t.frames[id]
	if state == nil || id == t.mainID {
		return
	}
	t.removeChildren(state)
	delete(t.frames, id)
	parent := t.frames[state.parent]
	parent.children = slices.DeleteFunc(parent.children, func(child proto.PageFrameID) bool { return child == id })
}

func (t *Tab) removeChildren(state *frameState) {
	for _, child := range slices.Clone(state.children) {
		t.remove(child)
	}
}

func (t *Tab) noteDocument(event Event) {
	var navigated struct {
		Frame struct {
			ID, ParentID                     proto.PageFrameID
			LoaderID                         proto.NetworkLoaderID
			URL, URLFragment, UnreachableURL string
		}
	}
	if !event.Decode(&navigated) {
		return
	}
	frame := navigated.Frame
	t.sheets.forget(frame.ID, frame.LoaderID)
	if state := t.place(frame.ID, frame.ParentID, event.Session); state != nil {
		t.removeChildren(state)
		state.url = frame.URL + frame.URLFragment
		state.failed = frame.UnreachableURL != ""
		state.isolated = 0
	}
}

func (t *Tab) noteWorld(event Event) {
	var created struct {
		Context struct {
			ID      proto.RuntimeExecutionContextID
			AuxData struct {
				IsDefault bool
				FrameID   proto.PageFrameID
			}
		}
	}
	if !event.Decode(&created) || !created.Context.AuxData.IsDefault {
		return
	}
	if state := t.place(created.Context.AuxData.FrameID, "", event.Session); state != nil {
		state.mainWorld = created.Context.ID
	}
}
