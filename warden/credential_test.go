package warden_test

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"picket/warden"
)

func webToken(claims string) string {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	return encode(`{"alg":"HS256","typ":"JWT"}`) + "." + encode(claims) + "." + encode("a made-up signature of 32 bytes.")
}

func TestACredentialInAURLIsRefusedInEveryForm(t *testing.T) {
	for _, credential := range []string{
		"ghp_" + strings.Repeat("a1B2c3", 6),
		"AKIA" + "IOSFODNN7EXAMPLE",
		"sk-ant-api03-" + strings.Repeat("Zx9_Qw-4", 11),
		webToken(`{"sub":"42","exp":1900000000}`),
	} {
		var everyByte strings.Builder
		for _, c := range []byte(credential) {
			fmt.Fprintf(&everyByte, "%%%02X", c)
		}
		inBase64 := base64.StdEncoding.EncodeToString([]byte("key: " + credential + "\n"))
		for _, form := range []string{
			credential, everyByte.String(), url.QueryEscape(everyByte.String()), url.QueryEscape(inBase64),
			base64.RawURLEncoding.EncodeToString([]byte(credential)), base64.URLEncoding.EncodeToString([]byte(inBase64)),
			hex.EncodeToString([]byte(credential)), strings.ToUpper(hex.EncodeToString([]byte(credential))),
		} {
			for _, place := range []string{
				"https://a.example/?q=%s&b=%%zz", "https://a.example/x/%s/y", "https://a.example/#%s", "https://%s@a.example/",
				"https://%s.a.example/", "https://a.example/?X-Amz-Signature=1&note=%s",
			} {
				if address := fmt.Sprintf(place, form); !errors.Is(warden.CheckURL(address), warden.ErrCredentialInURL) {
					t.Errorf("%s passed", address)
				}
			}
		}
	}
}

func TestOrdinaryAndSignedLinksPass(t *testing.T) {
	signature := strings.Repeat("9f86d081", 8)
	for _, address := range []string{
		"https://example.com/docs/sk-learn-tutorial-for-beginners-and-experts?utm_source=a&password=reset",
		"https://example.com/commit/" + signature,
		"https://b.s3.example.com/a.pdf?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=ASIA" +
			"IOSFODNN7EXAMPLE%2F20260101%2Fus-east-1%2Fs3%2Faws4_request&X-Amz-Security-Token=IQoJb3JpZ2luX2VjEJr%2F%2F&X-Amz-Signature=" + signature,
		"https://b.s3.example.com/a.pdf?AWSAccessKeyId=AKIA" + "IOSFODNN7EXAMPLE&Expires=1900000000&Signature=vjbyPxybdZaNmGa%2ByT272YEAiv4%3D",
		"https://a.blob.example.net/c/a.pdf?sv=2022-11-02&sp=r&se=2030-01-01&sig=" + url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(signature[:32]))),
		"https://images.example.com/1.png?jwt=" + webToken(`{"iss":"a","exp":1900000000,"path":"/1.png"}`),
		"https://app.example.com/confirm?token=" + webToken(`{"iss":"https://auth.example.com","sub":"42"}`),
	} {
		if err := warden.CheckURL(address); err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func FuzzCheckURL(f *testing.F) {
	f.Add("a.example/%25", "&signature=%")
	f.Fuzz(func(t *testing.T, before, after string) {
		address := "https://" + before + "/?k=&key=ghp_" + strings.Repeat("a1B2c3", 6) + "&" + after
		if warden.CheckURL(address) == nil {
			t.Errorf("%q passed", address)
		}
	})
}
