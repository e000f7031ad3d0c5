package browserpool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	"picket/internal/chromium"
	"picket/internal/devtools"
)

const (
	reachTimeout  = 3 * time.Second
	attachTimeout = 20 * time.Second // the other end may have to start its browser
)

// source is a place where a browser can be had.
type source interface {
	name() string
	// connect also returns the address at which that browser can reach Picket.
	connect(ctx context.Context) (devtools.Transport, netip.Addr, error)
}

type local chromium.Options

func (local) name() string { return "local" }

func (l local) connect(ctx context.Context) (devtools.Transport, netip.Addr, error) {
	l.ProxyHost = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	process, err := chromium.Start(ctx, chromium.Options(l))
	return process, l.ProxyHost, err
}

// remote is one address of a DevTools endpoint.
type remote struct {
	endpoint url.URL
	addr     netip.Addr
}

var errBadEndpoint = errors.New("PICKET_CDP: give each endpoint as http://host:port or as a ws:// address")

// findSources returns a source for every address of every endpoint that
// resolves, and an error for those that do not.
func findSources(ctx context.Context, config Config) ([]source, error) {
	if len(config.Endpoints) == 0 {
		return []source{local(config.Local)}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	var sources []source
	var failures []error
	for _, text := range config.Endpoints {
		endpoint, err := parseEndpoint(text)
		if err != nil {
			return nil, err
		}
		addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", endpoint.Hostname())
		if err != nil {
			failures = append(failures, fmt.Errorf("PICKET_CDP: %w", err))
		}
		slices.SortFunc(addrs, netip.Addr.Compare) // resolvers shuffle
		for _, addr := range addrs {
			sources = append(sources, remote{*endpoint, addr.Unmap()})
		}
	}
	return sources, errors.Join(failures...)
}

func parseEndpoint(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	endpoint, err := url.Parse(text)
	if err != nil || endpoint.Hostname() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, endpoint.Scheme) {
		return nil, errBadEndpoint
	}
	return endpoint, nil
}

func (r remote) name() string { return r.addr.String() + " " + r.endpoint.String() }

func (r remote) connect(ctx context.Context) (devtools.Transport, netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	ownAddr := make(chan netip.Addr, 1)
	transport := &http.Transport{DialContext: r.dialer(ownAddr), DisableKeepAlives: true}
	socket, err := r.attach(ctx, &http.Client{Transport: transport})
	if err != nil {
		if detailed, ok := errors.AsType[*url.Error](err); ok {
			err = detailed.Err // without the URL, which may hold a token
		}
		return nil, netip.Addr{}, fmt.Errorf("cannot attach to the browser at %s in PICKET_CDP: %w", r.endpoint.Host, err)
	}
	return devtools.Socket(socket), <-ownAddr, nil
}

// dialer dials the remote's own address, and reports which one it dialled from.
func (r remote) dialer(ownAddr chan<- netip.Addr) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, hostPort string) (net.Conn, error) {
		_, port, err := net.SplitHostPort(hostPort)
		if err != nil {
			return nil, err
		}
		dialer := net.Dialer{Timeout: reachTimeout}
		conn, err := dialer.DialContext(ctx, network, net.JoinHostPort(r.addr.String(), port))
		if err != nil {
			return nil, err
		}
		select {
		case ownAddr <- conn.LocalAddr().(*net.TCPAddr).AddrPort().Addr().Unmap():
		default:
		}
		return conn, nil
	}
}

func (r remote) attach(ctx context.Context, client *http.Client) (*websocket.Conn, error) {
	address := r.endpoint
	if plain := address.Scheme == "http" || address.Scheme == "ws"; plain && address.Port() != "" {
		address.Host = net.JoinHostPort(r.addr.String(), address.Port()) // Chromium refuses a name in Host
	}
	if strings.HasPrefix(address.Scheme, "http") {
		var err error
		if address.Path, err = socketPath(ctx, client, address); err != nil {
			return nil, err
		}
	}
	socket, _, err := websocket.Dial(ctx, address.String(), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial closes it.
	return socket, err
}

// socketPath asks an endpoint for the path of its browser's WebSocket.
func socketPath(ctx context.Context, client *http.Client, endpoint url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint.JoinPath("json/version").String(), nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	errDecode := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version)
	socket, errParse := url.Parse(version.WebSocketDebuggerURL)
	if errDecode != nil || errParse != nil || socket.Host == "" {
		return "", fmt.Errorf("it answered HTTP %d, and not as a DevTools endpoint", response.StatusCode)
	}
	return socket.Path, nil
}
