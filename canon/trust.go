package canon

import (
	"fmt"
	"os"
	"slices"

	"picket/internal/homefile"
)

// TrustList names the keys whose signatures count.
type TrustList map[string]PublicKey

type trustFormat struct {
	Version int       `json:"version"`
	Keys    TrustList `json:"keys"`
}

// ReadTrustList reads the list at path. A missing file is an fs.ErrNotExist.
func ReadTrustList(path string) (TrustList, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var stored trustFormat
	if err = decodeStored(data, &stored); err == nil {
		err = stored.Keys.check()
	}
	if err != nil {
		return nil, fmt.Errorf("the trust list %s cannot be used: %w", path, err)
	}
	return stored.Keys, nil
}

// Write stores the list at path.
func (t TrustList) Write(path string) error {
	if err := t.check(); err != nil {
		return err
	}
	data, err := encodeStored(trustFormat{Version: formatVersion, Keys: t})
	if err != nil {
		return err
	}
	return homefile.Write(path, data, 0o644)
}

func (t TrustList) check() error {
	for _, key := range t {
		if _, err := key.decode(); err != nil {
			return err
		}
	}
	return nil
}

// vouches reports whether a listed key has signed the pin. An empty list asks
// for no signature, but even then one that does not hold shows tampering.
func (t TrustList) vouches(pin Pin) bool {
	if len(t) == 0 {
		return !slices.ContainsFunc(pin.Signatures, func(s Signature) bool { return !s.covers(pin) })
	}
	for _, key := range t {
		if slices.ContainsFunc(pin.Signatures, func(s Signature) bool { return s.Key == key && s.covers(pin) }) {
			return true
		}
	}
	return false
}
