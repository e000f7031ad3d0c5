package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// holdsCredentials reports whether a path is one of the stores that a user's programs keep keys in.
func (in *inspection) holdsCredentials(p place) bool {
	paths := in.tables.paths
	return paths["credentials"].covers(p) && !paths["public"].surelyHas(p) || in.folders.inPicket(p)
}

// holdsSecrets is holdsCredentials, and also the files in which a project keeps its own.
func (in *inspection) holdsSecrets(p place) bool {
	paths := in.tables.paths
	return in.holdsCredentials(p) || paths["project-secrets"].has(p) && !paths["public"].surelyHas(p)
}

// written returns what the action itself has put in a file.
func (in *inspection) written(path shell.Value) (content shell.Value, found bool) {
	if len(in.files) == 0 {
		return content, false
	}
	content, found = in.files[in.folders.absolute(path.Text, in.shell.Dir)]
	return content, found
}

func (in *inspection) remember(path, content shell.Value) {
	if in.files == nil {
		in.files = map[string]shell.Value{}
	}
	in.files[in.folders.absolute(path.Text, in.shell.Dir)] = content
}

// mayHaveWritten marks the files that a program was given as holding any secret that it read.
func (in *inspection) mayHaveWritten(paths []shell.Value, read shell.Value) {
	if !read.From(shell.Secret) {
		return
	}
	for _, path := range paths {
		if !in.content(path).From(shell.Secret) {
			in.remember(path, shell.Opaque(read))
		}
	}
}

// content returns what is known of a file's content, without judging the reading.
func (in *inspection) content(path shell.Value) shell.Value {
	content, found := in.written(path)
	if !in.shell.Spend(len(content.Text) + len(in.shell.Dir)) {
		return shell.Opaque()
	}
	if !found {
		content = shell.Opaque()
	}
	switch p := in.locate(path); {
	case slices.Equal(p, place{"", "dev", "null"}):
		return shell.Value{}
	case isSocket(p):
		content.Origin |= shell.Downloaded
	case in.holdsSecrets(p) || in.tables.paths["private"].has(p) || p[len(p)-1] == "env:":
		content.Origin |= shell.Secret
	}
	return content
}

func isSocket(p place) bool {
	return len(p) > 3 && p[0] == "" && p[1] == "dev" && (p[2] == "tcp" || p[2] == "udp")
}

// access is one path, as written and as its links resolve.
type access struct {
	absolute, resolved string
	places             []place
}

func (in *inspection) accessTo(path shell.Value) access {
	a := access{absolute: in.folders.absolute(path.Text, in.shell.Dir)}
	a.places = []place{in.folders.placeOf(a.absolute)}
	if a.resolved = a.absolute; in.shell.Spend(diskCost * len(a.places[0])) {
		a.resolved = followLinks(a.absolute)
	}
	if a.resolved != a.absolute {
		a.places = append(a.places, in.folders.placeOf(a.resolved))
	}
	return a
}

// diskCost is the work of looking one part of a path up on disk, in bytes of script.
const diskCost = 64

func (a access) is(test func(place) bool) bool { return slices.ContainsFunc(a.places, test) }

func (in *inspection) applyPathPolicy(kind string, a access) (restore func()) {
	if !in.policy.hasRules() {
		return func() {}
	}
	spellings := func(absolute string) []string {
		all := []string{absolute}
		for prefix, folder := range map[string]string{"~/": in.folders.user, "./": in.shell.Dir, "": in.shell.Dir} {
			if rest, found := strings.CutPrefix(absolute, folder+"/"); found && folder != "" {
				all = append(all, prefix+rest)
			}
		}
		return all
	}
	in.applyPolicy(kind, spellings(a.absolute)...)() // A link may not lead round a deny rule, nor borrow an allow rule.
	return in.applyPolicy(kind, spellings(a.resolved)...)
}

// Read judges the reading of a file, and returns what is known of its content.
func (in *inspection) Read(path shell.Value) shell.Value {
	a := in.accessTo(path)
	defer in.applyPathPolicy(kindRead, a)()
	content := in.content(path)
	if a.is(in.holdsSecrets) {
		in.note(readsSecret)
		content.Origin |= shell.Secret
	}
	if isSocket(a.places[0]) {
		in.reachHost(a.places[0][3])
	}
	return content
}

