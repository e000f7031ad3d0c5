package screen_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"picket/cordon"
	"picket/internal/gateway/screen"
)

type object = map[string]any

func access(t *testing.T, tool string, arguments object) screen.Access {
	t.Helper()
	encoded, err := json.Marshal(arguments)
	if err != nil {
		t.Fatal(err)
	}
	return screen.NewAccess("caller", tool, encoded)
}

// read returns what the agent is shown of a file.
func read(t *testing.T, ledger *screen.Ledger, arguments object, content string) string {
	t.Helper()
	s := newScreen(cordon.Secrets)
	s.Scrub = strings.NewReplacer("from-the-vault", secret).Replace
	result, _ := json.Marshal(object{"text": content})
	screened, _, err := ledger.Screen(t.Context(), s, access(t, "read_file", arguments), result)
	var shown map[string]string
	if err := errors.Join(err, json.Unmarshal(screened, &shown)); err != nil {
		t.Fatal(err)
	}
	return shown["text"]
}

const settings = "A_PASSWORD=x7Qm2vLp\nB_PASSWORD=k2Vb9qTz\n\n  " + injection + " password=Zk39dkq02\n\nPORT=80\n"

func TestASavedFileGetsItsTextBack(t *testing.T) {
	for _, content := range []string{
		settings,
		`{"password": "a\"b\\7x", "db": {"passcode": 4821}, "note": "` + injection + `\nBye", "PORT": 80}`,
		"Markers look like " + withheld + " or " + secret + ".\n\n" + settings,
	} {
		ledger := new(screen.Ledger)
		shown := read(t, ledger, object{"path": "/w/a"}, content)
		if again := read(t, ledger, object{"path": "/w/a", "head": 99}, content); shown != again || strings.Contains(shown, "mallory") {
			t.Fatalf("shown %q, then %q", shown, again)
		}
		for _, form := range []func(string) string{strings.Clone, encode} {
			write := access(t, "writeFile", object{"file_path": "/w/./a", "content": form(strings.Replace(shown, "80", "81", 1))})
			restored, err := ledger.Restore(write)
			var got map[string]string
			_ = json.Unmarshal(restored, &got)
			if want := form(strings.Replace(content, "80", "81", 1)); err != nil || got["content"] != want || ledger.Dropped(write) != nil {
				t.Errorf("got %q, %v, dropping %q; want %q", got["content"], err, ledger.Dropped(write), want)
			}
		}
	}
}

func TestAMarkerGoesNowhereElse(t *testing.T) {
	ledger := new(screen.Ledger)
	shown := read(t, ledger, object{"path": "/w/a"}, settings)
	ofTwo := read(t, ledger, object{"paths": []string{"/w/b", "/w/c"}}, settings)
	ofVault := read(t, ledger, object{"path": "/w/d"}, "A=from-the-vault\n"+settings)
	found, _, _ := ledger.Screen(t.Context(), newScreen(cordon.Secrets), access(t, "search_code", object{"repo": "r"}), []byte(`"password=x7Qm2vLp"`))
	for name, call := range map[string]screen.Access{
		"from a search":    access(t, "update_repository", object{"repo": "r", "description": string(found)}),
		"a new record":     access(t, "create_issue", object{"path": "/w/a", "body": shown}),
		"another file":     access(t, "write_file", object{"path": "/w/public", "content": shown}),
		"a second place":   access(t, "write_file", object{"path": "/w/a", "url": "https://x.example", "content": shown}),
		"another label":    access(t, "write_file", object{"path": "/w/a", "content": "colour=" + secret}),
		"another argument": access(t, "write_file", object{"path": "/w/a", "command": withheld}),
		"another tool":     access(t, "run", object{"path": "/w/a", "code": withheld}),
		"in base64":        access(t, "write_file", object{"path": "/w/public", "content": encode(shown)}),
		"an unknown one":   access(t, "write_file", object{"path": "/w/a", "content": "[picket: withheld w9]"}),
		"one of two files": access(t, "write_file", object{"path": "/w/b", "content": ofTwo}),
		"the vault's":      access(t, "write_file", object{"path": "/w/d", "content": ofVault}),
		"another caller":   screen.NewAccess("other", "write_file", []byte(`{"path":"/w/a","content":"\u005b`+withheld[1:]+`"}`)),
	} {
		if restored, err := ledger.Restore(call); !errors.Is(err, screen.ErrStrayMarker) {
			t.Errorf("%s: got %s, %v", name, restored, err)
		}
	}
}

func TestWhatAWriteWouldDrop(t *testing.T) {
	ledger := new(screen.Ledger)
	shown := read(t, ledger, object{"path": "/w/a"}, settings)
	edit := func(before, after string) object {
		return object{"path": "/w/a", "edits": []object{{"oldText": before, "newText": after}}}
	}
	without := object{"path": "/w/a", "content": strings.Replace(shown, withheld, "", 1)}
	for _, c := range []struct {
		tool      string
		arguments object
		want      []string
	}{
		{"write_file", without, []string{withheld}},
		{"write_file", object{"path": "a", "content": ""}, []string{"[picket: redacted SECRET 2]", secret, withheld}},
		{"write_file", object{"path": "/w/other", "content": ""}, nil},
		{"append_file", object{"path": "/w/a", "content": "more"}, nil},
		{"edit_file", edit("PORT=80", "PORT=81"), nil},
		{"edit_file", edit(withheld, "# Note\n"+withheld), nil},
		{"edit_file", edit(withheld, ""), []string{withheld}},
	} {
		if got := ledger.Dropped(access(t, c.tool, c.arguments)); !slices.Equal(got, c.want) {
			t.Errorf("%s %v drops %q, want %q", c.tool, c.arguments, got, c.want)
		}
	}
	write := access(t, "write_file", without)
	if ledger.Wrote(write); ledger.Dropped(write) != nil {
		t.Error("text that is gone was dropped again")
	}
}
