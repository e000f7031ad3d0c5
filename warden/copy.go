package warden

import (
	"path"
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// isRemote reports whether a copy's operand is host:path or a URL.
func isRemote(text string) bool {
	host, _, found := strings.Cut(text, ":")
	return found && len(host) > 1 && !strings.Contains(host, "/")
}

// copyFiles judges cp, mv, ln, rsync and scp: sources, then one destination.
func (in *inspection) copyFiles(c call) shell.Value {
	valued := shell.Names("-t -S --target-directory --exclude --include --exclude-from --filter -destination " + pathOptions)
	remote := oneOf("scp|rsync|rcp|pscp", c.name)
	switch {
	case c.name == "rsync":
		valued = "-e -f -B -M -T --rsh --exclude --include --exclude-from --include-from --files-from --filter --port"
	case remote:
		valued = "-i -P -o -F -J -c -l -S"
	case c.name == "install":
		valued += " -m -o -g"
	}
	parsed := shell.Parse(c.args, valued)
	files := append(filesAmong(parsed), parsed.Values("-t --target-directory -destination")...)
	if c.name == "rsync" {
		files = parsed.Operands
	}
	if len(files) == 0 {
		return shell.Opaque()
	}
	sources, destination := files[:len(files)-1], files[len(files)-1]
	if remote && isRemote(destination.Text) {
		in.note(sendsData)
		in.reachHostsAmong(files)
		in.send(in.readAll(sources, c.stdin), destination)
		return shell.Opaque()
	}
	if len(sources) == 0 {
		in.write(destination, shell.Opaque(), false)
	}
	for _, source := range sources {
		in.copyOne(c, source, destination, remote && isRemote(source.Text))
	}
	if slices.ContainsFunc(parsed.Options, func(o shell.Option) bool { return strings.HasPrefix(o.Name, "--del") }) && !parsed.Has("-n --dry-run") {
		in.remove(destination, true)
	}
	return shell.Opaque()
}

func (in *inspection) copyOne(c call, source, destination shell.Value, fromRemote bool) {
	content := downloaded
	if fromRemote {
		in.reachHostsAmong([]shell.Value{source})
	} else {
		content = in.Read(source)
	}
	if p, name := in.tables.lookUp(programName(source.Text)); p != nil && content == shell.Opaque() {
		content = shell.Literal(name + ` "$@"`) // A program under another name is still that program.
	}
	moves := in.tables.listed("moves", c.name)
	// What is moved or linked may be deleted under its new name.
	in.cleanup.doubtful = in.cleanup.doubtful || moves || c.name == "ln"
	if a := in.accessTo(source); moves || c.name == "ln" && a.is(in.folders.inPicket) {
		in.uproot(a, true)
		in.change(kindWrite, a)
	}
	switch isFile := in.write(destination, content, false); {
	case !isFile && moves:
		in.remove(source, true)
	case isFile && content == shell.Value{}:
		in.note(empties)
	case isFile:
		// The destination may be a folder.
		in.write(destination.WithText(destination.Text+"/"+path.Base(slashed(source.Text))), content, false)
	}
}
