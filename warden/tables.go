package warden

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"picket/internal/secrets"
)

// tables/README.md describes the files.
//
//go:embed tables/*.txt
var tableFiles embed.FS

// tables hold what warden knows of programs, tools and paths.
type tables struct {
	programs map[string]*program
	lists    map[string]wordSet
	paths    map[string]*pathSet
}

// program is what the tables say of one program.
type program struct {
	// usages are the lines with terms, and otherwise is the line without.
	usages    []usage
	otherwise *rule
	// role names the code that reads the program's arguments.
	role     string
	wrappers []*wrapper
}

type wordSet map[string]bool

var loadTables = sync.OnceValue(func() *tables {
	t := &tables{programs: make(map[string]*program, 2048), lists: map[string]wordSet{}, paths: map[string]*pathSet{}}
	files, _ := fs.Glob(tableFiles, "tables/*.txt")
	for _, file := range files {
		text, _ := tableFiles.ReadFile(file)
		t.read(string(text))
	}
	t.section("[paths credentials] ")(strings.Join(secrets.Files(), " "))
	for i := range wrappers {
		for name := range strings.FieldsSeq(wrappers[i].programs) {
			p := t.define(name)
			p.wrappers = append(p.wrappers, &wrappers[i])
		}
	}
	return t
})

func (t *tables) read(text string) {
	var add func(line string)
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			add = t.section(line)
		default:
			add(line)
		}
	}
}

// section reads a heading such as "[red git.push] reason", and returns what takes the lines under it.
func (t *tables) section(heading string) func(line string) {
	inBrackets, reason, _ := strings.Cut(heading[1:], "] ")
	kind, name, _ := strings.Cut(inBrackets, " ")
	switch kind {
	case "list":
		set := wordSet{}
		t.lists[name] = set
		return eachWord(func(word string) { set[word] = true })
	case "paths":
		t.paths[name] = &pathSet{}
		return eachWord(t.paths[name].add)
	case "role":
		return eachWord(func(word string) { t.define(word).role = name })
	}
	tier := slices.Index(tierNames[:], kind)
	if tier < 0 || reason == "" {
		panic(fmt.Sprintf("warden: bad heading %q in a table", heading))
	}
	r := &rule{Tier(tier), name, reason}
	return func(line string) { t.addUsage(r, line) }
}

func eachWord(add func(word string)) func(line string) {
	return func(line string) {
		for word := range strings.FieldsSeq(line) {
			add(word)
		}
	}
}

func (t *tables) addUsage(r *rule, line string) {
	names, terms, _ := strings.Cut(line, " ")
	for name := range strings.SplitSeq(names, "|") {
		p := t.define(name)
		switch {
		case terms != "":
			p.usages = append(p.usages, usage{r, terms})
		case p.otherwise == nil || r.tier < p.otherwise.tier:
			p.otherwise = r
		}
	}
}

func (t *tables) define(name string) *program {
	if t.programs[name] == nil {
		t.programs[name] = &program{}
	}
	return t.programs[name]
}

// lookUp finds a program by its name, by its name without a version, or by its
// family: python3.12 is python, mkfs.ext4 is "mkfs.*" and Remove-Item may be "remove-*".
func (t *tables) lookUp(name string) (p *program, listedAs string) {
	family := name[:strings.IndexAny(name, ".-")+1] + "*"
	for _, candidate := range [...]string{name, strings.TrimRight(name, "0123456789.-"), family} {
		if p := t.programs[candidate]; p != nil && candidate != anyProgram {
			return p, candidate
		}
	}
	return nil, name
}

// anyProgram heads the lines for programs that no table names.
const anyProgram = "*"

func (t *tables) listed(list, word string) bool { return t.lists[list][word] }
