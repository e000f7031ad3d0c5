package browser

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

// interceptor decides on requests that need more than the proxy can see: their
// method, their frame, or their path under TLS. An ordinary read needs none of
// that, and does not pay for it.
type interceptor struct {
	*tab
	ctx      context.Context
	signedIn chan struct{} // a place for each request that Picket makes for the page
	started  atomic.Bool   // the first request has been seen
	readOnly atomic.Bool   // the tab stays on its page, and sends nothing but GET
}

// paused is a request that waits for a decision.
type paused struct {
	RequestID           proto.FetchRequestID
	RedirectedRequestID proto.FetchRequestID
	FrameID             proto.PageFrameID
	ResourceType        proto.NetworkResourceType
	Request             struct {
		URL, Method     string
		Headers         map[string]string
		HasPostData     bool
		PostDataEntries []struct{ Bytes []byte }
	}
}

var everyRequest = proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{{URLPattern: "*"}}}

func (i *interceptor) start(ctx context.Context) error {
	switch {
	case i.HTML != "" || i.Credential != nil || i.Expand:
		return i.cdp.Apply(ctx, everyRequest)
	case i.guard.HasAllowlist():
		pages := []*proto.FetchRequestPattern{{ResourceType: proto.NetworkResourceTypeDocument}}
		return i.cdp.Session().Do(ctx, proto.FetchEnable{Patterns: pages}, nil)
	}
	return nil
}

func (i *interceptor) decide(event devtools.Event) {
	var p paused
	if event.Decode(&p) {
		event.Session.Start(i.answer(&p))
	}
}

func (i *interceptor) answer(p *paused) proto.Request {
	first := !i.started.Swap(true)
	opensPage := p.ResourceType == proto.NetworkResourceTypeDocument && p.FrameID == i.navigation.mainFrame
	switch {
	case i.HTML != "":
		return i.answerInline(p, first)
	case i.readOnly.Load() && (opensPage || p.Request.Method != http.MethodGet):
		return refuse(p)
	case opensPage:
		if err := checkPage(i.ctx, i.guard, p.Request.URL); err != nil {
			i.abort(err)
			return refuse(p)
		}
	}
	if i.getsCredential(p, first) {
		return i.answerSignedIn(p, opensPage)
	}
	return proto.FetchContinueRequest{RequestID: p.RequestID}
}

// refuse aborts a request. Unlike other failures, that leaves a page in place.
func refuse(p *paused) proto.Request {
	return proto.FetchFailRequest{RequestID: p.RequestID, ErrorReason: proto.NetworkErrorReasonAborted}
}
