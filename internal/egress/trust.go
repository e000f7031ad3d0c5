package egress

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// trusting returns a TLS configuration with the authorities of a PEM file beside the system's.
func trusting(file string) (*tls.Config, error) {
	certificates, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("PICKET_CA_FILE: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("PICKET_CA_FILE: %s holds no PEM certificate; convert a DER file with `openssl x509 -inform der`", file)
	}
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, nil
}
