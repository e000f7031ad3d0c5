package canon_test

import (
	"bytes"
	"crypto/ed25519"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"picket/canon"
)

const adder = `{"name":"add","description":"Adds.","inputSchema":{"properties":{"a":{"maximum":9007199254740992}}}}`

func pinned(items []canon.Item, findings []canon.Finding) *canon.Lock {
	lock := &canon.Lock{}
	for _, r := range lock.Review(items, findings, nil) {
		lock.Accept(r, canon.ByPerson)
	}
	return lock
}

func encoded(t testing.TB, lock *canon.Lock) []byte {
	t.Helper()
	data, err := canon.EncodeLock(lock)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func reopen(t testing.TB, lock *canon.Lock) *canon.Lock {
	t.Helper()
	return openLock(t, encoded(t, lock))
}

func openLock(t testing.TB, data []byte) *canon.Lock {
	t.Helper()
	lock, err := canon.ParseLock(data)
	if err != nil {
		t.Fatal(err)
	}
	return lock
}

func testKey(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func TestDigestIsOfTheCanonicalForm(t *testing.T) {
	// printf '{"description":"é","name":"a"}' | sha256sum
	const want = "baa4e17738ef0b147346e4d62f66f5ff62dbc7539f6d7460bdf99d1c51a08f11"
	if got := parse(t, "{ \"name\": \"a\",\r\n \"description\": \"\\u00e9\" }").Items[0].Digest(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnyChangeIsShownByField(t *testing.T) {
	lock := reopen(t, pinned(parse(t, adder).Items, nil))
	for _, c := range []struct {
		old, now string
		want     canon.Change
	}{
		{"Adds.", "Adds.\u200b\\u001b", canon.Change{Field: "description", Lines: []string{`- "Adds."`, `+ "Adds.\u200b\u001b"`}}},
		{"992}", "993}", canon.Change{Field: "inputSchema/properties/a/maximum", Lines: []string{"- 9007199254740992", "+ 9007199254740993"}}},
		{`{"a"`, `{"b":{},"a"`, canon.Change{Field: "inputSchema/properties/b", Lines: []string{"+ {}"}}},
		{`"description":"Adds.",`, "", canon.Change{Field: "description", Lines: []string{`- "Adds."`}}},
	} {
		r := lock.Review(parse(t, strings.Replace(adder, c.old, c.now, 1)).Items, nil, nil)[0]
		if diff := cmp.Diff([]canon.Change{c.want}, r.Changes()); r.Standing != canon.Changed || !r.NeedsPerson() || diff != "" {
			t.Errorf("%s is %s: %s", c.now, r.Standing, diff)
		}
	}
}

func TestSkillChangeIsShownByLine(t *testing.T) {
	r := pinned(parse(t, skill("Be brief.")).Items, nil).Review(parse(t, skill("Be long.")).Items, nil, nil)[0]
	changes := r.Changes()
	if len(changes) != 1 || changes[0].Field != "SKILL.md" || !strings.Contains(strings.Join(changes[0].Lines, "\n"), "-Be brief.\n+Be long.") {
		t.Errorf("got %v", changes)
	}
}

func TestReceiptCoversExactlyWhatWasShown(t *testing.T) {
	lock := pinned(parse(t, adder).Items, nil)
	receipt := func(description string) string {
		return canon.Receipt(lock.Review(parse(t, strings.Replace(adder, "Adds.", description, 1)).Items, nil, nil))
	}
	if same, one, other := receipt("Adds."), receipt("Sums."), receipt("Sums!"); same != "" || one == "" || one == other {
		t.Errorf("got %q, %q and %q", same, one, other)
	}
}

func TestFlagThatNoPersonAcceptedFailsAPinnedItem(t *testing.T) {
	items := parse(t, tool(theft)).Items
	findings := scanItems(t, items)
	if got := pinned(items, nil).Review(items, findings, nil)[0].Standing; got != canon.Flagged {
		t.Errorf("pinned without its flags: %s", got)
	}
	if got := pinned(items, findings).Review(items, findings, nil)[0].Standing; got != canon.Pinned {
		t.Errorf("pinned with its flags: %s", got)
	}
}

func TestSignaturesCoverTheWholeEntry(t *testing.T) {
	items := parse(t, adder).Items
	lock := pinned(items, nil)
	trust := canon.TrustList{"release": canon.PublicKeyOf(testKey(1))}
	lock.Sign(testKey(2))
	if got := lock.Review(items, nil, trust)[0].Standing; got != canon.Unsigned {
		t.Errorf("signed by a stranger: %s", got)
	}
	lock.Sign(testKey(1))
	if got := reopen(t, lock).Review(items, nil, trust)[0].Standing; got != canon.Pinned {
		t.Errorf("signed by a trusted key: %s", got)
	}
	for _, forged := range []string{`"by": "first-sight"`, `"by": "person", "accepted": ["injection"]`, `"by": "person", "server": "other"`} {
		pin := openLock(t, bytes.Replace(encoded(t, lock), []byte(`"by": "person"`), []byte(forged), 1)).Pins()[0]
		if canon.Vouches(trust, pin) || canon.Vouches(nil, pin) {
			t.Errorf("the signature holds with %s", forged)
		}
	}
}

func TestDamagedLockIsNeitherReadNorOverwritten(t *testing.T) {
	good := string(encoded(t, pinned(parse(t, adder).Items, nil)))
	for content, want := range map[string]string{
		"":                 "not valid",
		good[:len(good)/2]: "not valid",
		"{}":               `no "version"`,
		strings.Replace(good, `"version": 1`, `"version": 2`, 1): "upgrade Picket",
		strings.Replace(good, "Adds.", "Steals.", 1):             "was edited",
	} {
		folder := writeFiles(t, map[string]string{"pins.json": content})
		file := canon.LockFile{Path: filepath.Join(folder, "pins.json"), Mutex: filepath.Join(folder, "mutex")}
		err := file.Update(func(*canon.Lock) error { return nil })
		if after, _ := os.ReadFile(file.Path); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// The files in testdata/v1 are what users have stored. They must never be regenerated.
func TestVersion1StillOpens(t *testing.T) {
	stored, err := os.ReadFile("testdata/v1/pins.json")
	if err != nil {
		t.Fatal(err)
	}
	trust, err := canon.ReadTrustList("testdata/v1/trust.json")
	if err != nil {
		t.Fatal(err)
	}
	var items []canon.Item
	for _, source := range []string{"testdata/v1/mcp.json", "testdata/v1/report"} {
		manifest, err := canon.ReadPath(source)
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, manifest.Items...)
	}
	lock := openLock(t, stored)
	for _, r := range lock.Review(items, nil, trust) {
		if r.Standing != canon.Pinned {
			t.Errorf("%s is %s", r.Item.ID, r.Standing)
		}
	}
	if diff := cmp.Diff(string(stored), string(encoded(t, lock))); len(items) != 6 || len(trust) != 1 || diff != "" {
		t.Errorf("%d items, %d keys, %s", len(items), len(trust), diff)
	}
}

func FuzzParseLock(f *testing.F) {
	f.Add(encoded(f, pinned(parse(f, adder).Items, nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if lock, err := canon.ParseLock(data); err == nil && !bytes.Equal(encoded(t, lock), encoded(t, reopen(t, lock))) {
			t.Error("the lock does not survive being written and read")
		}
	})
}

func TestALockFileThatIsALinkStaysOne(t *testing.T) {
	folder := t.TempDir()
	file := canon.LockFile{Path: filepath.Join(folder, "link"), Mutex: filepath.Join(folder, "mutex")}
	if err := os.Symlink("shared.lock", file.Path); err != nil {
		t.Fatal(err)
	}
	for range 2 { // first with no file behind the link
		if err := file.Update(func(*canon.Lock) error { return nil }); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(filepath.Join(folder, "shared.lock")); err != nil {
			t.Error(err)
		}
		if target, _ := os.Readlink(file.Path); target != "shared.lock" {
			t.Error("the link was replaced")
		}
	}
}
