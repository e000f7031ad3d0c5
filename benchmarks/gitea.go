package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Gitea is served under /gitea on every host. Its one account owns the repository "manual".
const (
	giteaAddress  = "127.0.0.1:8703"
	giteaUser     = "demo"
	giteaPassword = "not-a-real-password"
)

const giteaSettings = `RUN_USER = nobody
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 8703
ROOT_URL = http://` + giteaAddress + `/gitea/
PUBLIC_URL_DETECTION = auto
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[repository]
ENABLE_PUSH_CREATE_USER = true
DEFAULT_PUSH_CREATE_PRIVATE = false
[log]
LEVEL = Error
`

// addGitea passes on the requests for Gitea, which is there once startGitea has been called.
func (w *web) addGitea() {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: giteaAddress})
	proxy.ErrorLog = log.New(io.Discard, "", 0) // browsers hang up
	w.Handle("/gitea/", http.StripPrefix("/gitea", proxy))
	added := site{name: "gitea"}
	for _, path := range []string{"", "/issues", "/src/branch/main/commands", "/issues/1", "/src/branch/main/commands/npm-install.md", "/commits/branch/main"} {
		added.paths = append(added.paths, "/gitea/"+giteaUser+"/manual"+path)
	}
	w.sites = append(w.sites, added)
}

// startGitea starts a new Gitea that holds npm's manual and some issues.
func startGitea() (stop func()) {
	home := must(os.MkdirTemp(scratch(), ""))
	check(os.WriteFile(filepath.Join(home, "app.ini"), []byte(giteaSettings), 0o600))
	gitea := func(words ...string) *exec.Cmd { // It refuses to be root.
		command := exec.Command("unshare", append([]string{"--map-user=nobody", "gitea", "--work-path", home, "--config", home + "/app.ini"}, words...)...)
		command.Env = append(os.Environ(), "HOME="+home, "USER=nobody")
		return command
	}
	runQuietly(gitea("migrate"))
	runQuietly(gitea("admin", "user", "create", "--username", giteaUser, "--password", giteaPassword, "--email", "demo@example.com", "--must-change-password=false"))
	server := gitea("web")
	check(server.Start())
	awaitListener(giteaAddress)
	fillGitea(home)

	return func() {
		check(server.Process.Kill())
		_ = server.Wait()
	}
}

func fillGitea(home string) {
	signedIn := fmt.Sprintf("http://%s:%s@%s", giteaUser, giteaPassword, giteaAddress)
	push := exec.Command("sh", "-ec", `cp -r "$(npm root -g)/npm/docs/content" manual; cd manual; cp commands/npm.md README.md
		git init -b main; git add .; git -c user.name=demo -c user.email=demo@example.com commit -m 'Add the manual'; git push "$0" main`,
		signedIn+"/"+giteaUser+"/manual.git")
	push.Dir = home
	runQuietly(push)
	for _, file := range must(filepath.Glob(home + "/manual/using-npm/*.md")) {
		issue := map[string]string{"title": "Proofread " + filepath.Base(file), "body": strings.SplitN(string(must(os.ReadFile(file))), "---\n", 3)[2]}
		reply, err := http.Post(signedIn+"/api/v1/repos/"+giteaUser+"/manual/issues", "application/json", bytes.NewReader(must(json.Marshal(issue))))
		check(err)
		check(reply.Body.Close())
		if reply.StatusCode != http.StatusCreated {
			check(fmt.Errorf("filing an issue in Gitea: %s", reply.Status))
		}
	}
}

// runQuietly shows a command's output only if it fails.
func runQuietly(command *exec.Cmd) {
	if output, err := command.CombinedOutput(); err != nil {
		check(fmt.Errorf("%s: %w: %s", command, err, output))
	}
}
