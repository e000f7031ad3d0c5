package broker

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"picket/internal/egress"
	"picket/keeper"
)

// Send adds the secret at the last moment, and makes one round trip, so no redirect is followed.
func Send(k *keeper.Keeper, guard *egress.Guard, handle keeper.Handle, request *http.Request) (*http.Response, error) {
	credential, err := k.Redeem(request.Context(), handle, request.Method, request.URL)
	if err != nil {
		return nil, err
	}
	signed := request.Clone(request.Context())
	adder := egress.Credential{Covers: credential.Covers, Header: credential.Header, Value: credential.Value.Reveal()}
	adder.AddTo(signed)
	response, err := guard.Transport().RoundTrip(signed)
	if err != nil {
		return nil, err
	}
	response.Request = request
	// The transport undoes the one encoding that it asks for. In any other, an echo of the secret would go unseen.
	if encoding := response.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") {
		response.Body.Close()
		return nil, errors.New("the request was made, but the reply came in an encoding that was not asked for, so it cannot be checked")
	}
	return response, nil
}

// IsReserved reports whether a request header is never passed on. Some belong to
// the connection. Others would send the secret past its binding, or have an echo
// of it come back in pieces or compressed.
func IsReserved(header string) bool {
	header = strings.ReplaceAll(strings.ToLower(header), "_", "-")
	switch header {
	case "host", "connection", "keep-alive", "upgrade", "te", "trailer", "transfer-encoding", "content-length", "expect",
		"accept-encoding", "accept-charset", "range", "if-range", "request-range", "x-range", "x-ms-range",
		"forwarded", "x-host", "x-method-override", "x-rewrite-url", "destination":
		return true
	}
	for _, prefix := range []string{"proxy-", "x-forwarded-", "x-original-", "x-http-method", "x-http-host"} {
		if strings.HasPrefix(header, prefix) {
			return true
		}
	}
	return false
}

// Under returns a path and query at an upstream. The path may repeat the upstream's own, or leave it out.
func Under(upstream string, path *url.URL) *url.URL {
	target, _ := url.Parse(upstream) // keeper has checked it.
	if strings.HasPrefix(path.Path+"/", target.Path+"/") {
		target.Path, target.RawPath = "", ""
	}
	target.Path, target.RawPath = target.Path+path.Path, target.EscapedPath()+path.EscapedPath()
	target.RawQuery = path.RawQuery
	return target
}
