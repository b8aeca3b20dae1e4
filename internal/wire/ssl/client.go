// Package ssl is the client's side of TLS as Hadoop configures it: Java's key
// stores, and Hadoop's checks of a host's name.
package ssl

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"slices"
)

// Client secures connections. It holds no password.
type Client struct {
	TrustStore string // the file's name
	Trusted    []*x509.Certificate
	KeyStore   string // empty unless the site requires client certificates

	identities             []tls.Certificate
	roots                  *x509.CertPool
	hosts                  hostCheck
	minVersion, maxVersion uint16
}

// Identities returns the certificates that the client can present.
func (c *Client) Identities() []*x509.Certificate {
	var leaves []*x509.Certificate
	for _, identity := range c.identities {
		leaves = append(leaves, identity.Leaf)
	}
	return leaves
}

// Handshake secures a connection to host, and closes it if that fails.
func (c *Client) Handshake(ctx context.Context, conn net.Conn, host string) (net.Conn, error) {
	secure := tls.Client(conn, &tls.Config{
		ServerName:         host,
		Certificates:       c.identities,
		MinVersion:         c.minVersion,
		MaxVersion:         c.maxVersion,
		InsecureSkipVerify: true, //nolint:gosec // verify does it, by Hadoop's rules
		VerifyConnection:   func(state tls.ConnectionState) error { return c.verify(host, state.PeerCertificates) },
	})
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("TLS with %s: %w", host, err)
	}
	return secure, nil
}

func (c *Client) verify(host string, chain []*x509.Certificate) error {
	leaf := chain[0]
	// Java asks nothing more of a certificate that is itself in the store.
	if !slices.ContainsFunc(c.Trusted, leaf.Equal) {
		options := x509.VerifyOptions{Roots: c.roots, Intermediates: x509.NewCertPool()}
		for _, certificate := range chain[1:] {
			options.Intermediates.AddCert(certificate)
		}
		if _, err := leaf.Verify(options); err != nil {
			return fmt.Errorf("the certificate %q, issued by %q, is not trusted by %s: %w", leaf.Subject, leaf.Issuer, c.TrustStore, err)
		}
	}
	if !c.hosts.accepts(host, leaf) {
		return fmt.Errorf("the certificate %q is for %q, which %s does not accept for this host", leaf.Subject, c.hosts.names(leaf), verifierKey)
	}
	return nil
}
