package warden

import (
	"strings"

	"picket/internal/address"
	"picket/warden/internal/shell"
)

// downloaded is whatever a host sends.
var downloaded = shell.Value{Text: shell.Unknown, Origin: shell.Downloaded}

// reach judges the destination of a URL. A host that is not known beforehand has no name.
func (in *inspection) reach(url shell.Value) (reached host) {
	for i, authority := range authorities(url.Text) {
		if h := in.reachAt(authority, url.Text); i == 0 || h.class != address.Loopback {
			reached = h
		}
	}
	return reached
}

func (in *inspection) reachHost(text string) { in.reachAt(text, text) }

// reachAt judges the host of an address.
func (in *inspection) reachAt(text, wholeAddress string) host {
	h, known := parseHost(text)
	if strings.Contains(text, shell.Unknown) {
		name, _, _ := strings.Cut(text, ":")
		h, known = parseHost(name) // Perhaps only the port is unknown.
	}
	isOwnMachine := known && h.class == address.Loopback && in.effect == Command
	if !isOwnMachine && !in.admitted && !in.policy.allowsEgress(h.name) {
		in.addresses = append(in.addresses, wholeAddress)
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
	if len(in.policy.egress) > 0 && !in.policy.allowsEgress(h.name) {
		in.note(outsideEgress)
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
