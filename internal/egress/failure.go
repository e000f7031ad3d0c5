package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"syscall"

	"picket/internal/page"
)

// Failure says why a destination could not be read. Its text is Picket's own:
// the errors of net/http quote what a server sent, so they are only wrapped.
type Failure struct {
	Cause string
	err   error
}

func (f *Failure) Error() string { return f.Cause }
func (f *Failure) Unwrap() error { return f.err }

// Causes that a browser can also find, since it makes its own TLS connections.
const (
	BadCertificate = "the site's TLS certificate is not valid; if a private authority issued it, set PICKET_CA_FILE to that authority's PEM file"
	NoTLS          = "the server does not speak TLS: try http://"
)

func lookupFailure(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); err == nil || ok && lookup.IsNotFound {
		return &Failure{Cause: "no such host: check the address", err: err}
	}
	return &Failure{Cause: "no such host, or the name server did not answer: check the address and the network", err: err}
}

// describe turns any error of a request into one that is safe to show.
func describe(err error) error {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if limit, ok := errors.AsType[*page.LimitError](err); ok {
		return limit
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if err == nil {
		return nil
	}
	return &Failure{Cause: causeOf(err), err: err}
}

func causeOf(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return BadCertificate
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return NoTLS
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return "the server timed out"
	}
	switch {
	case errors.Is(err, ErrBadURL):
		return ErrBadURL.Error()
	case errors.Is(err, context.Canceled):
		return "the request was cancelled"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "connection refused: nothing listens at that address"
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		return "the host is unreachable: check the network, or set HTTPS_PROXY"
	}
	return "the connection broke, or the reply was not valid HTTP"
}
