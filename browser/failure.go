package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"picket/internal/egress"
	"picket/internal/page"
)

// explain says why the main frame has no page, given Chromium's name for it.
func (t *tab) explain(failure string) error {
	latest, _ := t.navigation.current()
	code := strings.TrimPrefix(failure, "net::")
	if target, err := url.Parse(latest.url); err == nil {
		if err := t.context.Proxy.Failure(target); err != nil && latest.url != "" {
			return err
		}
	}
	switch {
	case code == "ERR_ABORTED":
		return &NotHTMLError{URL: latest.first} // a download, or no content
	case code == "ERR_HTTP_RESPONSE_CODE_FAILURE" && latest.status != 0:
		return statusFailure(latest.status)
	case code == "ERR_INVALID_AUTH_CREDENTIALS":
		return statusFailure(http.StatusUnauthorized)
	case code == "ERR_UNSAFE_REDIRECT", code == "ERR_UNKNOWN_URL_SCHEME":
		return egress.ErrScheme
	case code == "ERR_TOO_MANY_REDIRECTS":
		return page.ErrTooManyRedirects
	case code == "ERR_SSL_PROTOCOL_ERROR":
		return &egress.Failure{Cause: egress.NoTLS}
	case strings.HasPrefix(code, "ERR_CERT"):
		return &egress.Failure{Cause: fmt.Sprintf("%s (%s)", egress.BadCertificate, code)}
	}
	return &egress.Failure{Cause: fmt.Sprintf("the browser could not load the page (%s)", code)}
}

func statusFailure(status int) error {
	return &egress.Failure{Cause: strings.TrimSpace(fmt.Sprint("the server answered HTTP ", status, " ", http.StatusText(status)))}
}

func checkPage(ctx context.Context, guard *egress.Guard, address string) error {
	target, err := url.Parse(address)
	if err != nil {
		return egress.ErrBadURL
	}
	return guard.CheckPage(ctx, target)
}
