package canon

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"picket/internal/homefile"
)

const (
	keyPrefix = "ed25519:"
	// signingContext keeps a pin's signature from standing for any other message.
	signingContext = "picket canon pin 1\n"
)

// PublicKey is an Ed25519 key in its printed form, "ed25519:" and base64.
type PublicKey string

// PublicKeyOf returns the public half of key.
func PublicKeyOf(key ed25519.PrivateKey) PublicKey {
	return PublicKey(keyPrefix + base64.StdEncoding.EncodeToString(key.Public().(ed25519.PublicKey)))
}

func (k PublicKey) decode() (ed25519.PublicKey, error) {
	encoded, isEd25519 := strings.CutPrefix(string(k), keyPrefix)
	key, err := base64.StdEncoding.DecodeString(encoded)
	if !isEd25519 || err != nil || len(key) != ed25519.PublicKeySize {
		return nil, errors.New(`a key is "ed25519:" and 32 bytes in base64, as "picket canon sign" prints it`)
	}
	return key, nil
}

// Signature is one key's word for a pin.
type Signature struct {
	Key   PublicKey `json:"key"`
	Value []byte    `json:"value"`
}

// signedMessage is every field of the pin but its signatures.
func (p Pin) signedMessage() []byte {
	p.Signatures = nil
	return append([]byte(signingContext), canonical(encode(p))...)
}

func (s Signature) covers(pin Pin) bool {
	key, err := s.Key.decode()
	return err == nil && ed25519.Verify(key, pin.signedMessage(), s.Value)
}

// Sign signs the pins that a person made, and returns how many. No one has
// looked at a pin made on first sight, so it stays unsigned.
func (l *Lock) Sign(key ed25519.PrivateKey) int {
	public, count := PublicKeyOf(key), 0
	for _, pin := range l.Pins() {
		if pin.By != ByPerson {
			continue
		}
		pin.Signatures = slices.DeleteFunc(pin.Signatures, func(s Signature) bool { return s.Key == public })
		pin.Signatures = append(pin.Signatures, Signature{Key: public, Value: ed25519.Sign(key, pin.signedMessage())})
		slices.SortFunc(pin.Signatures, func(a, b Signature) int { return strings.Compare(string(a.Key), string(b.Key)) })
		l.add(pin)
		count++
	}
	return count
}

// NewSigningKey writes a new key to path, unless a file is there already.
func NewSigningKey(path string) error {
	return homefile.Update(path, homefile.Private, func(old []byte) ([]byte, error) {
		if old != nil {
			return nil, nil
		}
		_, key, err := ed25519.GenerateKey(nil)
		if err != nil {
			return nil, err
		}
		encoded, err := x509.MarshalPKCS8PrivateKey(key)
		return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}), err
	})
}

// ReadSigningKey reads an Ed25519 key in PKCS #8 PEM form.
func ReadSigningKey(path string) (ed25519.PrivateKey, error) {
	content, err := readAtMost(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(decodeText(content)); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(ed25519.PrivateKey); ok {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s is not an Ed25519 key in PKCS #8 PEM form", path)
}
