package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"picket/internal/homefile"
	"picket/internal/secrets"
)

// Picket says how clients are to start Picket.
type Picket struct {
	// Program is the path of the binary. Home is its home folder, unless that is the default.
	Program, Home string
	Folders       Folders
	// Inherited names the variables that a server behind the gateway gets besides its own.
	Inherited []string
}

func (p Picket) command(words ...string) []string {
	words = append([]string{p.Program}, words...)
	if p.Home != "" {
		words = append(words, "--home="+p.Home)
	}
	return words
}

// edit returns a file's new text. Given its own result, it changes nothing.
type edit func(text string) (string, error)

// Change is an edit of one file that has not been made yet.
type Change struct {
	Path string
	// Diff holds the lines that would go and come, without any secret of a known form.
	Diff  string
	edits []edit
}

// Register returns the changes that add Picket and its hooks to a client and, with
// gateway, put its other servers behind the gateway. There are none if all is in place.
func (p Picket) Register(c Client, gateway bool) ([]Change, error) {
	if err := p.checkSameHome(c); err != nil {
		return nil, err
	}
	servers := func(list serverList) {
		if p.addServer(list); gateway {
			p.wrapServers(c, list)
		}
	}
	return c.changes(servers, func(text string) (string, error) { return p.addHooks(c, text) })
}

// Unregister returns the changes that undo Register, and keep whatever else has changed since.
func Unregister(c Client) ([]Change, error) {
	return c.changes(removeServer, func(text string) (string, error) { return removeHooks(c, text) })
}

func (c Client) changes(editServers func(serverList), editHooks edit) (needed []Change, err error) {
	all := []Change{{Path: c.serversFile, edits: []edit{func(text string) (string, error) {
		list := c.parseServers(text)
		editServers(list)
		return list.result()
	}}}}
	if c.hooksFile == c.serversFile {
		all[0].edits = append(all[0].edits, editHooks)
	} else if c.hooksFile != "" {
		all = append(all, Change{Path: c.hooksFile, edits: []edit{editHooks}})
	}
	for _, change := range all {
		old, text, err := change.edited()
		if err != nil {
			return nil, err
		}
		if text != old.text && (!isBlank(text) || !isBlank(old.text)) {
			change.Diff = changedLines(old.text, text)
			needed = append(needed, change)
		}
	}
	return needed, nil
}

func (c Change) edited() (old textFile, text string, err error) {
	old, err = readText(c.Path)
	text = old.text
	for i := 0; err == nil && i < len(c.edits); i++ {
		text, err = c.edits[i](text)
	}
	if err != nil {
		err = fmt.Errorf("%s cannot be edited: %w", c.Path, err)
	}
	return old, text, err
}

// Apply edits the file as it is now, since a running client may have written it
// meanwhile. A file with nothing left in it is removed.
func (c Change) Apply() error {
	old, text, err := c.edited()
	if err != nil {
		return err
	}
	if link, err := os.Lstat(c.Path); err == nil && link.Mode().IsRegular() && isBlank(text) {
		return os.Remove(c.Path)
	}
	return homefile.Write(old.path, []byte(old.byteOrderMark+text), old.mode)
}

func isBlank(text string) bool { return strings.Trim(text, "{}"+space) == "" }

// textFile is a settings file, and what must stay the same when it is written.
type textFile struct {
	// path is where its links lead.
	path                string
	mode                fs.FileMode
	byteOrderMark, text string
}

// readText reads a missing file as an empty one.
func readText(path string) (textFile, error) {
	file := textFile{path: path, mode: homefile.Private}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return file, err
	}
	content, readErr := os.ReadFile(path)
	if file.path, err = filepath.EvalSymlinks(path); err == nil && !utf8.Valid(content) {
		err = errors.New("it is not in UTF-8")
	}
	file.mode, file.text = info.Mode().Perm(), strings.TrimPrefix(string(content), "\ufeff")
	file.byteOrderMark = string(content[:len(content)-len(file.text)])
	return file, errors.Join(readErr, err)
}

// changedLines leaves out the unchanged lines nearby, which may hold other servers' secrets.
func changedLines(old, text string) string {
	var lines strings.Builder
	_, hunks, _ := strings.Cut(string(diff.Diff("old", []byte(old), "new", []byte(text))), "\n@@")
	for line := range strings.Lines(hunks) {
		if line[0] == '+' || line[0] == '-' {
			lines.WriteString(strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	return secrets.Redact(lines.String())
}
