package chromium

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/netip"

	"github.com/coder/websocket"

	"picket/internal/devtools"
)

// maxBrowsers leaves room for a browser that is draining beside its successor,
// for each of two clients.
const maxBrowsers = 4

// Server is a DevTools endpoint that gives each connection a browser of its own,
// for as long as it lasts. That browser opens no port, and may dial only the
// address that the connection came from, where Picket's proxy is.
type Server struct {
	options Options
	log     *slog.Logger
	slots   chan struct{}
}

// NewServer returns a server that starts browsers with these options.
func NewServer(options Options, log *slog.Logger) *Server {
	return &Server{options: options, log: log, slots: make(chan struct{}, maxBrowsers)}
}

const socketPath = "/devtools/browser"

func (s *Server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	switch {
	case request.Header.Get("Origin") != "":
		http.Error(w, "web pages may not use this endpoint", http.StatusForbidden)
	case request.URL.Path == "/json/version":
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"webSocketDebuggerUrl": "ws://" + request.Host + socketPath})
	case request.URL.Path == socketPath:
		s.serveBrowser(w, request)
	default:
		http.NotFound(w, request)
	}
}

func (s *Server) serveBrowser(w http.ResponseWriter, request *http.Request) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	default:
		http.Error(w, "too many browsers are running", http.StatusServiceUnavailable)
		return
	}
	client, err := netip.ParseAddrPort(request.RemoteAddr)
	if err != nil {
		http.Error(w, "not a TCP connection", http.StatusBadRequest)
		return
	}
	options := s.options
	options.ProxyHost = client.Addr().Unmap()
	browser, err := Start(request.Context(), options)
	if err != nil {
		s.log.Error("the browser did not start", "error", err)
		http.Error(w, "the browser did not start", http.StatusInternalServerError)
		return
	}
	defer browser.Close()
	conn, err := websocket.Accept(w, request, nil)
	if err != nil {
		return
	}
	socket := devtools.Socket(conn)
	defer socket.Close()

	s.log.Info("browser started", "client", options.ProxyHost, "pid", browser.PID())
	ended := make(chan struct{}, 2)
	go forward(socket, browser, ended)
	go forward(browser, socket, ended)
	select {
	case <-ended:
	case <-request.Context().Done():
	}
	s.log.Info("browser ended", "client", options.ProxyHost, "pid", browser.PID())
}

func forward(from, to devtools.Transport, ended chan<- struct{}) {
	for {
		message, err := from.Read()
		if err != nil || to.Send(message) != nil {
			ended <- struct{}{}
			return
		}
	}
}
