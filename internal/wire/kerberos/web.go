package kerberos

import (
	"cmp"
	"encoding/base64"
	"strings"
)

// Negotiate returns an Authorization header that proves the login to a web server
// (RFC 4559). Hadoop's servers take Kerberos's own token, with no SPNEGO around it.
func (l *Login) Negotiate(host string) (string, error) {
	var firstErr error
	for name := range withHost("HTTP/_HOST", host) {
		service, host, _ := strings.Cut(name, "/")
		login := newExchange(nil, func() (pass, error) { return l.passFor(service, host, l.realmOf(host)) })
		token, err := login.Step(nil)
		if err == nil {
			return "Negotiate " + base64.StdEncoding.EncodeToString(token), nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return "", firstErr
}
