package modelproxy

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"
)

// forward sends the request and writes the reply. It returns a refusal only if it has written nothing.
func (p *Proxy) forward(ctx context.Context, w http.ResponseWriter, r *http.Request, x *exchange) *refusal {
	request, err := http.NewRequestWithContext(ctx, r.Method, x.target.String(), bytes.NewReader(x.body))
	if err != nil {
		return upstreamFailure(ctx, err)
	}
	request.Header = requestHeaders(r.Header)
	reply, err := p.config.Transport.RoundTrip(request)
	if err != nil {
		return upstreamFailure(ctx, err)
	}
	defer reply.Body.Close()
	// A client would follow a redirect by itself, with the text unredacted.
	if reply.StatusCode/100 == 3 {
		return upstreamFailure(ctx, errors.New("it answered with a redirect; give the proxy the final address"))
	}
	if strings.HasPrefix(reply.Header.Get("Content-Type"), "text/event-stream") {
		relayStream(w, reply, x.restorer)
		return nil
	}
	body, err := readBody(reply.Body)
	if err != nil {
		return upstreamFailure(ctx, err)
	}
	copyReplyHeaders(w.Header(), reply.Header)
	w.WriteHeader(reply.StatusCode)
	_, _ = w.Write(x.restorer.restoreBody(body)) // A client that has gone needs no answer.
	return nil
}

func relayStream(w http.ResponseWriter, reply *http.Response, r restorer) {
	copyReplyHeaders(w.Header(), reply.Header)
	w.WriteHeader(reply.StatusCode)
	out := flushingWriter{w}
	_, err := out.Write(nil)
	if err != nil || r.restoreStream(out, reply.Body) != nil {
		// Breaking the connection keeps half an answer from passing for a whole one.
		panic(http.ErrAbortHandler)
	}
}

type flushingWriter struct{ w http.ResponseWriter }

func (f flushingWriter) Write(data []byte) (int, error) {
	size, err := f.w.Write(data)
	return size, errors.Join(err, http.NewResponseController(f.w).Flush())
}

// requestHeaders keeps what the APIs read. Others, such as cookies, could identify the caller.
func requestHeaders(all http.Header) http.Header {
	kept := http.Header{"Content-Type": {"application/json"}}
	for name, values := range all {
		switch prefix, _, _ := strings.Cut(name, "-"); {
		case prefix == "Anthropic", prefix == "Openai", strings.HasPrefix(name, "X-Stainless-"):
		case name == "Authorization", name == "X-Api-Key", name == "Api-Key":
		case name == "Accept", name == "User-Agent", name == "Idempotency-Key", name == "X-App":
		// Claude Code and Codex name their session and features. Codex's metadata also names the user's folders.
		case name == "X-Claude-Code-Session-Id", name == "Session-Id", name == "Thread-Id", name == "X-Client-Request-Id":
		case name == "Originator", name == "Chatgpt-Account-Id", strings.HasPrefix(name, "X-Codex-") && name != "X-Codex-Turn-Metadata":
		default:
			continue
		}
		kept[name] = values
	}
	return kept
}

func copyReplyHeaders(to, from http.Header) {
	for name, values := range from {
		switch name {
		case "Content-Length", "Connection", "Keep-Alive", "Trailer", "Upgrade", "Set-Cookie", "Alt-Svc", "Etag":
		default:
			to[name] = values
		}
	}
}
