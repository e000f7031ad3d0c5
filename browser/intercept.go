package browser

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/egress"
	"picket/internal/hold"
)

// interceptor sees a tab's requests while they are still in the browser, where
// their frame is known. It admits the top frame's addresses, and tells the
// context's filter, if there is one, where each request comes from.
type interceptor struct {
	*tab
	ctx     context.Context
	filter  *hold.Filter // nil for an ordinary read, which does not pay for one
	started atomic.Bool  // the first request has been seen
	stays   atomic.Bool  // the tab may not leave its page

	acceptProxy sync.Once
	firstParty  recentSet
}

// paused is a request, or a reply to one, that waits for a decision.
type paused struct {
	RequestID           proto.FetchRequestID
	RedirectedRequestID proto.FetchRequestID
	NetworkID           string
	FrameID             proto.PageFrameID
	ResourceType        proto.NetworkResourceType
	Request             struct {
		URL, URLFragment, Method string
		Headers                  struct {
			Purpose string `json:"Sec-Purpose"`
		}
	}

	ResponseStatusCode  int
	ResponseErrorReason string
	ResponseHeaders     []*proto.FetchHeaderEntry
}

var (
	everyRequest  = proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{{URLPattern: "*"}}}
	everyDocument = &proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeDocument}
	everyPrefetch = &proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeFetch} // the browser counts it as a fetch
)

func (i *interceptor) start(ctx context.Context) error {
	if i.HTML != "" {
		return i.cdp.Apply(ctx, everyRequest)
	}
	i.context.Proxy.ReportTo(i.Visit)
	if i.filter == nil {
		return i.cdp.Session().Do(ctx, proto.FetchEnable{Patterns: append(i.assets.Load().patterns(), everyDocument, everyPrefetch)}, nil)
	}
	i.filter.Attach(i.context.Proxy)
	return i.cdp.Apply(ctx, everyRequest)
}

func newInterceptor(ctx context.Context, t *tab) *interceptor {
	i := &interceptor{tab: t, ctx: ctx, filter: t.Filter}
	if t.Visit == nil {
		t.Visit = &egress.Visit{}
	}
	if i.filter == nil && (t.Expand || t.Visit.Credential != nil || t.Rules != nil) {
		i.filter = hold.New(t.Rules)
		if t.Visit.Credential != nil {
			i.filter.AddCredential(t.Visit.Credential)
		} else if t.Expand { // A WebSocket cannot be looked into once it is open.
			i.filter.InspectAll()
		}
	}
	return i
}

// onlyRead keeps the tab on its page, and lets it send nothing but GET and HEAD.
func (i *interceptor) onlyRead() {
	i.stays.Store(true)
	if i.filter != nil {
		i.filter.SetReadOnly()
	}
}

func (i *interceptor) decide(event devtools.Event) {
	var p paused
	if !event.Decode(&p) {
		return
	}
	if p.ResponseStatusCode != 0 || p.ResponseErrorReason != "" {
		event.Session.Start(i.answerReply(event.Session, &p))
	} else {
		event.Session.Start(i.answer(&p))
	}
}

func (i *interceptor) answer(p *paused) proto.Request {
	first := !i.started.Swap(true)
	if i.HTML != "" {
		return i.answerInline(p, first)
	}
	opensPage := p.ResourceType == proto.NetworkResourceTypeDocument && p.FrameID == i.navigation.mainFrame
	target, err := url.Parse(p.Request.URL)
	if err != nil {
		err = egress.ErrBadURL
	} else if opensPage {
		err = i.guard.AdmitPage(i.ctx, target, i.Visit, !first)
	}
	if err != nil || opensPage && i.stays.Load() {
		if err != nil && opensPage {
			i.abort(err)
		}
		return refuse(p)
	}
	if i.Filter == nil && !opensPage && strings.HasPrefix(p.Request.Headers.Purpose, "prefetch") {
		// It is for a next page, which a read never has. A failure would tell the page who reads it.
		unkept := []*proto.FetchHeaderEntry{{Name: "Cache-Control", Value: "no-store"}, {Name: "Access-Control-Allow-Origin", Value: "*"}}
		return proto.FetchFulfillRequest{RequestID: p.RequestID, ResponseCode: http.StatusOK, ResponseHeaders: unkept, Body: []byte("\n")}
	}
	if asset := i.keptAsset(p); asset != nil {
		return asset.Answer(p.RequestID)
	}
	proceed := proto.FetchContinueRequest{RequestID: p.RequestID, InterceptResponse: opensPage && i.Filter == nil}
	if i.filter != nil && i.announce(p, target, first) {
		proceed.Method = http.MethodPost // so that the cache does not answer in the proxy's place
	}
	if i.context.Proxy.EndsTLS() {
		i.acceptProxy.Do(func() {
			// Picket checks the sites' certificates in its place. If this fails, so does every load.
			_ = i.cdp.Session().Do(i.ctx, proto.SecuritySetIgnoreCertificateErrors{Ignore: true}, nil)
		})
	}
	return proceed
}

// refuse aborts a request. Unlike other failures, that leaves a page in place.
func refuse(p *paused) proto.Request {
	return proto.FetchFailRequest{RequestID: p.RequestID, ErrorReason: proto.NetworkErrorReasonAborted}
}
