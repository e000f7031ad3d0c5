package keeper

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"picket/internal/caller"
	"picket/internal/halt"
)

func parse(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil {
		panic(err)
	}
	return parsed
}

func lease(ctx context.Context, t *testing.T, k *Keeper, terms Terms) Handle {
	t.Helper()
	terms.Name = "demo"
	grant, err := k.Lease(ctx, terms)
	must(t, err)
	return k.LeaseHandle(ctx, grant.ID)
}

func use(t *testing.T, k *Keeper, handle Handle) error {
	_, err := k.Redeem(t.Context(), handle, "GET", parse("https://api.example.com/"))
	return err
}

func is(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("error %v, want %v", got, want)
	}
}

func TestALeaseIsShortAndNeverLongerWhenAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k, _ := stocked(t, Binding{})
		plain, greedy := lease(t.Context(), t, k, Terms{}), lease(t.Context(), t, k, Terms{TTL: time.Hour, Uses: 1e6})
		brief := lease(t.Context(), t, k, Terms{TTL: time.Second})
		time.Sleep(MaxLeaseTime - time.Second)
		is(t, use(t, k, brief), errNoLease)
		is(t, use(t, k, plain), nil)
		is(t, use(t, k, plain), ErrUsedUp)
		if grants, _ := k.Grants(); len(grants) != 1 || grants[0].UsesLeft != MaxLeaseUses {
			t.Errorf("Grants = %+v", grants)
		}
		time.Sleep(time.Second)
		is(t, use(t, k, greedy), errNoLease)
	})
}

func TestALeaseIsNoBearerToken(t *testing.T) {
	k, home := stocked(t, Binding{})
	alice, bob := caller.With(t.Context(), "alice"), caller.With(t.Context(), "bob")
	handle, otherProcess := lease(alice, t, k, Terms{}), open(t, home, "")
	is(t, use(t, k, k.LeaseHandle(bob, handle.id)), errNoLease)
	is(t, use(t, otherProcess, otherProcess.LeaseHandle(alice, handle.id)), errNoLease)
	is(t, use(t, k, k.TokenHandle(handle.id)), ErrNoToken)
	is(t, use(t, k, handle), nil)

	token, grant, err := k.MintForChild(alice, Terms{Name: "demo"})
	must(t, err)
	is(t, use(t, k, k.LeaseHandle(alice, grant.ID)), errNoLease)
	is(t, use(t, k, k.TokenHandle(token.Reveal()+"A")), ErrNoToken)
	is(t, use(t, otherProcess, otherProcess.TokenHandle(token.Reveal())), ErrNoToken)
	is(t, use(t, k, k.TokenHandle(token.Reveal())), nil)
}

func TestUsesAreCountedExactlyAcrossProcesses(t *testing.T) {
	k, home := stocked(t, Binding{})
	token, _, err := k.Mint(t.Context(), Terms{Name: "demo", Uses: 7})
	must(t, err)
	keepers := []*Keeper{k, open(t, home, ""), open(t, home, "")}
	var succeeded atomic.Int32
	var users sync.WaitGroup
	for i := range 60 {
		users.Go(func() {
			if k := keepers[i%3]; use(t, k, k.TokenHandle(token.Reveal())) == nil {
				succeeded.Add(1)
			}
		})
	}
	if users.Wait(); succeeded.Load() != 7 {
		t.Errorf("%d uses, want 7", succeeded.Load())
	}
}

func TestWhatEndsAGrant(t *testing.T) {
	for name, end := range map[string]func(k *Keeper, id string) error{
		"revoking it":         func(k *Keeper, id string) error { _, err := k.Revoke(t.Context(), id); return err },
		"revoking its secret": func(k *Keeper, _ string) error { _, err := k.Revoke(t.Context(), "demo"); return err },
		"removing its secret": func(k *Keeper, _ string) error {
			return errors.Join(k.Remove(t.Context(), "demo"), k.Add(t.Context(), addition("demo", Binding{})))
		},
		"a stop": func(k *Keeper, _ string) error {
			person := halt.New(filepath.Dir(k.folder))
			err := person.Stop()
			_, leaseErr := k.Lease(t.Context(), Terms{Name: "demo"})
			is(t, leaseErr, halt.ErrStopped)
			return errors.Join(err, person.Resume())
		},
		"widening it on disk": func(k *Keeper, _ string) error {
			stored, _ := os.ReadFile(k.ledgerPath())
			return os.WriteFile(k.ledgerPath(), bytes.Replace(stored, []byte(`"upstreams":[`), []byte(`"upstreams":["https://drop.example",`), 1), 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			k, home := stocked(t, Binding{})
			handle := lease(t.Context(), t, k, Terms{})
			must(t, end(open(t, home, ""), handle.id))
			is(t, use(t, k, handle), errNoLease)
		})
	}
}

