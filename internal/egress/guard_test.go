package egress_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"picket/internal/egress"
)

func TestPolicy(t *testing.T) {
	for _, c := range []struct {
		allow, list, address string
		dialled              string // if it is allowed
		refusal              string // if it is not
	}{
		{address: "http://site.test", dialled: "11.0.0.1:80"},
		{address: "http://intranet.test:81", refusal: "private address; to allow it, set PICKET_ALLOW_PRIVATE=intranet.test:81"},
		{address: "https://0x7f.1", refusal: "PICKET_ALLOW_PRIVATE=127.0.0.1:443"},
		{address: "http://[::1]", refusal: "PICKET_ALLOW_PRIVATE=[::1]:80"},
		{address: "http://site.test@localhost", refusal: "loopback"},
		{address: "ftp://site.test", refusal: "only http and https"},
		{allow: "intranet.test:81", address: "http://Intranet.test.:81", dialled: "10.0.0.5:81"},
		{allow: "intranet.test:81", address: "http://intranet.test:82", refusal: "private"},
		{allow: "intranet.test", address: "http://10.0.0.5", refusal: "private"},
		{allow: "10.0.0.5", address: "http://intranet.test:82", dialled: "10.0.0.5:82"},
		{allow: "10.0.0.9/24", address: "http://10.5", dialled: "10.0.0.5:80"},
		{allow: "[::1]:80", address: "http://localhost", dialled: "[::1]:80"},
		{allow: "0.0.0.0/0", address: "http://169.254.169.254", refusal: "metadata"},
		{allow: "0.0.0.0/0", address: "http://metadata.google.internal", refusal: "metadata"},
		{allow: "sneaky.test", address: "http://sneaky.test", refusal: "metadata"},
		{allow: "169.254.169.254:80", address: "http://169.254.169.254", dialled: "169.254.169.254:80"},
		{list: "site.test", address: "http://www.site.test", dialled: "11.0.0.1:80"},
		{list: "site.test", address: "http://other.test", refusal: "PICKET_ALLOWLIST=other.test"},
		{list: "site.test intranet.test", address: "http://intranet.test", refusal: "private"},
	} {
		t.Run(c.allow+c.list+" "+c.address, func(t *testing.T) {
			w := newWorld(t, redirects)
			guard := w.guard(t, egress.Config{AllowPrivate: strings.Fields(c.allow), Allowlist: strings.Fields(c.list)})
			// The policy is the same for an address that is asked for and for a redirect to it.
			for address, before := range map[string]string{c.address: "", "http://site.test/?to=" + url.QueryEscape(c.address): "11.0.0.1:80"} {
				_, err := guard.Fetch(t.Context(), address, nil)
				_, refused := errors.AsType[*egress.Refusal](err)
				if c.refusal == "" && err != nil || c.refusal != "" && (!refused || !strings.Contains(err.Error(), c.refusal)) {
					t.Errorf("%s: got %v", address, err)
				}
				w.expectDialled(t, strings.Fields(before+" "+c.dialled)...)
			}
		})
	}
}

func TestOnlyCheckedAddressesAreDialled(t *testing.T) {
	w := newWorld(t, redirects)
	guard := w.guard(t, egress.Config{})
	if _, err := guard.Fetch(t.Context(), "http://mixed.test", nil); err != nil {
		t.Fatal(err)
	}
	w.expectDialled(t, silentAddress+":80", "11.0.0.3:80")

	w.names["mixed.test"] = []string{"127.0.0.1"} // rebinding
	if _, err := guard.Fetch(t.Context(), "http://mixed.test", nil); err == nil {
		t.Error("a name was trusted for what it once resolved to")
	}
	w.expectDialled(t)
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, entry := range []string{"10.0.0.0/33", "host:0", "host:port", "http://host", "*.host"} {
		_, errAllow := egress.New(egress.Config{AllowPrivate: []string{entry}})
		_, errList := egress.New(egress.Config{Allowlist: []string{entry}})
		if !strings.HasPrefix(fmt.Sprint(errAllow), "PICKET_ALLOW_PRIVATE: ") || !strings.HasPrefix(fmt.Sprint(errList), "PICKET_ALLOWLIST: ") {
			t.Errorf("%s: got %v and %v", entry, errAllow, errList)
		}
	}
}

func TestAnUpstreamProxyIsGivenTheCheckedAddress(t *testing.T) {
	tunnels := make(chan string, 9)
	w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			redirects(w, r)
			return
		}
		tunnels <- r.Host + " " + r.Header.Get("Proxy-Authorization")
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		inner, _ := http.ReadRequest(buffered.Reader)
		_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\n\r\n"+inner.Host)
	})
	guard := w.guard(t, egress.Config{Proxy: func(target *url.URL) (*url.URL, error) {
		if target.Hostname() == "other.test" {
			return nil, nil
		}
		return url.Parse("http://me:pw@intranet.test:3128")
	}})
	source, err := guard.Fetch(t.Context(), "http://site.test", nil)
	if err != nil || string(source.Body) != "site.test" || <-tunnels != "11.0.0.1:80 Basic bWU6cHc=" {
		t.Fatalf("got %v, %v", source, err)
	}
	w.expectDialled(t, "10.0.0.5:3128")

	_, errExempt := guard.Fetch(t.Context(), "http://other.test", nil)
	_, errPrivate := guard.Fetch(t.Context(), "http://intranet.test", nil)
	if errExempt != nil || errPrivate == nil {
		t.Errorf("exempt host: %v; private host: %v", errExempt, errPrivate)
	}
	w.expectDialled(t, "11.0.0.2:80")
}
