package setup

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyTheArchiveWithThePinnedDigestIsUnpacked(t *testing.T) {
	var archive bytes.Buffer
	writer, header := zip.NewWriter(&archive), &zip.FileHeader{Name: "shell-linux64/shell"}
	header.SetMode(0o755)
	if _, err := writer.CreateHeader(header); errors.Join(err, writer.Close()) != nil {
		t.Fatal("no archive")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive.Bytes()) }))
	defer server.Close()
	folder := filepath.Join(t.TempDir(), "browser")
	download := Download{server.URL + "/shell-linux64.zip", strings.Repeat("0", 64)}

	err := download.Install(t.Context(), folder)
	if left, _ := os.ReadDir(filepath.Dir(folder)); err == nil || !strings.Contains(err.Error(), "pinned") || len(left) > 0 {
		t.Errorf("with another digest: error %v, and %v left", err, left)
	}
	download.Digest = fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))
	for range 2 {
		err = download.Install(t.Context(), folder)
		if info, statErr := os.Stat(filepath.Join(folder, "shell")); err != nil || statErr != nil || info.Mode()&0o100 == 0 {
			t.Errorf("Install = %v; the program: %v, %v", err, info, statErr)
		}
	}
}

func TestSystemPackage(t *testing.T) {
	for _, c := range []struct {
		system, release, programs string
		isRoot                    bool
		want                      string
	}{
		{"linux", "ID=debian", "apt-get", true, "apt-get update && apt-get install --yes --no-install-recommends chromium-headless-shell"},
		{"linux", "ID=fedora", "dnf sudo", false, "sudo dnf install --assumeyes chromium-headless"},
		{"linux", "ID=debian", "apt-get", false, ""},
		{"linux", "ID=pop\nID_LIKE=ubuntu", "apt-get", true, ""},
		{"darwin", "", "brew sudo", false, "brew install --cask google-chrome"},
		{"windows", "", "", false, ""},
	} {
		has := func(program string) bool { return slices.Contains(strings.Fields(c.programs), program) }
		if p, found := systemPackage(c.system, c.release, c.isRoot, has); p.String() != c.want || found != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, p, found)
		}
	}
}
