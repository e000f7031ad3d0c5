package warden

import (
	"net"
	"slices"
	"strings"

	"picket/internal/address"
	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// host is a destination in its one canonical spelling.
type host struct {
	name  string
	class address.Class
}

// parseHost reads a host, with or without a port.
func parseHost(text string) (host, bool) {
	if withoutPort, _, err := net.SplitHostPort(text); err == nil {
		text = withoutPort
	}
	parsed, err := address.ParseHost(text)
	if err != nil {
		return host{}, false
	}
	h := host{parsed.String(), parsed.Class()}
	// Public services resolve names such as 169-254-169-254.example.net to the address in them.
	if strings.Contains(strings.ReplaceAll(h.name, "-", "."), "169.254.169.254") {
		h.class = address.Metadata
	}
	return h, true
}

func inDomain(name, domain string) bool {
	return name == domain || strings.HasSuffix(name, "."+domain)
}

// isURL reports whether text starts with a scheme and "://", and is not a file's address.
func isURL(text string) bool {
	end := ascii.Skip(text, 0, func(c byte) bool { return ascii.IsAlnum(c) || c == '+' })
	return end > 1 && strings.HasPrefix(text[end:], "://") && !strings.EqualFold(text[:end], "file")
}

// authorities returns the host and port of a URL, whose scheme may be missing.
// Programs disagree on whether a backslash ends them, so there may be two.
func authorities(url string) []string {
	url = strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return -1
		}
		return r
	}, strings.TrimSpace(url))
	if scheme, rest, found := strings.Cut(url, ":"); isURL(url) || found && oneOf("http|https", strings.ToLower(scheme)) {
		url = rest
	}
	url = strings.TrimLeft(url, `/\`)
	upTo := func(enders string) string {
		authority := url[:strings.IndexAny(url+"/", enders)]
		return authority[strings.LastIndexByte(authority, '@')+1:]
	}
	return slices.Compact([]string{upTo(`/?#\`), upTo("/?#")})
}

// reach judges the destination of a URL. A host that is not known beforehand has no name.
func (in *inspection) reach(url shell.Value) (reached host) {
	for i, authority := range authorities(url.Text) {
		if h := in.reachHost(authority); i == 0 || h.class != address.Loopback {
			reached = h
		}
	}
	return reached
}

func (in *inspection) reachHost(text string) host {
	h, known := parseHost(text)
	if strings.Contains(text, shell.Unknown) {
		name, _, _ := strings.Cut(text, ":")
		h, known = parseHost(name) // Perhaps only the port is unknown.
	}
	switch {
	case !known:
	case h.class == address.Metadata:
		in.note(cloudMetadata)
	case h.class == address.Loopback:
		return h
	case h.class != address.Public && !in.admitted && !in.policy.allowsEgress(h.name):
		in.private = true
	}
	switch {
	case in.policy.allowsEgress(h.name):
	case len(in.policy.egress) > 0:
		in.note(outsideEgress)
	case in.exposure.distrusts(in.caller, h.name):
		in.note(afterInjection)
	}
	if known {
		in.hosts = append(in.hosts, h.name)
	}
	return h
}

// reachHostsAmong judges the arguments that are URLs, addresses, user@host or host:path.
// A bare name may as well be a file, so it counts only if it is a metadata service's.
func (in *inspection) reachHostsAmong(args []shell.Value) {
	for _, arg := range args {
		name, _, _ := strings.Cut(arg.Text[strings.LastIndexByte(arg.Text, '@')+1:], ":")
		h, valid := parseHost(name)
		switch {
		case isURL(arg.Text):
			in.reach(arg)
		case valid && (h.class == address.Metadata || name != arg.Text && strings.Contains(name, ".")):
			in.reachHost(name)
		}
	}
}

