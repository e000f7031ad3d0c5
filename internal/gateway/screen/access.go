package screen

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/ascii"
	"picket/internal/frame"
)

// Access is a call, read for what it does to a file or a record. Servers share
// no convention for that, so it goes by the usual names of tools and arguments.
type Access struct {
	scope     string
	arguments jsontext.Value
	// places are the sorted values that say where: a path, or an owner, a repository and a number.
	places []string
	// isSeveral is set for a list of places, whose results cannot be told apart.
	isSeveral bool
	// isReport is set for a search or a listing, which quotes other places than the one that it names.
	isReport bool
	writes   bool
}

var (
	placeWords = strings.Fields("path paths file files filename filepath uri url id ids key name owner repo repository number slug bucket")
	writeWords = strings.Fields("write save update put overwrite replace set edit store patch modify")
	// These make a new record unless they name a file.
	createWords  = strings.Fields("create upload push")
	reportWords  = strings.Fields("list search find grep query diff log logs history")
	addWords     = strings.Fields("append insert add comment reply")
	contentWords = strings.Fields("content contents text body data value source code markdown description new str string replace replacement patch diff")
	oldWords     = strings.Fields("old search find original")
)

// NewAccess reads a call. Scope keeps one caller's and one server's sources from all others.
func NewAccess(scope, tool string, arguments jsontext.Value) Access {
	a := Access{scope: scope, arguments: arguments}
	a.writes = (hasWord(tool, writeWords) || hasWord(tool, createWords) && hasWord(tool, []string{"file", "files"})) && !hasWord(tool, addWords)
	a.isReport = !a.writes && hasWord(tool, reportWords)
	var members map[string]jsontext.Value
	_ = json.Unmarshal(arguments, &members, frame.Lenient) // anything else names no place
	for name, value := range members {
		if words := wordsOf(name); len(words) == 0 || !slices.Contains(placeWords, words[len(words)-1]) {
			continue
		}
		var items []jsontext.Value
		if json.Unmarshal(value, &items, frame.Lenient) != nil {
			items = []jsontext.Value{value}
		}
		a.isSeveral = a.isSeveral || len(items) > 1
		for _, item := range items {
			place := string(item)
			if item.Kind() == '0' || json.Unmarshal(item, &place, frame.Lenient) == nil {
				a.places = append(a.places, path.Clean(strings.TrimPrefix(place, "file://")))
			}
		}
	}
	slices.Sort(a.places)
	return a
}

// touches reports whether the call may be to the source, which another call may have named by a longer path.
func (a Access) touches(source Access) bool {
	isNamed := func(place string) bool {
		return slices.ContainsFunc(a.places, func(own string) bool {
			return own == place || strings.HasSuffix(own, "/"+place) || strings.HasSuffix(place, "/"+own)
		})
	}
	if source.isSeveral {
		return a.scope == source.scope && slices.ContainsFunc(source.places, isNamed)
	}
	return a.scope == source.scope && !slices.ContainsFunc(source.places, func(place string) bool { return !isNamed(place) })
}

func (a Access) isTo(source Access) bool {
	return a.scope == source.scope && slices.Equal(a.places, source.places)
}

func hasWord(name string, among []string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(among, word) })
}

// wordsOf splits snake_case and camelCase, in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for i := range len(name) {
		if ascii.IsUpper(name[i]) && ascii.IsLower(ascii.At(name, i-1)) {
			spaced.WriteByte('_')
		}
		spaced.WriteByte(name[i])
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return r < 'a' || r > 'z' })
}
