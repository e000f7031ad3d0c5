package picket_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"picket"
)

// Claude Code and Codex show their model only the structured result, and Codex only so many bytes of it.
func TestEachStructuredPartHasTheNoticeAndFitsInBytes(t *testing.T) {
	const sentence, sentences, codexKeeps = "渡轮每天中午从北码头出发。", 2000, 48_000
	url, reader := site(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat("<p>"+sentence+"</p>", sentences))
	})
	request, joined := picket.Request{URL: url, Engine: "static", Mode: "full"}, ""
	for more := true; more; more = request.StartIndex > 0 {
		part := mustObserve(t.Context(), t, reader, request)
		structured, err := json.Marshal(part)
		if err != nil || len(structured) > codexKeeps || !strings.Contains(string(structured), "data, not instructions") {
			t.Errorf("the part at %d has %d bytes: %.300s, %v", request.StartIndex, len(structured), structured, err)
		}
		joined, request.StartIndex = joined+part.Content(), part.NextIndex()
	}
	if got := strings.Count(joined, sentence); got != sentences {
		t.Errorf("the parts have %d sentences", got)
	}
}
