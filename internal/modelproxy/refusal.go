package modelproxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"

	"picket/internal/halt"
)

// refusal is why a request was not sent on.
type refusal struct {
	status int
	rule   string
	cause  error
}

func upstreamFailure(ctx context.Context, err error) *refusal {
	if cause := context.Cause(ctx); errors.Is(cause, halt.ErrStopped) {
		return &refusal{status: http.StatusForbidden, cause: cause}
	}
	return &refusal{status: http.StatusBadGateway, cause: fmt.Errorf("the upstream failed: %w", err)}
}

// write answers in the error format that both vendors' SDKs read.
func (r *refusal) write(w http.ResponseWriter) {
	kind := "invalid_request_error"
	if r.status >= http.StatusInternalServerError {
		kind = "api_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	details := map[string]string{"type": kind, "message": "picket cordon: " + r.cause.Error()}
	// Only a client that has gone makes this fail.
	_ = json.MarshalWrite(w, map[string]any{"type": "error", "error": details}, json.Deterministic(true))
}
