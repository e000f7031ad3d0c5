package egress

import (
	"context"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"picket/internal/page"
)

// serveSocket carries a WebSocket message by message, so that an inspector can hold one.
func (p *Proxy) serveSocket(w http.ResponseWriter, request *http.Request) {
	options := &websocket.DialOptions{
		HTTPHeader: request.Header.Clone(),
		HTTPClient: &http.Client{
			Transport:     RoundTripFunc(p.roundTrip),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		Subprotocols: strings.FieldsFunc(request.Header.Get("Sec-WebSocket-Protocol"), func(r rune) bool { return r == ',' || r == ' ' }),
	}
	for _, name := range []string{"Sec-WebSocket-Extensions", "Proxy-Authorization"} {
		options.HTTPHeader.Del(name)
	}
	server, _, err := websocket.Dial(request.Context(), request.URL.String(), options) //nolint:bodyclose // Dial closes it.
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer func() { _ = server.CloseNow() }()
	// The site has judged the request's Origin.
	browser, err := websocket.Accept(w, request, &websocket.AcceptOptions{Subprotocols: []string{server.Subprotocol()}, InsecureSkipVerify: true})
	if err != nil {
		return
	}
	defer func() { _ = browser.CloseNow() }()
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	go func() {
		defer cancel()
		copyMessages(ctx, browser, server, func([]byte) bool { return true })
	}()
	handshake := request.WithContext(ctx)
	copyMessages(ctx, server, browser, func(message []byte) bool { return p.inspector == nil || p.inspector.AdmitMessage(handshake, message) })
}

func copyMessages(ctx context.Context, to, from *websocket.Conn, admit func([]byte) bool) {
	from.SetReadLimit(page.MaxTextBytes)
	for {
		kind, message, err := from.Read(ctx)
		if status := websocket.CloseStatus(err); status >= 0 {
			_ = to.Close(status, "") // Its reason would be a message that nobody admitted.
		}
		if err != nil || admit(message) && to.Write(ctx, kind, message) != nil {
			return
		}
	}
}