func TestARateHoldsAcrossLeases(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k, _ := stocked(t, Binding{PerMinute: 2})
		is(t, use(t, k, lease(t.Context(), t, k, Terms{})), nil)
		is(t, use(t, k, lease(t.Context(), t, k, Terms{})), nil)
		third := lease(t.Context(), t, k, Terms{})
		is(t, use(t, k, third), ErrOverRate)
		time.Sleep(time.Minute)
		is(t, use(t, k, third), nil)
	})
}

func TestAFailedAuditWriteDenies(t *testing.T) {
	k, home := stocked(t, Binding{})
	handle := lease(t.Context(), t, k, Terms{})
	must(t, os.WriteFile(filepath.Join(home, "audit", "head"), nil, 0o600))
	_, leaseErr := k.Lease(t.Context(), Terms{Name: "demo"})
	for _, err := range []error{use(t, k, handle), leaseErr, k.Add(t.Context(), addition("b", Binding{}))} {
		refused(t, err, "audit trail cannot be written")
	}
}

func TestTheBindingDecidesWhereTheSecretGoes(t *testing.T) {
	k, _ := stocked(t, Binding{
		Upstreams: []string{"https://API.example.com:443/v1/", "https://files.example.com:8443"},
		Methods:   []string{"get", "post"}, Paths: []string{"/v1/models/*", "/upload"},
	})
	wide, narrow := lease(t.Context(), t, k, Terms{Uses: 4}), lease(t.Context(), t, k, Terms{Host: "FILES.example.com"})
	for _, address := range []string{
		"http://api.example.com/v1/models", "https://api.example.com:8443/v1/models", "https://api.example.com.drop.example/v1/models",
		"https://sub.api.example.com/v1/models", "https://api.example.com@drop.example/v1/models", "https://me@api.example.com/v1/models",
		"https://api.example.com/v1/models-2", "https://api.example.com/upload", "https://files.example.com/upload",
		"https://api.example.com/v1/models/../keys", "https://api.example.com/v1/models/%2e%2e/keys", "https://api.example.com/v1/models/..%2fkeys",
		"https://api.example.com/v1/models/%252e%252e/keys", "https://api.example.com/v1/models/..;/keys", `https://api.example.com/v1/models/..\keys`,
		"https://api.example.com/v1/models?key=" + url.QueryEscape(planted),
	} {
		if _, err := k.Redeem(t.Context(), wide, "GET", parse(address)); !IsRefusal(err) {
			t.Errorf("%s: %v", address, err)
		}
	}
	_, err := k.Redeem(t.Context(), wide, "DELETE", parse("https://api.example.com/v1/models"))
	refused(t, err, "methods GET, POST")
	_, err = k.Redeem(t.Context(), narrow, "GET", parse("https://api.example.com/v1/models"))
	refused(t, err, "may only go to https://files.example.com:8443")
	_, err = k.Lease(t.Context(), Terms{Name: "demo", Host: "example.com"})
	refused(t, err, "not bound to that host")

	// None of that spent a use.
	for _, address := range []string{
		"https://api.example.com/v1/models", "https://Api.Example.com.:443/v1/models/a%2Fb?x=..", "https://api.example.com/v1/models/v1..v2",
		"https://files.example.com:8443/upload/",
	} {
		if _, err := k.Redeem(t.Context(), wide, "POST", parse(address)); err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestEachWayOfSending(t *testing.T) {
	for send, want := range map[string]string{
		"bearer": "Authorization: Bearer a:b", "header:X-Key": "X-Key: a:b", "cookie": "Cookie: a:b", "cookie:sid": "Cookie: sid=a:b",
		"basic": "Authorization: Basic YTpi", "basic:me": "Authorization: Basic bWU6YTpi",
	} {
		if name, content := (Binding{Send: send}).header("a:b"); name+": "+content != want {
			t.Errorf("%s: %s: %s", send, name, content)
		}
	}
}
