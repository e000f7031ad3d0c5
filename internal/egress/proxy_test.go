package egress_test

import (
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"testing"

	"picket/internal/egress"
)

// through asks for an address by way of a proxy, and returns the status and body, or 0.
func through(proxy *egress.Proxy, password, address string) (int, string) {
	via, _ := url.Parse(proxy.URL())
	via.User = url.UserPassword(egress.ProxyUser, password)
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(via), DisableKeepAlives: true}}
	response, err := client.Get(address)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(body)
}

func TestAProxyServesOnlyItsOwnContextWhileItIsOpen(t *testing.T) {
	w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Host+r.RequestURI+r.Header.Get("Proxy-Authorization")+r.Header.Get("X-Forwarded-For"))
	})
	proxy, err := w.guard(t, egress.Config{}).Listen(netip.MustParseAddr("127.0.0.1"))
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	expect := func(password, address string, want int) {
		t.Helper()
		if status, _ := through(proxy, password, address); status != want {
			t.Errorf("%s: got status %d, want %d", address, status, want)
		}
	}
	expect(proxy.Password(), "http://site.test", http.StatusForbidden)
	proxy.Open()
	expect("guess", "http://site.test", http.StatusProxyAuthRequired)
	expect("guess", "https://site.test", 0)
	for _, scheme := range []string{"http", "https"} {
		expect(proxy.Password(), scheme+"://intranet.test", 0)
		if _, ok := errors.AsType[*egress.Refusal](proxy.Failure(&url.URL{Scheme: scheme, Host: "intranet.test"})); !ok {
			t.Errorf("the %s refusal was not recorded", scheme)
		}
	}
	w.expectDialled(t)

	if _, body := through(proxy, proxy.Password(), "http://site.test/a%2Fb?x=1;y=%"); body != "site.test/a%2Fb?x=1;y=%" {
		t.Errorf("the request was changed to %q", body)
	}
	proxy.Close()
	expect(proxy.Password(), "http://site.test", 0)
}
