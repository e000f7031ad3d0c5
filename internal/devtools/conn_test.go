package devtools_test

import (
	"errors"
	"io"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

func TestEveryReplyEndsItsCall(t *testing.T) {
	for reply, want := range map[string]string{
		`{"method":"Unknown.event","sessionId":"none"}` + "\x00" + `{"id":7}` + "\x00" + `{"id":1,"result":{"product":"Test/1"}}`: "Test/1",
		`{"id":1,"error":{"message":"not allowed"}}`: "Browser.getVersion: not allowed",
		`{"id":1,"result":`:                          devtools.ErrGone.Error(),
	} {
		commands, toBrowser := io.Pipe()
		fromBrowser, replies := io.Pipe()
		conn := devtools.NewConn(devtools.Pipe(fromBrowser, toBrowser))
		go func() {
			_, _ = commands.Read(make([]byte, 256))
			_, _ = io.WriteString(replies, reply+"\x00")
		}()
		var version proto.BrowserGetVersionResult
		if err := conn.Browser().Do(t.Context(), proto.BrowserGetVersion{}, &version); err != nil {
			version.Product = err.Error()
		}
		if version.Product != want {
			t.Errorf("%q: got %q, want %q", reply, version.Product, want)
		}
		conn.Close()
		if err := conn.Browser().Do(t.Context(), proto.BrowserGetVersion{}, nil); !errors.Is(err, devtools.ErrGone) {
			t.Errorf("after Close: got %v", err)
		}
	}
}
