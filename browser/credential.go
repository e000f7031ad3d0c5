package browser

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/address"
	"picket/internal/devtools"
	"picket/internal/egress"
	"picket/internal/page"
)

const noteRedirected page.Note = "The page redirected, and a credential is never sent after a redirect. To read it signed in, ask for its final address."

// maxSignedIn is how many requests with the credential may be open, as in a browser.
const maxSignedIn = 6

// getsCredential allows the credential on the address that was asked for, and on
// what a document of the same origin then requests. A third party's frame could
// otherwise act in the user's name.
func (i *interceptor) getsCredential(p *paused, first bool) bool {
	target, err := url.Parse(p.Request.URL)
	if err != nil || !i.Credential.AppliesTo(p.Request.Method, target) {
		return false
	}
	if p.RedirectedRequestID != "" {
		if p.ResourceType == proto.NetworkResourceTypeDocument && p.FrameID == i.navigation.mainFrame {
			i.page.Note(noteRedirected)
		}
		return false
	}
	return first || allOfOrigin(i.cdp, p.FrameID, target)
}

// allOfOrigin reports whether a frame and those round it share the target's
// origin. A frame that is still blank has its parent's.
func allOfOrigin(tab *devtools.Tab, id proto.PageFrameID, target *url.URL) bool {
	frames := tab.Frames()
	index := slices.IndexFunc(frames, func(frame *devtools.Frame) bool { return frame.ID == id })
	if index < 0 {
		return false
	}
	for frame := frames[index]; frame != nil; frame = frame.Parent {
		if frame.Parent != nil && (frame.URL == "" || strings.HasPrefix(frame.URL, "about:")) {
			continue
		}
		if address.OriginOf(frame.URL) != address.Origin(target) {
			return false
		}
	}
	return true
}

// answerSignedIn makes the request in Picket and hands the browser the reply, so
// that the credential never enters the browser.
func (i *interceptor) answerSignedIn(p *paused, opensPage bool) proto.Request {
	i.signedIn <- struct{}{}
	answer, err := i.fetchSignedIn(p)
	<-i.signedIn
	if err == nil {
		return answer
	}
	if opensPage {
		i.abort(err)
	}
	return refuse(p)
}

func (i *interceptor) fetchSignedIn(p *paused) (proto.Request, error) {
	var sent bytes.Buffer
	for _, entry := range p.Request.PostDataEntries {
		sent.Write(entry.Bytes)
	}
	request, err := http.NewRequestWithContext(i.ctx, p.Request.Method, p.Request.URL, &sent)
	if err != nil {
		return nil, egress.ErrBadURL
	}
	for name, value := range p.Request.Headers {
		request.Header.Set(name, value)
	}
	// An echo of the credential must come whole and decoded, to be removed.
	request.Header.Del("Accept-Encoding")
	request.Header.Del("Range")
	i.Credential.AddTo(request)

	response, err := i.guard.Transport().RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := egress.ReadBody(response)
	if err != nil {
		return nil, err
	}
	answer := proto.FetchFulfillRequest{RequestID: p.RequestID, ResponseCode: response.StatusCode}
	answer.Body = []byte(i.Credential.RemoveFrom(string(body)))
	response.Header.Del("Content-Length")
	for name, values := range response.Header {
		for _, value := range values {
			answer.ResponseHeaders = append(answer.ResponseHeaders, &proto.FetchHeaderEntry{Name: name, Value: i.Credential.RemoveFrom(value)})
		}
	}
	return answer, nil
}
