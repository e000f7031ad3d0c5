package keeper

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"picket/internal/address"
)

// Binding is what the person who added a secret allows to be done with it.
type Binding struct {
	// Upstreams are the URLs that it may be sent to, each with all beneath its path.
	Upstreams []string `json:"upstreams"`
	// Send is "bearer" (the default), "header:NAME", "basic", "basic:USER", "cookie" or "cookie:NAME".
	// For a browser only, it is "login:USER" or SendState.
	Send string `json:"send"`
	// Methods, if not empty, are the only methods, and need no approval.
	Methods []string `json:"methods,omitempty"`
	// Paths, if not empty, are the only paths, each with all beneath it.
	Paths []string `json:"paths,omitempty"`
	// PerMinute is the most uses in any minute, or zero for any number.
	PerMinute int `json:"ratePerMinute,omitempty"`
	// AllowEnv lets a child process have the value itself in its environment.
	AllowEnv bool `json:"allowEnv,omitempty"`
}

// methods leaves out TRACE, which would echo the secret, and CONNECT.
var methods = []string{
	http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
}

// normalized returns the binding in canonical form, or says what is wrong with it.
func (b Binding) normalized() (Binding, error) {
	normal := Binding{Send: b.Send, PerMinute: b.PerMinute, AllowEnv: b.AllowEnv, Upstreams: []string{}}
	var errs []error
	if len(b.Upstreams) == 0 && !b.AllowEnv {
		errs = append(errs, errors.New("name where the secret may go, as in --upstream https://api.example.com"))
	}
	for _, text := range b.Upstreams {
		upstream, err := normalUpstream(text)
		normal.Upstreams, errs = append(normal.Upstreams, upstream), append(errs, err)
	}
	for _, method := range b.Methods {
		if method = strings.ToUpper(method); !slices.Contains(methods, method) {
			errs = append(errs, fmt.Errorf("a method must be one of %s", strings.Join(methods, ", ")))
		}
		if !slices.Contains(normal.Methods, method) {
			normal.Methods = append(normal.Methods, method)
		}
	}
	for _, path := range b.Paths {
		if path = strings.TrimSuffix(path, "/*"); !strings.HasPrefix(path+"/", "/") || strings.ContainsAny(path, "*?#") || !isPlainPath(path) {
			errs = append(errs, errors.New("a path must look like /v1/models; it covers all beneath it"))
		}
		normal.Paths = append(normal.Paths, path)
	}
	if b.PerMinute < 0 {
		errs = append(errs, errors.New("the rate cannot be negative"))
	}
	if b.AllowEnv && b.Send == SendState || len(b.Upstreams) == 0 && b.needsBrowser() {
		errs = append(errs, errors.New("a password or a stored state needs an upstream, and a stored state is only for a browser"))
	}
	if normal.Send == "" {
		normal.Send = "bearer"
	}
	return normal, errors.Join(append(errs, checkSend(normal.Send))...)
}

func normalUpstream(text string) (string, error) {
	upstream, err := url.Parse(text)
	if err != nil || upstream.User != nil || upstream.RawQuery+upstream.Fragment != "" || !isPlainPath(upstream.Path) {
		return "", errors.New("an upstream must look like https://api.example.com or https://example.com/api, with no user or query")
	}
	origin := httpOrigin(upstream)
	host, _ := address.ParseHost(upstream.Hostname()) // Valid if there is an origin.
	switch {
	case origin == "":
		return "", errors.New("an upstream must start with https:// or http:// and a host")
	case host.Class() == address.Metadata:
		return "", errors.New("an upstream cannot be a cloud metadata service")
	case upstream.Scheme == "http" && host.Class() == address.Public && strings.ContainsAny(host.String(), ".:"):
		return "", errors.New("an upstream on the internet must use https, or anyone on the way could read the secret")
	}
	return origin + strings.TrimRight(upstream.EscapedPath(), "/"), nil
}

// httpOrigin is empty for a WebSocket's address too, which carries no secret.
func httpOrigin(target *url.URL) string {
	if !strings.HasPrefix(target.Scheme, "http") {
		return ""
	}
	return address.Origin(target)
}

