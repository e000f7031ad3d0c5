package deploy

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"picket/internal/demo"
	"picket/internal/testbin"
)

var binary = flag.String("inside", "", "run inside the test's namespaces, with this picket binary")

// These exist only inside the test's own network namespace.
const (
	publicSite  = "11.0.0.1:8000"
	privateSite = "10.99.0.1:8000"
	replicas    = 3
)

// TestTopology runs the compose file's commands as a user with no privileges, on
// its networks: this namespace stands for Picket's container and the world, and
// each Chromium has one whose only link is a bridge to it.
func TestTopology(t *testing.T) {
	if *binary == "" {
		run(t, "unshare", "--user", "--map-user=10001", "--map-group=10001", "--keep-caps", "--net", "--mount",
			"--pid", "--fork", "--kill-child", "--mount-proc",
			os.Args[0], "-test.run=^TestTopology$", "-test.timeout=3m", "-inside", testbin.Path(t))
		return
	}
	file, folder := readCompose(t), t.TempDir()
	buildWorld(t, folder)
	var browsers []*container
	for n := range replicas {
		browsers = append(browsers, startChromium(t, file.Services.Chromium, n))
	}
	picket := file.Services.Picket
	picket.Environment["PICKET_HOME"], picket.Environment["PICKET_MCP_TOKEN_FILE"] = folder, filepath.Join(folder, "token")
	startContainer(t, picket)
	awaitHealth(t, picket.healthURL())
	console := startContainer(t, service{Command: strings.Fields("console --in-container --listen :8081"), Environment: picket.Environment})
	agent := connect(t, filepath.Join(folder, "token"))

	expect := func(address, want string) {
		t.Helper()
		if got := agent.call("picket_observe", fields{"url": "http://" + address}).Text; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	for range replicas {
		expect(publicSite+"/script", "Drawn by a script")
	}
	for n, browser := range browsers {
		if log, _ := os.ReadFile(browser.log); !strings.Contains(string(log), "browser started") {
			t.Errorf("replica %d got no read: %s", n, log)
		}
	}
	expect(privateSite, "BLOCK")
	expect(publicSite+"/redirect", "BLOCK")
	if routes := run(t, "nsenter", browsers[0].network(), "ip", "route"); strings.Count(routes, "\n") != 1 {
		t.Errorf("Chromium has a way out: %s", routes)
	}
	downloadAndPay(t, agent, console, folder)

	// Tabs go to the replicas in turn, so each of these is on another.
	var sessions []string
	for range replicas {
		sessions = append(sessions, agent.open(publicSite+"/counter"))
		agent.click(sessions[len(sessions)-1], "Count")
	}
	_ = browsers[0].Process.Kill()
	for range replicas {
		expect(publicSite+"/script", "Drawn by a script")
	}
	var answers []string
	for _, session := range sessions {
		answers = append(answers, agent.click(session, "Count").Text)
	}
	if all := strings.Join(answers, "\n"); strings.Count(all, "Clicked 2 times") != replicas-1 || strings.Contains(all, "Clicked 1 times") {
		t.Errorf("all sessions but the killed replica's should count on, and none start again:\n%s", all)
	}
}

// downloadAndPay shows that a file crosses from the browser, and an answer from the console.
func downloadAndPay(t *testing.T, agent agent, console *container, home string) {
	t.Helper()
	session := agent.open(publicSite)
	for range replicas { // A later tab in the same browser must not disturb it.
		agent.call("picket_observe", fields{"url": "http://" + publicSite + "/script"})
	}
	answer := agent.click(session, "download the invoice")
	if kept, err := os.ReadFile(filepath.Join(home, "downloads", "invoice.csv")); !strings.Contains(string(kept), "Oak plank") {
		t.Errorf("the download is %q (%v) after: %s", kept, err, answer.Text)
	}
	held := agent.click(session, "Pay now")
	address, token, _ := strings.Cut(strings.TrimSpace(string(readFile(t, console.log))), "#")
	response, err := direct{token}.client().Post(address+"api/questions/"+held.Approval+"/once", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if paid := agent.click(session, "Pay now"); !strings.Contains(paid.Text, "is paid") || held.Approval == "" {
		t.Errorf("the click gave %s\nthe console %s\nand the repeated click %s", held.Text, response.Status, paid.Text)
	}
}

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
	return string(output)
}

// buildWorld makes the bridge, the name of the replicas, and the two sites.
func buildWorld(t *testing.T, folder string) {
	t.Helper()
	run(t, "sh", "-ec", `ip link set lo up; ip address add 11.0.0.1/32 dev lo; ip address add 10.99.0.1/32 dev lo
		ip link add browsers up type bridge; ip address add 172.30.0.1/24 dev browsers
		for n in 2 3 4; do echo "172.30.0.$n chromium"; done >"$0/hosts"; mount --bind "$0/hosts" /etc/hosts`, folder)
	listener, err := net.Listen("tcp", ":8000")
	if err != nil {
		t.Fatal(err)
	}
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host != publicSite:
			t.Errorf("%s was reached", r.Host)
		case r.URL.Path == "/redirect":
			http.Redirect(w, r, "http://"+privateSite, http.StatusFound)
		case r.URL.Path == "/counter":
			fmt.Fprint(w, `<!doctype html><button onclick="n.textContent++">Count</button><p>Clicked <span id=n>0</span> times`)
		case r.URL.Path == "/script":
			fmt.Fprintf(w, `<!doctype html><img src="http://%s/"><script>document.write('<p>Drawn by a script')</script>`, privateSite)
		default:
			demo.Handler().ServeHTTP(w, r)
		}
	})
	go func() { _ = http.Serve(listener, site) }()
}

// container is a service's process. It ends with the test's process namespace.
type container struct {
	*exec.Cmd
	log string
}

func (c *container) network() string { return fmt.Sprintf("--net=/proc/%d/ns/net", c.Process.Pid) }

func startContainer(t *testing.T, s service, prefix ...string) *container {
	t.Helper()
	args := slices.Concat(prefix, []string{"setpriv", "--ambient-caps=-all", "--inh-caps=-all", "--no-new-privs", *binary}, s.Command)
	c := &container{Cmd: exec.Command(args[0], args[1:]...), log: filepath.Join(t.TempDir(), "log")}
	c.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=/nonexistent", "TMPDIR=" + t.TempDir()}
	for name, value := range s.Environment {
		c.Env = append(c.Env, name+"="+value)
	}
	log, err := os.Create(c.log)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	c.Stdout, c.Stderr = log, log
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = c.Process.Kill()
		_ = c.Wait()
	})
	return c
}

func startChromium(t *testing.T, s service, n int) *container {
	t.Helper()
	c := startContainer(t, s, "unshare", "--net")
	await(t, "its own network", func() bool {
		own, _ := os.Readlink("/proc/self/ns/net")
		its, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/net", c.Process.Pid))
		return own != its
	})
	link, address := fmt.Sprint("replica", n), fmt.Sprint("172.30.0.", n+2)
	run(t, "ip", "link", "add", link, "up", "master", "browsers", "type", "veth", "peer", "name", "eth0", "netns", strconv.Itoa(c.Process.Pid))
	run(t, "nsenter", c.network(), "sh", "-ec", `ip link set lo up; ip link set eth0 up; ip address add "$0/24" dev eth0`, address)
	awaitHealth(t, strings.Replace(s.healthURL(), "127.0.0.1", address, 1))
	return c
}

func await(t *testing.T, what string, ready func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ready(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func awaitHealth(t *testing.T, address string) {
	t.Helper()
	await(t, address, func() bool {
		response, err := direct{}.client().Get(address)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
}
