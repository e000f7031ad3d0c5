package warden

import (
	"path"
	"slices"
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// client holds the options of a program that makes HTTP requests, by what their values are.
type client struct {
	url, method, header, credential, extra, via shell.Names
	// data is sent as given, or from a file after an @. upload always names a file.
	data, upload shell.Names
	// output names the file for the reply, and folder where it goes under its own name.
	output, folder shell.Names
	// hidden reads the real request from elsewhere.
	hidden shell.Names
	other  shell.Names
}

var (
	curl = client{
		url: "--url", method: "-X --request", header: "-H --header", credential: "-u --user --oauth2-bearer -b --cookie",
		extra: "-A --user-agent -e --referer --url-query", via: "-x --proxy --socks5 --socks5-hostname --socks4 --preproxy --doh-url",
		data:   "-d --data --data-ascii --data-binary --data-raw --data-urlencode --json -F --form --form-string -Q --quote",
		upload: "-T --upload-file", output: "-o --output -D --dump-header -c --cookie-jar --trace --stderr", folder: "--output-dir",
		hidden: "-K --config --unix-socket --abstract-unix-socket --variable",
		other: "-C -E -m -r -w -y -Y -z -U --cacert --capath --cert --key --connect-timeout --max-time --retry --retry-delay " +
			"--retry-max-time --write-out --range --limit-rate --max-redirs --proto --interface --noproxy --resolve --connect-to",
	}
	wget = client{
		method: "--method", header: "--header", credential: "--user --password --http-user --http-password", extra: "-U --user-agent --referer",
		data: "--post-data --body-data", upload: "--post-file --body-file", output: "-O --output-document -o --output-file --out",
		folder: "-P --directory-prefix --dir", hidden: "-e --execute --config --use-askpass",
		other: "-a -A -D -i -l -Q -R -t -T -w -x -X --input-file --tries --timeout --wait --limit-rate --level --accept --reject",
	}
	httpie = client{
		method: "-X", header: "-H", credential: "-a --auth", via: "--proxy", data: "--raw --data", output: "-o --output",
		other: "-A -p -s --auth-type --print --style --session --timeout --verify --cert --cert-key",
	}
	webRequest = client{
		url: "-uri -source", method: "-method", credential: "-headers -token -credential", extra: "-useragent", via: "-proxy",
		data: "-body -form", upload: "-infile", output: "-outfile -destination", other: "-contenttype -timeoutsec",
	}
)

func clientNamed(name string) *client {
	switch {
	case name == "curl":
		return &curl
	case oneOf("http|https|httpie|xh|xhs|curlie", name):
		return &httpie
	case oneOf("iwr|irm|invoke-*|start-*|.*", name):
		return &webRequest
	}
	return &wget
}

func (cl *client) valued() shell.Names {
	var all []string
	for _, names := range [...]shell.Names{cl.url, cl.method, cl.header, cl.credential, cl.extra, cl.via, cl.data, cl.upload, cl.output, cl.folder, cl.hidden, cl.other} {
		all = append(all, string(names))
	}
	return shell.Names(strings.Join(all, " "))
}

func (in *inspection) httpClient(c call) shell.Value {
	cl := clientNamed(c.name)
	parsed := shell.Parse(c.args, cl.valued())
	r := in.requestOf(cl, parsed, c.stdin)
	outputs := parsed.Values(cl.output)
	switch {
	case cl == &httpie:
		in.readRequestItems(&r, c.stdin)
	case strings.HasPrefix(c.name, ".") && len(r.urls) > 1: // .DownloadFile(url, file), .UploadString(url, text)
		if last := r.urls[len(r.urls)-1]; strings.HasPrefix(c.name, ".upload") {
			r.body = append(r.body, last, in.content(last))
		} else {
			outputs = append(outputs, last)
		}
		r.urls = r.urls[:1]
	case cl == &webRequest && c.stdin.Text != "" && r.writes():
		r.body = append(r.body, c.stdin)
	case cl == &curl && parsed.Has("-G --get"):
		r.body, r.extras = nil, append(r.extras, r.body...)
	}
	if parsed.Has(cl.hidden) {
		in.note(unknowable)
	}
	for _, list := range parsed.Values("-i --input-file") {
		if cl == &wget {
			r.extras = append(r.extras, in.readAll([]shell.Value{list}, c.stdin))
		}
	}
	reply := in.request(r)
	if cl == &wget && len(parsed.Values("-O --output-document")) == 0 || cl == &curl && parsed.Has("-O --remote-name") {
		outputs = append(outputs, savedNames(r.urls, parsed.Values(cl.folder))...)
	}
	in.writeAll(outputs, reply, false)
	return reply
}

func (in *inspection) requestOf(cl *client, parsed shell.Arguments, stdin shell.Value) request {
	r := request{
		fromShell:   true,
		urls:        append(parsed.Values(cl.url), parsed.Operands...),
		via:         parsed.Values(cl.via),
		credentials: parsed.Values(cl.credential),
		extras:      parsed.Values(cl.extra),
	}
	// A short number is the value of an option that is not listed, rather than an address.
	r.urls = slices.DeleteFunc(r.urls, func(url shell.Value) bool { return len(url.Text) < 8 && ascii.All(url.Text, ascii.IsDigit) })
	for _, method := range parsed.Values(cl.method) {
		r.method = method.Text
	}
	for _, header := range parsed.Values(cl.header) {
		r.addHeader(in.orFile(header, stdin))
	}
	for _, data := range parsed.Values(cl.data) {
		r.body = append(r.body, in.orFile(data, stdin))
	}
	for _, file := range parsed.Values(cl.upload) {
		r.body = append(r.body, in.readAll([]shell.Value{file}, stdin))
	}
	for _, mapping := range parsed.Values("--resolve --connect-to") { // host:port:address
		if parts := strings.SplitN(mapping.Text, ":", 3); len(parts) == 3 {
			r.via = append(r.via, mapping.WithText(parts[2]))
		}
	}
	return r
}

// orFile returns the content of the file in "@file", "name=@file" or "name=<file", and otherwise the value.
func (in *inspection) orFile(value, stdin shell.Value) shell.Value {
	at := strings.IndexAny(value.Text, "@<")
	if at < 0 || strings.ContainsAny(strings.TrimSuffix(value.Text[:at], "="), "= {") {
		return value
	}
	file, _, _ := strings.Cut(value.Text[at+1:], ";")
	content := in.readAll([]shell.Value{value.WithText(file)}, stdin)
	content.Absorb(value)
	return content
}

// readRequestItems sorts HTTPie's operands: [METHOD] URL, then headers, parameters and fields.
func (in *inspection) readRequestItems(r *request, stdin shell.Value) {
	operands := r.urls
	if len(operands) > 1 && oneOf("GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE", strings.ToUpper(operands[0].Text)) {
		r.method, operands = operands[0].Text, operands[1:]
	}
	if len(operands) == 0 {
		return
	}
	r.urls = []shell.Value{operands[0]}
	if strings.HasPrefix(operands[0].Text, ":") {
		r.urls[0].Text = "localhost" + operands[0].Text
	}
	for _, item := range operands[1:] {
		switch separator := item.Text[strings.IndexAny(item.Text+"=", ":=@"):]; {
		case strings.HasPrefix(separator, "=="):
			r.extras = append(r.extras, item)
		case strings.HasPrefix(separator, ":") && !strings.HasPrefix(separator, ":="):
			r.addHeader(item)
		default:
			r.body = append(r.body, in.orFile(item, stdin))
		}
	}
	if stdin.Text != "" {
		r.body = append(r.body, stdin)
	}
}

// savedNames returns where downloads land when they keep their own names.
func savedNames(urls, folders []shell.Value) []shell.Value {
	folder := "."
	if len(folders) > 0 {
		folder = folders[len(folders)-1].Text
	}
	files := slices.Clone(urls)
	for i, url := range urls {
		withoutQuery, _, _ := strings.Cut(url.Text, "?")
		files[i] = shell.Literal(folder + "/" + path.Base(withoutQuery))
	}
	return files
}
