package audit

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// formatVersion is written in every record and in the head.
const formatVersion = 1

// Entry is one decision. Its fields take names, never content: one that does
// not look like a name is stored as a keyed digest.
type Entry struct {
	// Tool is the tool or command that decided, such as "warden_check".
	Tool string `json:"tool"`
	// Decision is the outcome in one word, such as "allow" or "refuse".
	Decision string `json:"decision"`
	// Rule is the id of the rule behind the decision.
	Rule string `json:"rule,omitempty"`
	// Subject is what was decided on: a host, an alias or a tool's name.
	Subject string `json:"subject,omitempty"`
	// Path is the path of the address. Its query, and any part that could be a secret, is left out.
	Path string `json:"path,omitempty"`
	// Reason says why, in Picket's own fixed words: never a page's or an agent's.
	Reason string `json:"reason,omitempty"`
	// Input, if set, is stored as a keyed digest, which shows that two calls were the same.
	Input []byte `json:"-"`
}

// Record is an entry as the trail holds it.
type Record struct {
	Version  int       `json:"v"`
	Sequence int64     `json:"seq"`
	Time     time.Time `json:"time"`
	Process  int       `json:"pid"`
	Caller   string    `json:"caller,omitempty"`
	Entry
	Digest string `json:"input,omitempty"`
	// MayLack is how many of the records just before this one a power cut may have lost.
	MayLack int64 `json:"mayLack,omitempty"`
	// Previous is the seal of the record before this one.
	Previous string `json:"prev"`
}

// key seals records and the head, so that nobody without it can rewrite the chain.
type key []byte

const (
	sealField  = `,"seal":"`
	sealLength = 32 // hexadecimal digits
)

var errBadSeal = errors.New("its seal does not match")

func (k key) digest(content []byte) string {
	mac := hmac.New(sha256.New, k)
	mac.Write(content)
	return hex.EncodeToString(mac.Sum(nil)[:sealLength/2])
}

// seal returns value as one line of JSON whose last field is the digest of all before it.
func (k key) seal(value any) (line []byte, seal string, err error) {
	object, err := json.Marshal(value)
	if err != nil {
		return nil, "", err
	}
	body := object[:len(object)-1]
	seal = k.digest(body)
	return append(body, sealField+seal+"\"}\n"...), seal, nil
}

// open checks a sealed line, and decodes it into value.
func (k key) open(line []byte, value any) (seal string, err error) {
	line, closed := bytes.CutSuffix(bytes.TrimRight(line, " \n"), []byte(`"}`))
	at := len(line) - sealLength - len(sealField)
	if !closed || at < 0 {
		return "", errBadSeal
	}
	seal = k.digest(line[:at])
	if !hmac.Equal(line[at:], []byte(sealField+seal)) {
		return "", errBadSeal
	}
	if !bytes.HasPrefix(line, fmt.Appendf(nil, `{"v":%d,`, formatVersion)) {
		return "", errors.New("it was written by a newer release of Picket")
	}
	return seal, json.Unmarshal(append(line[:at:at], '}'), value)
}

// inputDigest is kept apart from seals by its prefix: a caller who chooses the
// input must not be able to obtain the seal of a forged record.
func (k key) inputDigest(input []byte) string {
	return k.digest(append([]byte("input:"), input...))[:16]
}
