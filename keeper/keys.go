package keeper

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"filippo.io/age"
	"github.com/zalando/go-keyring"

	"picket/internal/ascii"
	"picket/internal/homefile"
)

// KeyPlace is where the vault's key is kept.
type KeyPlace string

// The places for a key.
const (
	InKeyring        KeyPlace = "keyring"
	BehindPassphrase KeyPlace = "passphrase"
	InFile           KeyPlace = "file"
)

// Protects says what a key in this place protects against.
func (p KeyPlace) Protects() string {
	return map[KeyPlace]string{
		InKeyring: "The key is in the OS keyring. That protects against other users and against a copy of the home folder, " +
			"but not against a program that runs as you while the keyring is unlocked.",
		BehindPassphrase: "The key is behind a passphrase. That protects against anyone who can read your files, " +
			"but not against a program that can read a running Picket's environment or memory.",
		InFile: "The key is in a file that only you can read. That protects against other users and against a copy of the vault alone, " +
			"but not against a program that runs as you, or a copy of the whole home folder.",
	}[p]
}

// Protection says where a new key goes.
type Protection struct {
	// Place, if empty, is chosen for a new vault: a passphrase if there is one,
	// then the keyring if TryKeyring is set and it answers, and otherwise a file.
	Place      KeyPlace
	Passphrase Value
	TryKeyring bool
}

// storedKey is what the vault says of its key.
type storedKey struct {
	ID    string   `json:"id"`
	Place KeyPlace `json:"in"`
	// Wrapped is the key itself, encrypted with the passphrase.
	Wrapped []byte `json:"wrapped,omitempty"`
}

func (s storedKey) valid() bool {
	return s.ID != "" && ascii.All(s.ID, ascii.IsAlnum) && s.Place.Protects() != ""
}

type key struct {
	storedKey
	identity   *age.HybridIdentity
	passphrase Value
}

// KeyPlace returns where the vault's key is kept, or "" if there is no vault. It needs no key.
func (k *Keeper) KeyPlace() (KeyPlace, error) {
	stored, err := k.readFile()
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return stored.Key.Place, err
}

func (k *Keeper) keyPath(id string) string { return filepath.Join(k.folder, "key-"+id) }

func (k *Keeper) newKey(protection Protection, old key) (key, error) {
	identity, err := age.GenerateHybridIdentity()
	if err != nil {
		return key{}, err
	}
	fresh := key{storedKey{ID: rand.Text(), Place: cmp.Or(protection.Place, old.Place)}, identity, protection.Passphrase}
	if fresh.passphrase.Reveal() == "" {
		fresh.passphrase = old.passphrase
	}
	switch {
	case fresh.Place != "":
	case fresh.passphrase.Reveal() != "":
		fresh.Place = BehindPassphrase
	case protection.TryKeyring && storeInKeyring(fresh) == nil:
		fresh.Place = InKeyring
		return fresh, nil
	default:
		fresh.Place = InFile
	}
	switch fresh.Place {
	case InKeyring:
		err = storeInKeyring(fresh)
	case BehindPassphrase:
		fresh.Wrapped, err = wrap(fresh)
	case InFile:
		err = homefile.Write(k.keyPath(fresh.ID), []byte(identity.String()+"\n"), homefile.Private)
	default:
		err = errors.New("a key goes in keyring, passphrase or file")
	}
	return fresh, err
}

func (k *Keeper) loadKey(stored storedKey) (loaded key, err error) {
	loaded.storedKey = stored
	var text string
	switch stored.Place {
	case InKeyring:
		text, err = askKeyring(func() (string, error) { return keyring.Get(keyringService, stored.ID) })
	case BehindPassphrase:
		text, err = k.unwrap(&loaded)
	default:
		text, err = readPrivateFile(k.keyPath(stored.ID))
	}
	if err != nil {
		return key{}, fmt.Errorf("the vault cannot be opened: %w", err)
	}
	if loaded.identity, err = age.ParseHybridIdentity(strings.TrimSpace(text)); err != nil {
		return key{}, k.damaged()
	}
	return loaded, nil
}

// destroyOldKeys also removes the key files that an interrupted rekey left.
func (k *Keeper) destroyOldKeys(old storedKey, currentID string) error {
	files, err := os.ReadDir(k.folder)
	for _, file := range files {
		if id, isKey := strings.CutPrefix(file.Name(), "key-"); isKey && id != currentID {
			err = errors.Join(err, os.Remove(k.keyPath(id)))
		}
	}
	if err == nil && old.Place == InKeyring {
		_, err = askKeyring(func() (string, error) { return "", keyring.Delete(keyringService, old.ID) })
	}
	if err != nil {
		return fmt.Errorf("the vault has its new key, but the old one is still there: %w", err)
	}
	return nil
}

func readPrivateFile(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
		return "", fmt.Errorf("other users can read its key; run chmod 600 %s, then `picket keeper rekey`", path)
	}
	text, err := os.ReadFile(path)
	return string(text), err
}

// scryptWork is age's default, the logarithm of the work of trying one passphrase.
var scryptWork = 18

func wrap(fresh key) ([]byte, error) {
	recipient, err := age.NewScryptRecipient(fresh.passphrase.Reveal())
	if err != nil {
		return nil, errors.New("the passphrase is empty")
	}
	recipient.SetWorkFactor(scryptWork)
	return encrypt([]byte(fresh.identity.String()), recipient)
}

func (k *Keeper) unwrap(into *key) (text string, err error) {
	if k.passphrase == nil {
		return "", errors.New("it is behind a passphrase, and none was given")
	}
	if into.passphrase, err = k.passphrase(); err != nil {
		return "", err
	}
	identity, err := age.NewScryptIdentity(into.passphrase.Reveal())
	var reader io.Reader
	if err == nil {
		reader, err = age.Decrypt(bytes.NewReader(into.Wrapped), identity)
	}
	if err != nil {
		return "", errors.New("the passphrase is wrong")
	}
	plain, err := io.ReadAll(reader)
	return string(plain), err
}
