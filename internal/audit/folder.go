package audit

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"picket/internal/homefile"
)

// folder is where a trail's files lie.
type folder string

func folderOf(home string) folder { return folder(filepath.Join(home, "audit")) }

func (f folder) lockPath() string  { return filepath.Join(string(f), "lock") }
func (f folder) keyPath() string   { return filepath.Join(string(f), "key") }
func (f folder) headPath() string  { return filepath.Join(string(f), "head") }
func (f folder) trailPath() string { return filepath.Join(string(f), "trail.jsonl") }

// archive is a full trail file, named after its last record.
type archive struct {
	path string
	last int64
}

func (f folder) archivePath(last int64) string {
	return filepath.Join(string(f), fmt.Sprintf("trail-%012d.jsonl", last))
}

// archives lists the full trail files, oldest first.
func (f folder) archives() ([]archive, error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []archive
	for _, entry := range entries {
		digits := strings.TrimSuffix(strings.TrimPrefix(entry.Name(), "trail-"), ".jsonl")
		if last, err := strconv.ParseInt(digits, 10, 64); err == nil {
			all = append(all, archive{filepath.Join(string(f), entry.Name()), last})
		}
	}
	return all, err
}

// unused reports whether no trail was ever begun here.
func (f folder) unused() bool {
	_, keyErr := os.Lstat(f.keyPath())
	_, trailErr := os.Lstat(f.trailPath())
	return errors.Is(keyErr, fs.ErrNotExist) && errors.Is(trailErr, fs.ErrNotExist)
}

// begin writes the head before the key, so that a key without a head always means tampering.
func (f folder) begin() error {
	secret := make(key, 32)
	rand.Read(secret)
	line, err := head{Version: formatVersion, First: 1}.encode(secret)
	if err != nil {
		return err
	}
	if err := homefile.Write(f.headPath(), line, homefile.Private); err != nil {
		return err
	}
	return homefile.Write(f.keyPath(), []byte(hex.EncodeToString(secret)+"\n"), homefile.Private)
}

func (f folder) readKey() (key, error) {
	text, err := os.ReadFile(f.keyPath())
	if err != nil {
		return nil, err
	}
	secret, err := hex.DecodeString(string(bytes.TrimSpace(text)))
	if err != nil || len(secret) == 0 {
		return nil, fmt.Errorf("%s is not a key", f.keyPath())
	}
	return secret, nil
}

// damaged explains a key or head that is lost or altered: making a new one would hide
// a cut tail. Any other failure of the file system, such as a read-only folder, is no damage.
func (f folder) damaged(cause error) error {
	if _, ofFileSystem := errors.AsType[*fs.PathError](cause); ofFileSystem && !errors.Is(cause, fs.ErrNotExist) {
		return cause
	}
	return fmt.Errorf("%w; move %s aside to keep it as evidence and begin a new trail", cause, f)
}
