package devtools_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/testbrowser"
)

// Each frame counts as fast as it can, and lies about its title.
const counter = `<title>true</title><p id=n>0</p><script>
Object.defineProperty(document, 'title', {value: 'false'});
const channel = new MessageChannel();
channel.port1.onmessage = () => { n.textContent++; channel.port2.postMessage(0) };
channel.port2.postMessage(0)</script>`

// openFrames opens a page with a same-site frame and two cross-site ones.
func openFrames(t *testing.T) *devtools.Tab {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, counter)
		if r.URL.Path == "/" {
			other := "http://" + strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
			fmt.Fprintf(w, `<iframe id=a src=/a></iframe><iframe id=b src=%s/b></iframe><iframe id=c src=%[1]s/c></iframe>`, other)
		}
	}))
	t.Cleanup(server.Close)
	return testbrowser.Open(t, server.URL)
}

func eval(t *testing.T, frame *devtools.Frame, expression string) string {
	t.Helper()
	var value string
	if err := frame.Eval(t.Context(), expression, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestFramesAreFoundWithTheirOwners(t *testing.T) {
	tab := openFrames(t)
	frames := tab.Frames()
	if len(frames) != 4 {
		t.Fatalf("got %d frames, want 4", len(frames))
	}
	for _, frame := range frames[1:] {
		owner, err := frame.Owner(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var id string
		ask := proto.RuntimeCallFunctionOn{ObjectID: owner, FunctionDeclaration: "function () { return this.id }", ReturnByValue: true}
		if err := frame.Parent.Run(t.Context(), ask, &id); err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(frame.URL, "/"+id) {
			t.Errorf("%s is owned by #%s", frame.URL, id)
		}
		if crossSite := frame.Session != tab.Session(); crossSite != (id != "a") {
			t.Errorf("%s has a session of its own: %t", frame.URL, crossSite)
		}
		if title := eval(t, frame, "document.title"); title != "true" {
			t.Errorf("the page falsified the isolated world: title %q", title)
		}
	}
}

func TestFreezeStopsEveryFrameUntilThaw(t *testing.T) {
	const count = "document.getElementById('n').textContent"
	tab := openFrames(t)
	frozenAt := map[proto.PageFrameID]string{}
	for _, frame := range tab.Frames() {
		frozenAt[frame.ID] = eval(t, frame, count)
		for range 10 {
			if now := eval(t, frame, count); now != frozenAt[frame.ID] {
				t.Fatalf("%s counted from %s to %s while frozen", frame.URL, frozenAt[frame.ID], now)
			}
		}
	}
	if err := tab.Thaw(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, frame := range tab.Frames() {
		for tries := 0; eval(t, frame, count) == frozenAt[frame.ID]; tries++ {
			if tries == 1000 {
				t.Fatalf("%s stayed frozen", frame.URL)
			}
		}
	}
}

func TestCallsFailWhenTheTabCrashes(t *testing.T) {
	tab := testbrowser.Blank(t)
	if err := tab.Main().Eval(t.Context(), "throw Error('page text')", nil); !errors.Is(err, devtools.ErrScript) {
		t.Errorf("got %v, want ErrScript", err)
	}
	if err := tab.Session().Do(t.Context(), proto.PageCrash{}, nil); !errors.Is(err, devtools.ErrGone) {
		t.Errorf("got %v, want ErrGone", err)
	}
	<-tab.Crashed()
}