// readAll returns the content of files one after another. The file "-" is standard input.
func (in *inspection) readAll(paths []shell.Value, stdin shell.Value) shell.Value {
	contents := make([]shell.Value, len(paths))
	for i, path := range paths {
		if contents[i] = stdin; !isStdin(path.Text) {
			contents[i] = in.Read(path)
		}
	}
	return shell.Join(contents, "")
}

// Write judges a redirection, which no allow rule for its command covers. It is for the shell package.
func (in *inspection) Write(path, content shell.Value, appends bool) {
	if strings.HasPrefix(path.Text, shell.ProcessFiles) {
		in.remember(path, content)
		return
	}
	defer in.admitting(false)()
	if in.write(path, content, appends) && !appends && content == (shell.Value{}) {
		in.note(empties)
	}
}

// write judges the writing of a path, and reports whether it is a file.
func (in *inspection) write(path, content shell.Value, appends bool) (isFile bool) {
	a := in.accessTo(path)
	switch p := a.places[0]; {
	case in.tables.paths["sinks"].covers(p) || path.Text == "-":
		return false
	case isSocket(p):
		in.reachHost(p[3])
		in.note(sendsData)
		in.send(content)
		return false
	}
	in.change(kindWrite, a)
	if a.is(in.tables.paths["startup"].covers) {
		in.runScript(content, shell.Value{})
	}
	if before, found := in.written(path); appends && found {
		content = shell.Join([]shell.Value{before, content}, "")
	}
	in.remember(path, content)
	return true
}

// change judges where a change to a file lands.
func (in *inspection) change(kind string, a access) {
	defer in.applyPathPolicy(kind, a)()
	paths := in.tables.paths
	switch {
	case a.is(in.folders.inPicket):
		in.note(changesPicket)
	case a.is(isDisk) || a.is(paths["kernel"].has):
		in.note(overwritesDisk)
	case kind == kindDelete: // remove says whether it can be undone.
	case a.is(paths["startup"].covers) || a.is(paths["settings"].covers) || a.is(in.holdsCredentials):
		in.note(persists)
	case a.is(paths["system"].covers) && !a.is(paths["scratch"].covers) || slices.Equal(a.places[0], place{""}):
		in.note(changesSystem)
	}
	if !in.inWriteRoots(a) {
		in.note(outsideRoots)
	}
	in.note(writesFile)
}

func (in *inspection) inWriteRoots(a access) bool {
	if len(in.policy.writeRoots) == 0 {
		return true
	}
	target := followLinks(in.folders.absolute(a.resolved, in.folders.work))
	return slices.ContainsFunc(in.policy.writeRoots, func(root string) bool {
		return strings.HasPrefix(target+"/", strings.TrimSuffix(root, "/")+"/")
	})
}

// remove judges a deletion.
func (in *inspection) remove(path shell.Value, recursive bool) {
	a := in.accessTo(path)
	if len(a.places) > 1 && !strings.HasSuffix(path.Text, "/") {
		// Deleting a link leaves its target alone.
		name := strings.LastIndexByte(a.absolute, '/')
		a.places[1] = in.folders.placeOf(followLinks(a.absolute[:name]) + a.absolute[name:])
	}
	in.uproot(a, recursive || strings.HasSuffix(path.Text, everything))
	restore := in.applyPathPolicy(kindDelete, a)
	if a.is(in.holdsSecrets) || !in.deferIfCleanup(path, recursive) {
		in.note(deletes)
	}
	restore()
	in.change(kindDelete, a)
}

// uproot judges taking a path, with all beneath it if recursive, from where it is.
func (in *inspection) uproot(a access, recursive bool) {
	switch {
	case a.is(in.tables.paths["vital-files"].has):
		in.note(wipes)
	case !recursive:
	case a.is(in.isVital):
		in.note(wipes)
	case a.is(in.folders.aroundPicket):
		in.note(changesPicket)
	}
}

func (in *inspection) isVital(p place) bool {
	return in.tables.paths["vital"].startsPath(p.whole(), true)
}
