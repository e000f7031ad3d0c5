package keeper

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/zalando/go-keyring"

	"picket/internal/audit"
	"picket/internal/homefile"
)

const planted = "sk-planted/7c1e+55d0_9b&Zq"

func TestMain(m *testing.M) {
	keyring.MockInit()
	scryptWork = 4
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

func open(t testing.TB, home, passphrase string) *Keeper {
	k := Open(Config{Home: home, Passphrase: func() (Value, error) { return NewValue(passphrase), nil }})
	t.Cleanup(func() { must(t, k.Close()) })
	return k
}

func addition(name string, binding Binding) Addition {
	if binding.Upstreams == nil {
		binding.Upstreams = []string{"https://api.example.com"}
	}
	return Addition{Secret: Secret{name, binding}, Value: NewValue(planted)}
}

// stocked returns a Keeper whose vault holds the planted value as "demo".
func stocked(t testing.TB, binding Binding) (k *Keeper, home string) {
	home = t.TempDir()
	k = open(t, home, "")
	must(t, k.Add(t.Context(), addition("demo", binding)))
	return k, home
}

func holdsPlanted(t *testing.T, k *Keeper) {
	t.Helper()
	if value, err := k.ForChild(t.Context(), "demo"); err != nil || value.Reveal() != planted {
		t.Errorf("the value is lost: %v", err)
	}
}

func TestAValueCannotBePrintedOrMarshalled(t *testing.T) {
	k, _ := stocked(t, Binding{})
	secret, err := k.find("demo")
	must(t, err)
	var out bytes.Buffer
	for _, holder := range []any{secret.value, &secret.value, secret, addition("a", Binding{}), Credential{Value: secret.value}, k.TokenHandle(TokenPrefix + "a_" + planted)} {
		fmt.Fprintf(&out, "%v %+v %#v %s %q %x", holder, holder, holder, holder, holder, holder)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("a", "holder", holder)
	}
	if k.Carries(out.String()) {
		t.Errorf("printed: %s", out.String())
	}
	if _, err := json.Marshal(secret.value); err == nil {
		t.Error("a value was marshalled")
	}
}

func TestTheKeyMovesBetweenPlacesAndTheOldOneGoes(t *testing.T) {
	k, home := stocked(t, Binding{AllowEnv: true})
	for _, place := range []KeyPlace{InKeyring, "", BehindPassphrase, "", InFile, ""} {
		before, err := k.readFile()
		must(t, err)
		protection := Protection{Place: place}
		if place == BehindPassphrase {
			protection.Passphrase = NewValue("open sesame")
		}
		must(t, open(t, home, "open sesame").Rekey(t.Context(), protection))
		holdsPlanted(t, open(t, home, "open sesame"))

		after, _ := k.readFile()
		keyFiles, _ := filepath.Glob(k.keyPath("*"))
		_, keyringErr := keyring.Get(keyringService, before.Key.ID)
		if after.Key.ID == before.Key.ID || place != "" && after.Key.Place != place || place == "" && after.Key.Place != before.Key.Place ||
			(len(keyFiles) == 1) != (after.Key.Place == InFile) || !errors.Is(keyringErr, keyring.ErrNotFound) {
			t.Errorf("to %q: key %+v, then %+v; files %v", place, before.Key, after.Key, keyFiles)
		}
		if after.Key.Place == BehindPassphrase {
			refused(t, open(t, home, "wrong").Refresh(), "passphrase is wrong")
		}
	}
}

func TestANewVaultsKeyGoesInTheBestPlaceThereIs(t *testing.T) {
	placeFor := func(protection Protection) KeyPlace {
		k, first := open(t, t.TempDir(), ""), addition("demo", Binding{})
		first.Protection = protection
		must(t, k.Add(t.Context(), first))
		place, err := k.KeyPlace()
		must(t, err)
		return place
	}
	got := []KeyPlace{placeFor(Protection{TryKeyring: true, Passphrase: NewValue("a")}), placeFor(Protection{TryKeyring: true}), placeFor(Protection{})}
	keyring.MockInitWithError(errors.New("no keyring"))
	defer keyring.MockInit()
	if got := fmt.Sprint(append(got, placeFor(Protection{TryKeyring: true}))); got != "[passphrase keyring file file]" {
		t.Error(got)
	}
}

func TestASilentKeyringIsGivenUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		never := make(chan string)
		defer close(never)
		_, err := askKeyring(func() (string, error) { return <-never, nil })
		refused(t, err, "does not answer")
	})
}

