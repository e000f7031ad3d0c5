package keeper

import (
	"encoding/base32"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"picket/internal/sitestate"
)

func TestCodesAreThoseOfRFC6238(t *testing.T) {
	seed := func(length int) string {
		return base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:length]))
	}
	for text, want := range map[string]string{
		strings.ToLower(seed(20)[:8] + " " + seed(20)[8:]):              "287082",
		"otpauth://totp/Site:ada?digits=8&secret=" + seed(20):           "94287082",
		"otpauth://totp/a?digits=8&algorithm=SHA256&secret=" + seed(32): "46119246",
		"otpauth://totp/a?digits=8&algorithm=SHA512&secret=" + seed(64): "90693936",
	} {
		generator, err := parseTOTP(text)
		must(t, err)
		if got := generator.code(generator.counter(time.Unix(59, 0))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	_, err := parseTOTP("234567")
	refused(t, err, "not a code")
}

func TestAPasswordIsOnlyForABrowserAtItsOrigin(t *testing.T) {
	const seed = "MZXW6YTBOI2DGNBVGY3TQOJQ"
	k, login := open(t, t.TempDir(), ""), addition("demo", Binding{Send: "login:ada"})
	login.TOTP = NewValue(seed)
	must(t, k.Add(t.Context(), login))
	_, err := k.Lease(t.Context(), Terms{Name: "demo"})
	refused(t, err, "picket_open")
	_, _, err = k.SignIn(t.Context(), "demo", "https://api.example.com.evil.example/login")
	refused(t, err, "may only go to")

	home := parse("https://api.example.com/login")
	use, _, err := k.SignIn(t.Context(), "demo", "about:blank", home.String())
	must(t, err)
	first, _ := use.Code()
	second, _ := use.Code()
	if use.LoginUser() != "ada" || use.Header != "" || len(first) != 6 || first == second || k.Scrub(seed) != marker || !use.Covers(home) {
		t.Errorf("%v gave the codes %s and %s", use.Secret, first, second)
	}
	must(t, k.Remove(t.Context(), "demo"))
	if use.Covers(home) {
		t.Error("a session outlived its secret")
	}
}

func TestSessionsThatShareAStateKeepEachOthersRenewals(t *testing.T) {
	cookie := func(name, value string) sitestate.Cookie {
		return sitestate.Cookie{Name: name, Value: value, Domain: "api.example.com", Path: "/", HTTPOnly: name != "theme"}
	}
	state := func(cookies ...sitestate.Cookie) sitestate.State {
		return sitestate.State{URL: "https://api.example.com", Cookies: cookies, Local: map[string]string{
			"user": `{"name":"Ada Lovelace-King","access_token":"at-81x7Zq90kk2m"}`,
		}}
	}
	first := state(cookie("a", "first-a-81x7Zq90"), cookie("b", "first-b-Lm40pp17"), cookie("theme", "solarized-dark-2"))
	k, stored := open(t, t.TempDir(), ""), addition("demo", Binding{Send: SendState})
	refused(t, k.Add(t.Context(), stored), "picket keeper login")
	stored.Value = StateValue(first)
	must(t, k.Add(t.Context(), stored))
	use, _, err := k.SignIn(t.Context(), "demo", first.URL)
	must(t, err)
	must(t, use.Renew(t.Context(), first, state(cookie("a", "later-a-55t1Yw02"), first.Cookies[1])))
	must(t, use.Renew(t.Context(), first, state(first.Cookies[0], cookie("b", "later-b-Rr93ee64"))))
	now, err := use.State()
	must(t, err)
	if got := StateValue(now).Reveal(); !strings.Contains(got, "later-a") || !strings.Contains(got, "later-b") || len(now.Cookies) != 3 {
		t.Errorf("stored %s", got)
	}
	const shown = " Ada Lovelace-King solarized-dark-2"
	if got := k.Scrub("first-a-81x7Zq90 later-b-Rr93ee64 at-81x7Zq90kk2m" + shown); got != marker+" "+marker+" "+marker+shown {
		t.Errorf("scrubbed to %s", got)
	}
}

func TestAllowingAMethodKeepsReading(t *testing.T) {
	k, _ := stocked(t, Binding{})
	grant, err := k.Lease(t.Context(), Terms{Name: "demo", Uses: 9})
	must(t, err)
	must(t, k.Allow(t.Context(), "demo", "post"))
	use := func(method string) error {
		_, err := k.Redeem(t.Context(), k.LeaseHandle(t.Context(), grant.ID), method, parse("https://api.example.com/"))
		return err
	}
	must(t, use("GET"))
	must(t, use("POST"))
	refused(t, use("DELETE"), "picket keeper allow demo DELETE")
}

func TestDraftsOfAKilledWriterGo(t *testing.T) {
	k, home := stocked(t, Binding{})
	for _, name := range []string{".vault.json.draft-1", ".key-ABC.draft-2"} {
		must(t, os.WriteFile(filepath.Join(k.folder, name), []byte("left"), 0o600))
	}
	must(t, open(t, home, "").Refresh())
	if left, _ := filepath.Glob(filepath.Join(k.folder, ".*draft*")); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}
