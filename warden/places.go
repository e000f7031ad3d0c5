package warden

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// maxPathLength is more than any system accepts.
const maxPathLength = 4096

// place is a path in the form that the tables use: split at slashes, in lower
// case, without a drive, and starting with "~" in any user's home folder or with
// "" at the root. A relative path of an action whose folder is unknown stays relative.
type place []string

// folders are the paths that Warden knows by name, with slashes.
type folders struct {
	user, picket, work string
	userPlace          place
	// picketPlaces are this Picket's home, the default one and whatever else is protected.
	picketPlaces []place
}

func newFolders(user, picket, work string) folders {
	f := folders{user: slashed(user), work: slashed(work)}
	if user == "" {
		f.user = "/home/" + shell.Unknown
	}
	f.userPlace = f.placeOf(f.user)
	f.picket = f.absolute(cmp.Or(picket, defaultHome), f.work)
	f.protect(defaultHome)
	f.protect(f.picket)
	return f
}

const defaultHome = "~/.picket"

func (f *folders) protect(path string) {
	absolute := f.absolute(path, f.work)
	f.picketPlaces = append(f.picketPlaces, f.placeOf(absolute), f.placeOf(followLinks(absolute)))
}

func slashed(text string) string { return strings.ReplaceAll(text, `\`, "/") }

func hasDrive(text string) bool {
	return ascii.IsLetter(ascii.At(text, 0)) && ascii.At(text, 1) == ':' && (len(text) == 2 || text[2] == '/')
}

// absolute returns a clean path, which is relative only if both text and dir are.
func (f folders) absolute(text, dir string) string {
	text = slashed(strings.TrimPrefix(text, "file://"))
	first, _, _ := strings.Cut(text, "/")
	switch {
	case first == "~":
		text = f.user + text[1:]
	case strings.HasPrefix(first, "~"):
		text = "/home/" + text[1:]
	case strings.HasPrefix(first, shell.Unknown):
		text = "/" + text // A variable may hold any folder.
	case first != "" && !hasDrive(text) && dir != "":
		text = dir + "/" + text
	}
	return ascii.Window(path.Clean(text), 0, maxPathLength)
}

func (f folders) placeOf(absolute string) place {
	if hasDrive(absolute) {
		absolute = "/" + strings.TrimPrefix(absolute[2:], "/")
	}
	p := place(strings.Split(strings.TrimSuffix(strings.ToLower(absolute), "/"), "/"))
	for _, alias := range [...]place{{"", "private"}, {"", "proc", "self", "root"}, {"", "mnt", "c"}} {
		if p.startsWith(alias) {
			p = append(place{""}, p[len(alias):]...)
		}
	}
	depth := 0
	switch {
	case len(f.userPlace) > 1 && p.startsWith(f.userPlace):
		depth = len(f.userPlace)
	case p.startsWith(place{"", "root"}):
		depth = 2
	case len(p) > 2 && p[0] == "" && (p[1] == "home" || p[1] == "users"):
		depth = 3
	default:
		return p
	}
	p[depth-1] = "~"
	return p[depth-1:]
}

func (in *inspection) locate(path shell.Value) place {
	return in.folders.placeOf(in.folders.absolute(path.Text, in.shell.Dir))
}

// maxLinks is as many links as Linux follows in one path.
const maxLinks = 40

// followLinks resolves the links in as much of an absolute path as exists. Unlike
// filepath.EvalSymlinks it follows a link to a file that a write would create.
func followLinks(name string) string {
	if !filepath.IsAbs(name) || strings.HasPrefix(name, "/dev/") {
		return name
	}
	resolved, rest, _ := strings.Cut(name, "/")
	for links := 0; rest != "" && links < maxLinks; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved+"/", part)
		target, err := os.Readlink(next)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path.Join(next, rest)
		case err != nil:
			resolved = next
		case filepath.IsAbs(target):
			resolved, rest, _ = strings.Cut(slashed(target)+"/"+rest, "/")
			links++
		default:
			rest = slashed(target) + "/" + rest
			links++
		}
	}
	return path.Join(resolved+"/", rest)
}

func (p place) startsWith(prefix place) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// mayStartWith is startsWith for a path that may hold wildcards.
func (p place) mayStartWith(prefix place) bool {
	return len(p) >= len(prefix) && slices.EqualFunc(p[:len(prefix)], prefix, mayName)
}

// mayName reports whether a part of a path, which may be a shell pattern, is meant to name a file.
func mayName(part, name string) bool {
	if part == name || name == "~" || !strings.ContainsAny(part, "*?[") {
		return part == name
	}
	matched, _ := path.Match(part, name)
	return matched && strings.Trim(part, "*") != "" && strings.HasPrefix(part, ".") == strings.HasPrefix(name, ".")
}

// whole returns the folder of a path that stands for all of its content, such as "dir/*".
func (p place) whole() place {
	for len(p) > 1 && strings.Contains(p[len(p)-1], "*") && strings.Trim(p[len(p)-1], "*.?[!^]") == "" {
		p = p[:len(p)-1]
	}
	return p
}

func (f folders) inPicket(p place) bool {
	return slices.ContainsFunc(f.picketPlaces, p.mayStartWith)
}

// aroundPicket reports whether Picket's home lies in the folder. The folder for
// temporary files does not count, since whatever is kept there expects to be swept.
func (f folders) aroundPicket(p place) bool {
	p = p.whole()
	around := func(home place) bool { return len(p) <= len(home) && p.mayStartWith(home[:len(p)]) }
	return !slices.Equal(p, place{"", "tmp"}) && slices.ContainsFunc(f.picketPlaces, around)
}

// isDisk reports whether a path is a disk, a partition or the kernel's memory.
func isDisk(p place) bool {
	if len(p) < 3 || p[0] != "" || p[1] != "dev" {
		return len(p) == 2 && strings.HasPrefix(p[1], "physicaldrive")
	}
	name := strings.TrimRight(p[2], "0123456789*")
	for _, family := range [...]string{"sd", "hd", "vd", "xvd"} {
		if letter, found := strings.CutPrefix(name, family); found && letter != "x" && (len(letter) == 1 || name != p[2] && letter == "") {
			return true
		}
	}
	return len(p) > 3 && oneOf("mapper|disk", p[2]) || oneOf("mem|kmem|root", p[2]) ||
		oneOf("nvme*|mmcblk*|disk*|rdisk*|md*|dm-*", p[2]) && ascii.Count(p[2], ascii.IsDigit) > 0 && !strings.Contains(p[2], "x")
}