func TestADamagedVaultIsAnErrorAndStaysAsItIs(t *testing.T) {
	k, _ := stocked(t, Binding{})
	good, _ := os.ReadFile(k.vaultPath())
	flipped := bytes.Clone(good)
	flipped[len(flipped)-40] ^= 1
	for want, contents := range map[string][][]byte{
		"is damaged":    {{}, []byte("{}"), []byte("null"), good[:len(good)/2], flipped, bytes.Replace(good, []byte(`"id": "`), []byte(`"id": "../`), 1)},
		"newer release": {bytes.Replace(good, []byte(`"version": 2`), []byte(`"version": 3 `), 1)},
		"no such file":  {bytes.Replace(good, []byte(`"id": "`), []byte(`"id": "A`), 1)},
	} {
		for _, content := range contents {
			must(t, homefile.Write(k.vaultPath(), content, homefile.Private))
			_, leaseErr := k.Lease(t.Context(), Terms{Name: "demo"})
			for _, err := range []error{k.Refresh(), leaseErr, k.Add(t.Context(), addition("b", Binding{})), k.Rekey(t.Context(), Protection{}), k.Remove(t.Context(), "demo")} {
				refused(t, err, want)
			}
			if now, _ := os.ReadFile(k.vaultPath()); !bytes.Equal(now, content) {
				t.Errorf("%s: the vault was overwritten", want)
			}
		}
	}
}

func TestAKeyThatOthersCanReadIsRefused(t *testing.T) {
	k, home := stocked(t, Binding{})
	keyFiles, _ := filepath.Glob(k.keyPath("*"))
	must(t, os.Chmod(keyFiles[0], 0o644))
	refused(t, open(t, home, "").Refresh(), "chmod 600")
}

func TestConcurrentAdditionsAndRekeysLoseNothing(t *testing.T) {
	reader, home := stocked(t, Binding{AllowEnv: true})
	var writers sync.WaitGroup
	for i := range 8 {
		k := open(t, home, "")
		writers.Go(func() {
			if err := errors.Join(k.Add(t.Context(), addition(fmt.Sprint("s", i), Binding{})), k.Rekey(t.Context(), Protection{})); err != nil {
				t.Error(err)
			}
			holdsPlanted(t, reader)
		})
	}
	writers.Wait()
	if secrets, err := reader.List(); err != nil || len(secrets) != 9 {
		t.Errorf("List = %v, %v", secrets, err)
	}
}

func TestBadAdditionsAreRefused(t *testing.T) {
	k, home := stocked(t, Binding{})
	to := func(upstream string) Binding { return Binding{Upstreams: []string{upstream}} }
	for want, bindings := range map[string][]Binding{
		"--upstream":     {{Upstreams: []string{}}},
		"https://":       {to("api.example.com"), to("ftp://a.example"), to("https://"), to("https://*.example.com")},
		"no user":        {to("https://me:pw@a.example"), to("https://a.example/?a=1"), to("https://a.example/a/../b")},
		"must use https": {to("http://api.example.com")},
		"metadata":       {to("http://169.254.169.254")},
		"is sent as":     {{Send: "query"}, {Send: "header"}, {Send: "header:a b"}},
		"a method":       {{Methods: []string{"TRACE"}}},
		"a path":         {{Paths: []string{"v1"}}, {Paths: []string{"/a/*/b"}}},
		"negative":       {{PerMinute: -1}},
	} {
		for _, binding := range bindings {
			refused(t, k.Add(t.Context(), addition("new", binding)), want)
		}
	}
	for value, want := range map[string]string{
		"short": "8 characters", "!!!!!!!!a": "letters or digits", strings.Repeat("a", MaxValueLength+1): "16 KiB",
		"two\nlines here": "line break", "not\xffutf8 text": "UTF-8",
	} {
		bad := addition("new", Binding{})
		bad.Value = NewValue(value)
		refused(t, k.Add(t.Context(), bad), want)
	}
	refused(t, k.Add(t.Context(), addition("../a", Binding{})), "a name")
	refused(t, k.Add(t.Context(), addition("demo", Binding{})), "--replace")
	_, err := k.ForChild(t.Context(), "demo")
	refused(t, err, "--allow-env")
	if records, _ := audit.Tail(home, 1); records[0].Rule != "no-env" || records[0].Subject != "demo" {
		t.Errorf("last record: %+v", records)
	}
}

