package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// socket judges nc, socat and the others that join their input to a connection.
func (in *inspection) socket(c call) shell.Value {
	if c.name == "openssl" && (len(c.args) == 0 || !oneOf("s_client|s_server", c.args[0].Text)) {
		return in.openssl(c)
	}
	parsed := shell.Parse(c.args, "-e -c -p -w -q -s -i -x --exec --sh-exec -connect -servername")
	output := downloaded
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
