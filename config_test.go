package picket_test

import (
	"os"
	"path/filepath"
	"testing"

	"picket"
)

func TestThePersonsPolicyBindsAGoProgram(t *testing.T) {
	home := t.TempDir()
	settings := "[warden_policy]\ndeny = ['fetch(http://127.0.0.1:1/*)']\n"
	if err := os.WriteFile(filepath.Join(home, "settings.toml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	reader, err := picket.New(picket.Config{Home: home, Egress: picket.EgressConfig{AllowPrivate: []string{"127.0.0.1:1"}}})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	result, err := reader.Observe(t.Context(), picket.Request{URL: "http://127.0.0.1:1/page", Engine: "static"})
	if err != nil || result.Verdict() != picket.Block {
		t.Errorf("got %v, %v", result, err)
	}
}
