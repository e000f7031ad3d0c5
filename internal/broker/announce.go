package broker

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"picket/internal/homefile"
)

// A running broker holds a lock beside the file that has its address, so the
// address of one that was killed is never given out.

func addressPath(home string) string { return filepath.Join(home, "keeper", "broker") }

// Announce makes a broker's URL known on a home folder until withdraw is called.
// If another broker is announced there, that one stays.
func Announce(ctx context.Context, home, url string) (withdraw func(), err error) {
	path := addressPath(home)
	if err := os.MkdirAll(filepath.Dir(path), homefile.PrivateFolder); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	withdraw = func() { _ = lock.Close() }
	// Announced holds the lock for a moment, too.
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	if first, _ := lock.TryLockContext(ctx, 10*time.Millisecond); first {
		if err := homefile.Write(path, []byte(url), homefile.Private); err != nil {
			withdraw()
			return nil, err
		}
	}
	return withdraw, nil
}

// Announced returns the URL of the broker that runs on a home folder, or "".
func Announced(home string) string {
	url, err := os.ReadFile(addressPath(home))
	if err != nil {
		return ""
	}
	lock := flock.New(addressPath(home) + ".lock")
	defer lock.Close()
	if free, err := lock.TryRLock(); free || err != nil {
		return ""
	}
	return string(url)
}