func TestVersion1StillOpens(t *testing.T) {
	for _, place := range []string{"file", "passphrase"} {
		home := t.TempDir()
		must(t, os.CopyFS(filepath.Join(home, "keeper"), os.DirFS(filepath.Join("testdata", "v1-"+place))))
		k := open(t, home, "open sesame")
		keyFiles, _ := filepath.Glob(k.keyPath("*"))
		for _, path := range keyFiles {
			must(t, os.Chmod(path, 0o600))
		}
		holdsPlanted(t, k)
		secrets, _ := k.List()
		if got := fmt.Sprint(secrets); got != "[{demo {[https://api.example.com/v1] header:X-Key [GET] [/v1/a] 60 true}}]" {
			t.Errorf("%s: %s", place, got)
		}
		if _, err := k.Redeem(t.Context(), k.TokenHandle(goldenToken(t, place)), "GET", parse("https://api.example.com/v1/a")); err != nil {
			t.Errorf("%s: a stored token: %v", place, err)
		}
	}
}

func goldenToken(t *testing.T, place string) string {
	token, err := os.ReadFile(filepath.Join("testdata", "v1-"+place, "token.txt"))
	must(t, err)
	return strings.TrimSpace(string(token))
}

func FuzzAVaultOpensWholeOrNotAtAll(f *testing.F) {
	k, _ := stocked(f, Binding{AllowEnv: true})
	good, err := os.ReadFile(k.vaultPath())
	must(f, err)
	f.Add(uint(0), []byte{})
	f.Add(uint(len(good)-30), []byte("AAAA"))
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		content := bytes.Clone(good)
		copy(content[at%uint(len(good)):], patch)
		must(t, homefile.Write(k.vaultPath(), content, homefile.Private))
		if k.Refresh() == nil {
			holdsPlanted(t, k)
		}
	})
}

func TestAVaultOfRelease020OpensWholeAndSurvivesAChange(t *testing.T) {
	home := t.TempDir()
	must(t, os.CopyFS(filepath.Join(home, "keeper"), os.DirFS("testdata/release-0.2.0")))
	keyFiles, _ := filepath.Glob(filepath.Join(home, "keeper", "key-*"))
	must(t, os.Chmod(keyFiles[0], 0o600))
	const want = `{demo {[https://api.example.com/v1] header:X-Key [GET POST] [/v1/a] 60 true}} ` + planted + `
{jar {[https://a.example https://b.example:8443/x] cookie [] [] 0 false}} sid=a1b2c3d4e5f6; v=1
{user {[http://localhost:3000] basic:ada [] [] 0 false}} ñu7-Straße-é9
{word {[] bearer [] [] 0 true}} postgres
`
	for _, when := range []string{"as written", "after a change"} {
		k := open(t, home, "")
		v, err := k.current()
		must(t, err)
		var got strings.Builder
		for _, e := range v.entries {
			fmt.Fprintln(&got, e.Secret, e.value.Reveal())
		}
		if got.String() != want {
			t.Errorf("%s:\n%s", when, got.String())
		}
		must(t, k.Rekey(t.Context(), Protection{}))
	}
}
