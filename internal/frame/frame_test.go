package frame

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestReaderRecoversAfterAnOversizedFrame(t *testing.T) {
	atLimit := strings.Repeat("x", MaxBytes)
	frames := NewReader(strings.NewReader("first\r\n\n" + atLimit + "x\n" + atLimit + "\nlast"))
	for i, want := range []struct {
		frame string
		err   error
	}{{"first", nil}, {"", ErrTooLarge}, {atLimit, nil}, {"last", nil}, {"", io.EOF}} {
		if got, err := frames.Next(); string(got) != want.frame || !errors.Is(err, want.err) {
			t.Fatalf("frame %d: %.20q, %v; want %.20q, %v", i, got, err, want.frame, want.err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a"}}`)
	f.Add(`{"jsonrpc":"2.0","id":"a","result":{}}`)
	f.Add(`{"id":"a`)
	f.Fuzz(func(t *testing.T, data string) {
		envelope, refusal := Parse([]byte(data))
		if refusal != nil {
			if !json.Valid(refusal.Reply()) {
				t.Fatalf("the refusal is not JSON: %s", refusal.Reply())
			}
			return
		}
		// mcp-go reads the frame next, with encoding/json, and must read the same.
		var theirs struct{ Method string }
		if err := json.Unmarshal([]byte(data), &theirs); err != nil || theirs.Method != envelope.Method {
			t.Fatalf("method %q, but encoding/json reads %q, %v", envelope.Method, theirs.Method, err)
		}
	})
}
