package address_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"testing"

	"picket/internal/address"
)

func TestEverySpellingGetsItsClass(t *testing.T) {
	for class, hosts := range map[address.Class][]string{
		address.Loopback: {
			"127.0.0.1", "127.1", "2130706433", "0x7f.1", "0X7F000001", "0177.0.0.01", "127.0.0.1.", "%31%32%37.0.0.1", "①②⑦。0．0｡１",
			"0", "0x", "[::]", "::1", "[::ffff:127.0.0.1]", "[::ffff:7f00:1]", "64:ff9b::7f00:1", "LocalHost.", "a.b.localhost",
		},
		address.Private:   {"10.1", "172.31.255.255", "192.168.257", "100.64.0.1", "fd12::1", "printer.local", "db.corp.internal"},
		address.LinkLocal: {"169.254.1.1", "[fe80::1%eth0]"},
		address.Metadata: {
			"169.254.169.254", "0xa9fea9fe", "::ffff:a9fe:a9fe", "fd00:ec2::254", "168.63.129.16", "100.100.100.200", "Metadata.Google.Internal.",
		},
		address.Reserved: {"0.1.2.3", "224.0.0.1", "255.255.255.255", "198.18.0.1", "ff02::1", "::7f00:1", "2002:7f00:1::", "2001::1", "fec0::1"},
		address.Public:   {"11.0.0.1", "172.32.0.1", "2606:4700::1", "64:ff9b::b00:1", "example.com", "localhost.example.com", "a_b.example", "1.2.3.4.example"},
	} {
		for _, text := range hosts {
			if host, err := address.ParseHost(text); err != nil || host.Class() != class {
				t.Errorf("%s: got %v, %v; want %v", text, host.Class(), err, class)
			}
		}
	}
}

func TestMalformedHostsAreRefused(t *testing.T) {
	for _, text := range []string{"", ".", "a..b", "a b", "a/b", "a@b", "a:80", "*.a", "256.0.0.1", "1.2.3.4.5", "08.1", "4294967296", "a.1", "%zz", "a%00"} {
		if host, err := address.ParseHost(text); err == nil {
			t.Errorf("%q was read as %v", text, host)
		}
	}
}

func TestWithinStopsAtLabels(t *testing.T) {
	parent, _ := address.ParseHost("Bücher.example")
	for text, want := range map[string]bool{
		"xn--bcher-kva.example": true, "www.bücher.example.": true, "nichtbücher.example": false, "bücher.example.org": false, "11.0.0.1": false,
	} {
		if host, _ := address.ParseHost(text); host.Within(parent) != want {
			t.Errorf("%s within %v: want %t", text, parent, want)
		}
	}
}

func TestNumericSpellingsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		n := random.Uint32()
		a, b, c, d := byte(n>>24), byte(n>>16), byte(n>>8), byte(n)
		for _, text := range []string{fmt.Sprint(n), fmt.Sprintf("0x%x.0%o", a, n&0xffffff), fmt.Sprintf("0%o.%d.0x%X", a, b, n&0xffff)} {
			if host, err := address.ParseHost(text); err != nil || host.Addr != netip.AddrFrom4([4]byte{a, b, c, d}) {
				t.Fatalf("%s: got %v, %v", text, host, err)
			}
		}
	}
}

func FuzzParseHost(f *testing.F) {
	for _, seed := range []string{"0x7f.1", "[::ffff:1.2.3.4]", "Bücher.example.", "%31.2", "0\xbc0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		host, err := address.ParseHost(text)
		if err != nil {
			return
		}
		if again, err := address.ParseHost(host.String()); err != nil || again != host {
			t.Errorf("%q is %v, which is %v, %v", text, host, again, err)
		}
	})
}

func TestOriginHasOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://u:p@Example.COM.:0443/a?b#c": "https://example.com",
		"http://example.com:443":              "http://example.com:443",
		"http://0x7f.1:8080/":                 "http://127.0.0.1:8080",
		"wss://[::1]/socket":                  "https://[::1]",
		"ftp://example.com:80":                "",
		"http://example.com:65536":            "",
		"about:blank":                         "",
		"/path":                               "",
	} {
		if got := address.OriginOf(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
