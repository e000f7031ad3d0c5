package keeper

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"filippo.io/age"

	"picket/internal/homefile"
)

// Version 2 adds passwords and stored states, which a release that knows only
// version 1 would send as bearer tokens. Version 1 reads as version 2.
const vaultVersion = 2

// vaultFile is the vault as it is stored.
type vaultFile struct {
	Version int       `json:"version"`
	Key     storedKey `json:"key"`
	// Sealed is a list of storedEntry, as JSON encrypted with age.
	Sealed []byte `json:"sealed"`
}

type storedEntry struct {
	Secret
	Value string `json:"value"`
	TOTP  string `json:"totp,omitempty"`
	Salt  string `json:"salt"`
}

// vault is an opened vault. It is never changed, only replaced.
type vault struct {
	// file is nil, and key is zero, where there is no vault yet.
	file    fs.FileInfo
	key     key
	entries []entry
}

type entry struct {
	Secret
	value Value
	totp  Value
	// salt signs the secret's leases and tokens, so they end with it and cannot be forged without the vault.
	salt string
}

func (k *Keeper) vaultPath() string { return filepath.Join(k.folder, "vault.json") }

func (k *Keeper) lockVault() (unlock func(), err error) {
	return homefile.Lock(k.vaultPath() + ".lock")
}

// Refresh reads the vault again if it has changed, which otherwise costs one
// system call. The Scrub methods know the values that were read last.
func (k *Keeper) Refresh() error {
	_, err := k.current()
	return err
}

func (k *Keeper) current() (*vault, error) {
	file, err := os.Stat(k.vaultPath())
	if errors.Is(err, fs.ErrNotExist) {
		return &vault{}, nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if err == nil && k.opened.wasReadFrom(file) {
		return k.opened, nil
	}
	// Without the lock, a rekey could destroy the key between the reading of the vault and of its key.
	unlock, err := k.lockVault()
	if err != nil {
		return nil, err
	}
	defer unlock()
	return k.read()
}

func (v *vault) wasReadFrom(file fs.FileInfo) bool {
	return v != nil && os.SameFile(file, v.file) && file.ModTime().Equal(v.file.ModTime()) && file.Size() == v.file.Size()
}

// read needs the mutex and the lock held.
func (k *Keeper) read() (*vault, error) {
	k.removeDrafts()
	file, err := os.Stat(k.vaultPath())
	if errors.Is(err, fs.ErrNotExist) {
		return &vault{}, nil
	}
	stored, err := k.readFile()
	if err != nil {
		return nil, err
	}
	v := &vault{file: file}
	if k.opened != nil && k.opened.key.ID == stored.Key.ID {
		v.key = k.opened.key
	} else if v.key, err = k.loadKey(stored.Key); err != nil {
		return nil, err
	}
	if v.entries, err = unseal(stored.Sealed, v.key.identity); err != nil {
		return nil, k.damaged()
	}
	k.opened = v
	k.scrubber.Store(k.scrubber.Load().with(v.entries))
	return v, nil
}

// removeDrafts removes the copies of the vault and of keys that a killed writer
// left. Nobody is writing one while the lock is held.
func (k *Keeper) removeDrafts() {
	for _, pattern := range []string{".vault.json.draft-*", ".key-*.draft-*"} {
		drafts, _ := fs.Glob(os.DirFS(k.folder), pattern)
		for _, draft := range drafts {
			_ = os.Remove(filepath.Join(k.folder, draft)) // A read-only vault still opens.
		}
	}
}

func (k *Keeper) readFile() (vaultFile, error) {
	var stored vaultFile
	text, err := os.ReadFile(k.vaultPath())
	if err != nil {
		return stored, err
	}
	err = json.Unmarshal(text, &stored)
	switch {
	case stored.Version > vaultVersion:
		return stored, fmt.Errorf("the vault %s is from a newer release of Picket; upgrade to open it", k.vaultPath())
	case err != nil || stored.Version < 1 || !stored.Key.valid():
		return stored, k.damaged()
	}
	return stored, nil
}

// damaged gives no cause, since a parser's error could quote the content.
func (k *Keeper) damaged() error {
	return fmt.Errorf("the vault %s is damaged and was left as it is; restore it from a backup, or move %s aside to begin a new one", k.vaultPath(), k.folder)
}

func unseal(sealed []byte, identity age.Identity) ([]entry, error) {
	reader, err := age.Decrypt(bytes.NewReader(sealed), identity)
	if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(reader)
	var stored []storedEntry
	if err := errors.Join(err, json.Unmarshal(plain, &stored)); err != nil {
		return nil, err
	}
	entries := make([]entry, len(stored))
	for i, e := range stored {
		entries[i] = entry{Secret: e.Secret, value: NewValue(e.Value), totp: NewValue(e.TOTP), salt: e.Salt}
	}
	return entries, nil
}

func seal(entries []entry, recipient age.Recipient) ([]byte, error) {
	stored := make([]storedEntry, len(entries))
	for i, e := range entries {
		stored[i] = storedEntry{Secret: e.Secret, Value: e.value.Reveal(), TOTP: e.totp.Reveal(), Salt: e.salt}
	}
	plain, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	return encrypt(plain, recipient)
}

func encrypt(plain []byte, recipient age.Recipient) ([]byte, error) {
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, recipient)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(plain)
	if err := errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	return sealed.Bytes(), nil
}

// change replaces the vault's entries. A new key is stored under a name of its
// own before the vault names it, and the old one goes only afterwards, so a
// crash at any point leaves a vault that opens.
func (k *Keeper) change(protection Protection, rekey bool, edit func([]entry) ([]entry, error)) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	unlock, err := k.lockVault()
	if err != nil {
		return err
	}
	defer unlock()
	old, err := k.read()
	switch {
	case err != nil:
		return err
	case old.file == nil && rekey:
		return errors.New("there is no vault yet; `picket keeper add` creates it")
	case old.file != nil && !rekey && protection.Place != "" && protection.Place != old.key.Place:
		return fmt.Errorf("the vault's key is in a %s already; `picket keeper rekey --key-in %s` moves it", old.key.Place, protection.Place)
	}
	entries, err := edit(old.entries)
	if err != nil {
		return err
	}
	next := old.key
	if old.file == nil || rekey {
		if next, err = k.newKey(protection, old.key); err != nil {
			return err
		}
	}
	if err := k.write(entries, next); err != nil {
		return err
	}
	k.opened = &vault{key: next, entries: entries} // Saves opening the key again.
	k.scrubber.Store(k.scrubber.Load().with(entries))
	if next.ID == old.key.ID || old.file == nil {
		return nil
	}
	return k.destroyOldKeys(old.key.storedKey, next.ID)
}

func (k *Keeper) write(entries []entry, with key) error {
	sealed, err := seal(entries, with.identity.Recipient())
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(vaultFile{Version: vaultVersion, Key: with.storedKey, Sealed: sealed}, "", "  ")
	if err != nil {
		return err
	}
	return homefile.Write(k.vaultPath(), append(text, '\n'), homefile.Private)
}