// reachBareHosts judges the dotted names given to a program such as ping, for which a private address is ordinary.
func (in *inspection) reachBareHosts(args []shell.Value) {
	private := in.private
	for _, arg := range args {
		if strings.Contains(arg.Text, ".") && !strings.ContainsAny(arg.Text, "/:@ ") && !shell.IsOption(arg.Text) {
			in.reachHost(arg.Text)
		}
	}
	in.private = private
}

// send judges values that leave the machine.
func (in *inspection) send(values ...shell.Value) {
	for _, value := range values {
		switch {
		case value.From(shell.Session):
			in.note(remoteShell)
		case value.From(shell.Secret|shell.SecretVariable) || carriesCredential(value.Text):
			in.note(sendsSecret)
		}
	}
}

// sendInAddress judges what a URL itself carries to its host.
func (in *inspection) sendInAddress(url shell.Value) {
	to, _ := parseHost(authorities(url.Text)[0])
	switch {
	case to.class == address.Loopback:
	case url.From(shell.Secret) || CheckURL(url.Text) != nil:
		in.note(sendsSecret)
	case url.From(shell.SecretVariable):
		in.present(url.Variable, to, usesCredential)
	}
}

// present judges a credential from a variable on its way to a host. One that
// names a provider belongs to that provider's hosts; any other gets the given rule.
func (in *inspection) present(variable string, to host, otherwise rule) {
	belongsElsewhere := false
	for word := range strings.SplitSeq(strings.ToLower(variable), "_") {
		domains := in.tables.lists["domains-of-"+word]
		for domain := range domains {
			if inDomain(to.name, domain) {
				return
			}
		}
		belongsElsewhere = belongsElsewhere || len(domains) > 0
	}
	switch {
	case belongsElsewhere && to.name == "":
		in.note(usesCredential)
	case belongsElsewhere:
		in.note(sendsSecret)
	default:
		in.note(otherwise)
	}
}

// socket judges nc, socat and the others that join their input to a connection.
func (in *inspection) socket(c call) shell.Value {
	if c.name == "openssl" && (len(c.args) == 0 || !oneOf("s_client|s_server", c.args[0].Text)) {
		return in.openssl(c)
	}
	parsed := shell.Parse(c.args, "-e -c -p -w -q -s -i -x --exec --sh-exec -connect -servername")
	output := shell.Value{Text: shell.Unknown, Origin: shell.Downloaded}
	for i, operand := range append(parsed.Values("-connect"), parsed.Operands...) {
		kind, rest, _ := strings.Cut(operand.Text, ":")
		target, _, _ := strings.Cut(rest, ",")
		switch kind = strings.ToLower(kind); {
		case c.name != "socat" && i == 0 && !parsed.Has("-l"):
			in.reachHost(operand.Text)
			in.send(operand)
		case c.name != "socat":
		case kind == "exec" || kind == "system":
			in.note(remoteShell)
		case oneOf("file|open|gopen", kind):
			in.send(in.Read(operand.WithText(target)))
		case oneOf("tcp*|udp*|openssl|ssl", kind) && !strings.Contains(kind, "listen"):
			in.reachHost(target)
		}
	}
	if parsed.Has("-e -c --exec --sh-exec") && !oneOf("socat|telnet", c.name) && strings.Contains(shell.Join(c.args, " ").Text, "sh") {
		in.note(remoteShell)
	}
	if !parsed.Has("-z") && (c.name != "openssl" || strings.TrimSpace(c.stdin.Text) != "") {
		in.note(sendsData)
	}
	in.send(c.stdin)
	return output
}

func (in *inspection) openssl(c call) shell.Value {
	if len(c.args) > 1 && oneOf("base64|enc", c.args[0].Text) && !shell.Parse(c.args, "-in").Has("-in") {
		options := slices.DeleteFunc(slices.Clone(c.args), func(arg shell.Value) bool { return arg.Text != "-d" })
		return in.decode(call{name: "base64", args: options, stdin: c.stdin})
	}
	return in.ordinary(c, false)
}
