package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	soakSessions, soakSteps = 50, 40
	// stepsPerKill is how often the browser is killed.
	stepsPerKill = 330
)

// soakPage reports each click before it answers it. Then its buttons change places, and half of them are made anew.
const soakPage = `<!doctype html><title>Soak</title><p id=out></p><div id=list></div><script>
let clicks = 0;
function make(name) {
  const button = Object.assign(document.createElement("button"), { textContent: name, style: "display:block;height:60px" });
  button.onclick = async () => {
    await fetch("/soak/click" + location.search + "&name=" + name);
    out.textContent = "clicks: " + ++clicks + ".";
    const shuffled = [...list.children].map((old) => [Math.random(), old]).sort(([a], [b]) => a - b);
    list.replaceChildren(...shuffled.map(([chance, old]) => (chance < 0.5 ? make(old.textContent) : old)));
  };
  return button;
}
list.append(...[..."ABCDEFGHIJKLMNOPQRST"].map(make));
</script>`

// soaker compares the clicks that pages get with those that agents asked for.
type soaker struct {
	web    *web
	server int // its process

	steps, kills, broken, refused, wrong atomic.Int64

	mu        sync.Mutex
	got       map[string][]string // by the address of each session's page
	asked     map[string][]string
	doubtful  map[string]bool // its last step met a crash, and so may not have arrived
	processes map[int]bool
}

// soak works one server from several clients, and kills its browser now and then.
func soak(ctx context.Context, w *web) {
	const address = "127.0.0.1:8704"
	server := picketPeer.process("--rate=0", "--http", address)
	check(server.Start())
	awaitListener(address)
	s := &soaker{
		web: w, server: server.Process.Pid,
		got: map[string][]string{}, asked: map[string][]string{}, doubtful: map[string]bool{}, processes: map[int]bool{},
	}
	w.HandleFunc("/soak/page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, soakPage) })
	w.HandleFunc("/soak/click", func(_ http.ResponseWriter, r *http.Request) { s.add(s.got, r.FormValue("id"), r.FormValue("name")) })

	var clients sync.WaitGroup
	var begun atomic.Int64
	for range clientCount {
		clients.Go(func() {
			c := picketPeer.connect(ctx, &mcp.StreamableClientTransport{Endpoint: "http://" + address + "/mcp"})
			defer c.close()
			for begun.Add(1) <= soakSessions {
				for left := soakSteps; left > 0; { // After a crash, a new session takes the rest.
					left -= s.work(c, left)
				}
			}
		})
	}
	clients.Wait()
	s.noteProcesses()
	check(server.Process.Signal(syscall.SIGTERM))
	_ = server.Wait()
	s.report()
}

func (s *soaker) add(clicks map[string][]string, id, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	clicks[id] = append(clicks[id], name)
}

func (s *soaker) noteProcesses() []int {
	tree := processTree(s.server)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, pid := range tree {
		s.processes[pid] = true
	}
	return tree
}

// killBrowser kills the last of the server's descendants that was started as a browser. One before it may be only its shell script.
func (s *soaker) killBrowser() {
	for _, pid := range slices.Backward(s.noteProcesses()) {
		command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		if text := string(command); strings.Contains(text, "--remote-debugging-pipe") && !strings.Contains(text, "--type=") {
			if process, err := os.FindProcess(pid); err == nil && process.Kill() == nil {
				s.kills.Add(1)
				return
			}
		}
	}
}

var (
	soakButton = regexp.MustCompile(`\[(e\d+) button "([A-T])"`)
	crashed    = regexp.MustCompile(`crashed|has gone`)
)

// work takes up to so many steps in one session, and returns how many it tried.
func (s *soaker) work(c *client, most int) (tried int) {
	id := fmt.Sprint(rand.Int64())
	view, failed := c.try("picket_open", arguments{"url": s.web.url("/soak/page?id=" + id)})
	if failed {
		s.noteFailure(id, view)
		return 1
	}
	session, refs := sessionLine.FindStringSubmatch(view)[1], map[string]string{}
	defer c.try("picket_act", arguments{"session": session, "steps": []arguments{{"do": "close"}}})
	for tried < most {
		for _, button := range soakButton.FindAllStringSubmatch(view, -1) {
			refs[button[2]] = button[1]
		}
		name := string(rune('A' + rand.IntN(len(refs))))
		click := arguments{"do": "click", "ref": refs[name]}
		if tried++; tried%4 == 0 {
			click = arguments{"do": "click", "name": name}
		}
		if s.steps.Add(1)%stepsPerKill == 0 {
			time.AfterFunc(rand.N(200*time.Millisecond), s.killBrowser)
		}
		s.add(s.asked, id, name)
		if view, failed = c.try("picket_act", arguments{"session": session, "steps": []arguments{click}}); failed {
			s.noteFailure(id, view)
			break
		}
		if !strings.Contains(view, fmt.Sprintf("clicks: %d.", tried)) {
			s.wrong.Add(1)
		}
	}
	return tried
}

func (s *soaker) noteFailure(id, message string) {
	if crashed.MatchString(message) {
		s.broken.Add(1)
	} else {
		s.refused.Add(1)
		fmt.Fprintf(os.Stderr, "%.300s\n", message)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.doubtful[id] = true
}

func (s *soaker) report() {
	differing, leftover := 0, 0
	for id, asked := range s.asked {
		if !slices.Equal(s.got[id], asked) && (!s.doubtful[id] || !slices.Equal(s.got[id], asked[:len(asked)-1])) {
			differing++
		}
	}
	for pid := range s.processes {
		if memoryOf(pid, "Rss:") > 0 {
			leftover++
		}
	}
	table(fmt.Sprintf("%d sessions of %d steps from %d clients", soakSessions, soakSteps, clientCount),
		"Steps", "Browsers killed", "Calls that met a crash", "Other failures", "Answers without the click", "Sessions with a wrong, lost or repeated click", "Leftover processes")
	row(strings.Fields(fmt.Sprint(s.steps.Load(), s.kills.Load(), s.broken.Load(), s.refused.Load(), s.wrong.Load(), differing, leftover))...)
}
