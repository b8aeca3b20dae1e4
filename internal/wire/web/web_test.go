package web

import (
	"testing"

	"github.com/tezling/tezling/security"
)

func FuzzDecodeToken(f *testing.F) {
	f.Add([]byte(`{"Token":{"urlString":"` + EncodeToken(security.Token{Identifier: []byte("id"), Password: []byte("password"), Kind: "kind"}) + `"}}`))
	f.Fuzz(func(t *testing.T, reply []byte) {
		token, err := DecodeToken(reply, "service")
		if err == nil && (token.Service != "service" || len(token.Identifier)+len(token.Password) > len(reply)) {
			t.Errorf("got a token of %d and %d bytes for %q", len(token.Identifier), len(token.Password), token.Service)
		}
	})
}
