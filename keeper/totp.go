package keeper

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // RFC 6238's default, used only in an HMAC.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// totp makes the one-time codes of RFC 6238.
type totp struct {
	key    []byte
	hash   func() hash.Hash
	digits int
	period time.Duration
}

var totpHashes = map[string]func() hash.Hash{"SHA1": sha1.New, "SHA256": sha256.New, "SHA512": sha512.New}

// shortestSeed is the 80 bits that the oldest authenticators were given.
const shortestSeed = 10

// parseTOTP reads a seed as sites show it: in base32, or as the otpauth:// address of their QR code.
func parseTOTP(seed string) (totp, error) {
	options := url.Values{"secret": {seed}}
	if address, err := url.Parse(seed); err == nil && address.Scheme == "otpauth" && address.Host == "totp" {
		options = address.Query()
	}
	letters := strings.NewReplacer(" ", "", "-", "", "=", "").Replace(strings.ToUpper(options.Get("secret")))
	key, errKey := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(letters)
	digits, _ := strconv.Atoi(cmp.Or(options.Get("digits"), "6"))
	seconds, _ := strconv.Atoi(cmp.Or(options.Get("period"), "30"))
	t := totp{key, totpHashes[strings.ToUpper(cmp.Or(options.Get("algorithm"), "SHA1"))], digits, time.Duration(seconds) * time.Second}
	if errKey != nil || len(key) < shortestSeed || t.hash == nil || digits < 6 || digits > 8 || t.period <= 0 {
		return totp{}, errors.New("a TOTP seed is the key that a site shows beside its QR code, or an otpauth://totp/ address, and not a code of six digits")
	}
	return t, nil
}

func (t totp) counter(at time.Time) int64 { return at.UnixNano() / int64(t.period) }

func (t totp) code(counter int64) string {
	mac := hmac.New(t.hash, t.key)
	_ = binary.Write(mac, binary.BigEndian, counter) // A hash takes every write.
	sum := mac.Sum(nil)
	number := binary.BigEndian.Uint32(sum[sum[len(sum)-1]&0xf:]) & math.MaxInt32
	return fmt.Sprintf("%0*d", t.digits, int(number)%int(math.Pow10(t.digits)))
}
