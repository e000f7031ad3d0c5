package setup

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// shellVersion is the release of Chrome for Testing's headless shell that shellBuilds pins.
const shellVersion = "156.0.8078.73"

var shellBuilds = map[string]struct{ platform, digest string }{
	"linux/amd64":   {"linux64", "77eb8d52798efc7a857ab61abcc62a456d8ea9635b02341d06dffee2761768c8"},
	"linux/arm64":   {"linux-arm64", "98c084708f0f1fa4ed589ad601cc79b437f0cebe60ffc9794af78a085c01a2a7"},
	"darwin/amd64":  {"mac-x64", "be798095cd693357a7a6a0e7a0c4ebd81563e16f51225eb98aacc906d6326519"},
	"darwin/arm64":  {"mac-arm64", "512c7d34cd5b65d617a39a48915b490eed4208a63e9d47b0fd7893e83be85765"},
	"windows/amd64": {"win64", "e6d26810df71efd0a3dfd0f7246d75d279ebdf8a8ec153d1ac44069657298628"},
}

const (
	maxArchiveBytes = 512 << 20
	downloadTimeout = 30 * time.Minute
)

// Download is a zip archive of a browser, which holds one folder named like itself.
type Download struct {
	URL string
	// Digest is its SHA-256, in hexadecimal.
	Digest string
}

// PinnedShell returns the headless shell for this system, if there is one.
func PinnedShell() (Download, bool) {
	build, found := shellBuilds[runtime.GOOS+"/"+runtime.GOARCH]
	const location = "https://storage.googleapis.com/chrome-for-testing-public/%s/%s/chrome-headless-shell-%[2]s.zip"
	return Download{fmt.Sprintf(location, shellVersion, build.platform), build.digest}, found
}

// Install puts the archive's files in a folder, in place of what was there. It
// unpacks nothing until the digest has matched, and leaves nothing if it fails.
func (d Download) Install(ctx context.Context, folder string) error {
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(folder), "download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	archive, err := os.Create(filepath.Join(staging, "archive"))
	if err != nil {
		return err
	}
	defer archive.Close()
	size, err := d.fetch(ctx, archive)
	if err != nil {
		return fmt.Errorf("download %s: %w", d.URL, err)
	}
	files, err := zip.NewReader(archive, size)
	if err != nil {
		return err
	}
	top, err := fs.Sub(files, strings.TrimSuffix(path.Base(d.URL), ".zip"))
	if err != nil {
		return err
	}
	unpacked := filepath.Join(staging, "browser")
	if err := os.CopyFS(unpacked, top); err != nil {
		return err
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.Rename(unpacked, folder)
}

func (d Download) fetch(ctx context.Context, to io.Writer) (size int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("the server answered %d", response.StatusCode)
	}
	hash := sha256.New()
	if size, err = io.Copy(io.MultiWriter(to, hash), io.LimitReader(response.Body, maxArchiveBytes)); err != nil {
		return 0, err
	}
	if digest := hex.EncodeToString(hash.Sum(nil)); digest != d.Digest {
		return 0, fmt.Errorf("its SHA-256 is %s and not the pinned %s, so it was discarded", digest, d.Digest)
	}
	return size, nil
}
