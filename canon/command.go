package canon

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// runner is a program that downloads a package and runs it.
type runner struct {
	words []string // how its command line starts
	// packageFlags name the package, valueFlags take some other value.
	packageFlags, valueFlags []string
}

var (
	nodePackage   = []string{"-p", "--package"}
	nodeValues    = []string{"--registry", "--cache", "--prefix", "-c", "--call", "--node-options"}
	pythonPackage = []string{"--from", "--spec"}
	pythonValues  = []string{"--with", "-w", "--python", "-p", "--index", "--index-url", "--default-index", "--directory", "--env-file"}
	dockerValues  = strings.Fields(`-e --env --env-file -v --volume --mount -p --publish --name --network --net -w --workdir
		-u --user --entrypoint -l --label --platform --add-host --cap-add --cap-drop --security-opt -m --memory --cpus --pull`)

	runners = []runner{
		{[]string{"npx"}, nodePackage, nodeValues},
		{[]string{"bunx"}, nodePackage, nodeValues},
		{[]string{"pnpx"}, nodePackage, nodeValues},
		{[]string{"npm", "exec"}, nodePackage, nodeValues},
		{[]string{"pnpm", "dlx"}, nodePackage, nodeValues},
		{[]string{"yarn", "dlx"}, nodePackage, nodeValues},
		{[]string{"bun", "x"}, nodePackage, nodeValues},
		{[]string{"uvx"}, pythonPackage, pythonValues},
		{[]string{"uv", "tool", "run"}, pythonPackage, pythonValues},
		{[]string{"pipx", "run"}, pythonPackage, pythonValues},
		{[]string{"docker", "run"}, nil, dockerValues},
		{[]string{"podman", "run"}, nil, dockerValues},
	}
)

// fixedVersion matches an exact version, an image's digest or numbered tag, or a commit.
var fixedVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`.(@v?\d+\.\d+\.\d+[\w.+-]*|==\d[\w.!+-]*|:v?\d+\.\d+[\w.-]*|@sha256:[0-9a-f]{64}|[@#][0-9a-f]{40})$`)
})

// runsDownload matches a download that is piped into an interpreter, or substituted into its command line.
var runsDownload = sync.OnceValue(func() *regexp.Regexp {
	const fetch, run = `\b(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b`, `\b((ba|z|da|k)?sh|python[\d.]*|node|perl|ruby|iex|eval|source)\b`
	return regexp.MustCompile(`(?is)` + fetch + `.*\|\s*(sudo\s+(-\w+\s+)*|env\s+)?[\w/]*?` + run + `|` + run + `\s+(-\w+\s+)?["']?([$<]?\(|` + "`" + `)\s*` + fetch)
})

// downloadedPackage returns the package or image that the command downloads, if it does.
// The runner may stand behind a wrapper such as cmd /c, env or sh -c.
func (l Launch) downloadedPackage() string {
	words := strings.Fields(strings.Join(append([]string{l.Command}, l.Args...), " "))
	for i, word := range words {
		program := programName(word)
		for _, r := range runners {
			if end := i + len(r.words); program == r.words[0] && end <= len(words) && slices.Equal(words[i+1:end], r.words[1:]) {
				return r.packageIn(words[end:])
			}
		}
	}
	return ""
}

func (r runner) packageIn(args []string) string {
	for i := 0; i < len(args); i++ {
		flag, value, hasValue := strings.Cut(args[i], "=")
		switch {
		case !isFlag(args[i]):
			return args[i]
		case hasValue && slices.Contains(r.packageFlags, flag):
			return value
		case !hasValue && slices.Contains(r.valueFlags, flag):
			i++
		}
	}
	return ""
}

// hasUnfixedVersion reports whether the next start may run other code than the last.
func (l Launch) hasUnfixedVersion() bool {
	name := l.downloadedPackage()
	isLocal := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/")
	return name != "" && !isLocal && !fixedVersion().MatchString(name)
}

// DefaultName names a server that has no config, after its host, package or program.
func (l Launch) DefaultName() string {
	if address, err := url.Parse(l.URL); l.URL != "" && err == nil {
		return address.Host
	}
	source := l.downloadedPackage()
	if source == "" {
		source = l.Command
		script := slices.IndexFunc(l.Args, func(arg string) bool { return !isFlag(arg) && arg != "run" })
		if script >= 0 && slices.Contains(interpreters, strings.TrimRight(programName(l.Command), "0123456789.")) {
			source = l.Args[script]
		}
	}
	for _, part := range slices.Backward(strings.FieldsFunc(source, func(r rune) bool { return r == '/' || r == '\\' })) {
		part = strings.TrimLeft(part, "@.")
		if end := strings.IndexAny(part, ".@=:[ "); end >= 0 {
			part = part[:end]
		}
		if part != "" && !slices.Contains(commonNames, part) {
			return part
		}
	}
	return "server"
}

var (
	interpreters = strings.Fields("node bun deno python py uv ruby php java dotnet go sh bash")
	commonNames  = strings.Fields("index main __main__ server mcp cli app dist build bin lib src")
)

func programName(command string) string {
	program := strings.ToLower(path.Base(strings.ReplaceAll(command, `\`, "/")))
	return strings.TrimSuffix(strings.TrimSuffix(program, ".cmd"), ".exe")
}
