package modelproxy

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"picket/cordon"
)

func FuzzRequestAndReply(f *testing.F) {
	f.Add([]byte(`{"input":[{"arguments":"{\"phone\":4155550142}"},{"input":{"ada@acme.io":[null,true]}}]}`))
	f.Add([]byte("event: x\ndata: {\"delta\":\"[EM\"}\n\ndata: {\"delta\":\"AIL_1]\"}\n\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := restorer{account: account{history: new(history)}, mapping: new(cordon.Mapping)}
		if request, err := parseDocument(data, false); err == nil {
			if _, err := redactRequest(request, r.account, r.mapping, 0); err != nil {
				t.Fatal(err)
			}
			if restored := jsontext.Value(r.restoreBody(request.bytes())); !restored.IsValid(jsontext.AllowInvalidUTF8(true)) {
				t.Fatalf("no longer JSON: %s", restored)
			}
		}
		if err := r.restoreStream(new(bytes.Buffer), bytes.NewReader(data)); err != nil {
			t.Fatal(err)
		}
	})
}
