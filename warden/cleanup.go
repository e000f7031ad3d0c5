package warden

import (
	"os"
	"path"
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

var cleansUp = rule{Yellow, "files.cleanup", "deletes only build output, caches or temporary files"}

// cleanup collects the deletions that may lose nothing. They are judged after the
// rest of the action, since a loop or a trap can run them after any other command.
type cleanup struct {
	// start is the working folder, without which no deletion is excused.
	start     string
	deletions []deletion
	// visited are the folders that the action changes to. Any cd may fail, or be skipped.
	visited []string
	// doubtful is set when paths may not mean what they mean now.
	doubtful bool
	// elsewhere is set while a command runs in another folder, container or machine.
	elsewhere bool
	// found is the path that stands for find's results, while find acts on them.
	found string
}

type deletion struct {
	path      shell.Value
	dir       string
	recursive bool
}

// maxCleanups bounds the looking on disk that one action can cause.
const maxCleanups = 32

func (c *cleanup) visit(dir string, certain bool) {
	c.doubtful = c.doubtful || !certain || len(c.visited) == maxCleanups
	if !c.doubtful {
		c.visited = append(c.visited, dir)
	}
}

// temporaryPath is the text of what mktemp prints.
const temporaryPath = "/tmp/tmp." + shell.Unknown

func (in *inspection) makeTemporary(c call) shell.Value {
	in.ordinary(c, false)
	return shell.Value{Text: temporaryPath + "\n", Whole: shell.TemporaryPath}
}

func isOwnTemporary(path shell.Value) bool {
	return path.Whole == shell.TemporaryPath && path.Text == temporaryPath
}

// deferIfCleanup keeps a deletion for judgeCleanup, if its path is known well enough.
func (in *inspection) deferIfCleanup(path shell.Value, recursive bool) bool {
	c := &in.cleanup
	known := path.Certain() && !strings.Contains(path.Text, "..") || path.Text == c.found || isOwnTemporary(path)
	if !known || path.Text == "" || c.start == "" || c.elsewhere || in.admitted || len(c.deletions) == maxCleanups {
		return false
	}
	c.deletions = append(c.deletions, deletion{path, in.shell.Dir, recursive})
	return true
}

func (in *inspection) judgeCleanup() {
	c := &in.cleanup
	for _, d := range c.deletions {
		if in.worst.tier <= Red {
			return
		}
		losesWork := func(dir string) bool { return !in.isDisposable(d, dir) }
		dirs := slices.Concat([]string{c.start, d.dir}, c.visited)
		if slices.Sort(dirs); c.doubtful || slices.ContainsFunc(slices.Compact(dirs), losesWork) {
			in.note(deletes)
		}
	}
	if len(c.deletions) > 0 && in.worst == writesFile {
		in.worst = cleansUp
	}
}

// isDisposable reports whether a deletion, if it ran in dir, would lose nothing of value.
func (in *inspection) isDisposable(d deletion, dir string) bool {
	if isOwnTemporary(d.path) {
		return !in.shell.Reassigned
	}
	written := in.folders.absolute(d.path.Text, dir)
	folder, found, isSearch := strings.Cut(written, anyDepth)
	glob := ""
	switch {
	case isSearch:
		glob = "**/" + found
	case strings.ContainsAny(path.Base(written), "*?["):
		folder, glob = path.Dir(written), path.Base(written)
	}
	// With a slash after it, a pattern would also empty the folders that links lead to.
	if strings.ContainsAny(folder, "*?["+shell.Unknown) || glob != "" && strings.HasSuffix(d.path.Text, "/") {
		return false
	}
	folder = followLinks(folder)
	if path.Dir(folder) == followLinks("/tmp") && glob == "" && !d.recursive {
		info, err := os.Lstat(folder)
		return err != nil || info.Mode().IsRegular()
	}
	return in.isGenerated(folder, glob)
}

// isGenerated reports whether a path in the project, or what a glob finds beneath it, is
// a cache that git does not track, or build output that git ignores.
func (in *inspection) isGenerated(target, glob string) bool {
	start := followLinks(in.cleanup.start)
	project, inRepository := repositoryOf(start)
	if info, err := os.Stat(start); err != nil || !info.IsDir() || in.isVital(in.folders.placeOf(project)) || !strings.HasPrefix(target+"/", project+"/") {
		return false
	}
	if inner, found := repositoryOf(target); found {
		project, inRepository = inner, true
	}
	relative := path.Join(strings.TrimPrefix(target+"/", project+"/"), glob)
	isListed := func(list string) bool {
		return slices.ContainsFunc(strings.Split(strings.ToLower(relative), "/"), in.tables.paths[list].hasName)
	}
	isCache := isListed("caches")
	if !inRepository || !isCache && !isListed("build-output") {
		return isCache
	}
	return !gitKeeps(project, relative, !isCache)
}