func checkSend(send string) error {
	scheme, name, named := strings.Cut(send, ":")
	valid := map[string]bool{
		"bearer":  !named,
		"header":  httpguts.ValidHeaderFieldName(name),
		"basic":   !strings.Contains(name, ":"),
		"cookie":  !named || httpguts.ValidHeaderFieldName(name),
		"login":   name != "" && httpguts.ValidHeaderFieldValue(name),
		SendState: !named,
	}
	if !valid[scheme] {
		return errors.New("a secret is sent as bearer, header:NAME, basic, basic:USER, cookie, cookie:NAME or login:USER")
	}
	return nil
}

// header returns the header that carries a value.
func (b Binding) header(value string) (name, content string) {
	scheme, parameter, given := strings.Cut(b.Send, ":")
	switch {
	case scheme == "header":
		return parameter, value
	case scheme == "cookie" && given:
		return "Cookie", parameter + "=" + value
	case scheme == "cookie":
		return "Cookie", value
	case scheme == "basic" && given:
		value = parameter + ":" + value
	case scheme == "basic" && !strings.Contains(value, ":"):
		value += ":" // A key as the user, with no password.
	case scheme != "basic":
		return "Authorization", "Bearer " + value
	}
	return "Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte(value))
}

// covers returns nil if a request may carry the secret. Its errors repeat nothing of the request.
func (s Secret) covers(method string, target *url.URL) error {
	allowed := s.Methods
	if len(allowed) == 0 {
		allowed = methods
	}
	if !slices.Contains(allowed, method) {
		return fmt.Errorf("the secret is bound to the methods %s; %s", strings.Join(allowed, ", "), s.AdviceFor(method))
	}
	return s.reaches(target)
}

// reaches is covers for any method.
func (b Binding) reaches(target *url.URL) error {
	origin := httpOrigin(target)
	if origin == "" || target.User != nil {
		return errors.New("the URL must start with https:// or http:// and a host, with no user")
	}
	reaches := func(upstream string) bool {
		prefix, sameOrigin := strings.CutPrefix(upstream+"/", origin+"/")
		return sameOrigin && isBeneath(target, "/"+prefix)
	}
	if !slices.ContainsFunc(b.Upstreams, reaches) {
		return fmt.Errorf("the secret may only go to %s", strings.Join(b.Upstreams, ", "))
	}
	if len(b.Paths) > 0 && !slices.ContainsFunc(b.Paths, func(prefix string) bool { return isBeneath(target, prefix) }) {
		return fmt.Errorf("the secret is bound to the paths %s", strings.Join(b.Paths, ", "))
	}
	return nil
}

func isBeneath(target *url.URL, prefix string) bool {
	prefix = strings.TrimRight(prefix, "/")
	return prefix == "" || isPlainPath(target.Path) && strings.HasPrefix(target.EscapedPath()+"/", prefix+"/")
}

// isPlainPath reports whether no server could read a decoded path as climbing out of its folder.
func isPlainPath(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		segment, _, _ = strings.Cut(strings.ToLower(segment), ";")
		if strings.HasPrefix(segment, "..") && strings.Trim(segment, ". ") == "" || strings.ContainsAny(segment, "\\\x00") {
			return false
		}
		for _, twiceEncoded := range []string{"%2e", "%2f", "%5c", "%25"} {
			if strings.Contains(segment, twiceEncoded) {
				return false
			}
		}
	}
	return true
}

// narrowed returns the upstreams on a host, which may be given with a port or as a URL.
func (b Binding) narrowed(host string) []string {
	if _, rest, isURL := strings.Cut(host, "://"); isURL {
		host = strings.TrimSuffix(rest, "/")
	}
	return slices.DeleteFunc(slices.Clone(b.Upstreams), func(upstream string) bool {
		own, _ := url.Parse(upstream) // It was parsed when it was added.
		wanted := &url.URL{Scheme: own.Scheme, Host: host}
		if wanted.Port() == "" && own.Port() != "" {
			wanted.Host += ":" + own.Port()
		}
		return host != "" && address.Origin(wanted) != address.Origin(own)
	})
}
