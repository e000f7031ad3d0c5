package warden

import (
	"slices"
	"strings"

	"picket/internal/address"
	"picket/warden/internal/shell"
)

// request is an HTTP request, whether a program or a tool makes it.
type request struct {
	urls []shell.Value
	// via are proxies, and addresses that replace the URL's.
	via    []shell.Value
	method string
	// body makes it a write. Extras, such as ordinary headers, do not.
	body, extras, credentials []shell.Value
	// fromShell means that loopback is surely the agent's own machine.
	fromShell bool
}

func (r request) writes() bool {
	return len(r.body) > 0 || !oneOf("|GET|HEAD|OPTIONS", strings.ToUpper(r.method))
}

func (r *request) addHeader(header shell.Value) {
	name, _, _ := strings.Cut(strings.ToLower(header.Text), ":")
	switch {
	case oneOf("*authorization|*key|*token|cookie|*secret", name):
		r.credentials = append(r.credentials, header)
	case strings.Contains(name, "method"): // X-HTTP-Method-Override
		r.method = "POST"
	default:
		r.extras = append(r.extras, header)
	}
}

// request judges a request, and returns the reply.
func (in *inspection) request(r request) shell.Value {
	reply := downloaded
	for _, url := range slices.Concat(r.urls, r.via) {
		if scheme, file, _ := strings.Cut(url.Text, ":"); strings.EqualFold(scheme, "file") {
			reply.Absorb(in.Read(url.WithText(strings.TrimPrefix(unescaped(file), "//localhost"))))
			continue
		}
		in.requestTo(url, r)
	}
	if len(r.urls) == 0 {
		in.requestTo(shell.Opaque(), r)
	}
	return reply
}

func (in *inspection) requestTo(url shell.Value, r request) {
	defer in.applyURLPolicy(url, r)()
	to := in.reach(url)
	isOwnMachine := to.class == address.Loopback && r.fromShell
	speaksHTTP := !isURL(url.Text) || oneOf("http*|ws*|ftp*|socks*", strings.ToLower(url.Text))
	if r.writes() && (!isOwnMachine || strings.EqualFold(r.method, "DELETE")) || !speaksHTTP {
		in.note(sendsData)
	}
	if isOwnMachine {
		return
	}
	if to.name == "" && !r.fromShell {
		in.note(unreadableURL)
	}
	in.sendInAddress(url)
	in.sendsHeaders = in.sendsHeaders || len(r.extras)+len(r.credentials) > 0
	for _, value := range slices.Concat(r.extras, r.credentials) {
		in.sendsOutput = in.sendsOutput || strings.Contains(value.Text, shell.Unknown) && !value.From(shell.SecretVariable)
	}
	for _, value := range slices.Concat(r.body, r.extras) {
		if value.From(shell.SecretVariable) {
			in.present(value.Variable, to, sendsSecret)
			value.Origin &^= shell.SecretVariable
		}
		in.send(value)
	}
	for _, credential := range r.credentials {
		switch {
		case credential.From(shell.Secret):
			in.note(sendsSecret)
		case credential.From(shell.SecretVariable):
			in.present(credential.Variable, to, onlyReads)
		case carriesCredential(credential.Text):
			in.note(usesCredential)
		}
	}
}

// applyURLPolicy matches fetch rules against the URL with its host in canonical
// form, so that https://example.com/* admits no look-alike and misses no spelling.
func (in *inspection) applyURLPolicy(url shell.Value, r request) (restore func()) {
	if !in.policy.hasRules() {
		return func() {}
	}
	admitted := in.admitted
	restore = in.applyPolicy(kindFetch, canonicalURL(url.Text))
	if len(r.via) > 0 || len(authorities(url.Text)) > 1 {
		in.admitted = admitted
	}
	return restore
}
