package kms

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/security"
)

var sealed = SealedKey{Name: "k", Version: "k/1@0", IV: []byte("iv"), Material: []byte("sealed")}

// setUp returns a client whose hosts are fakes, and which starts at the first.
func setUp(t *testing.T, user User, hosts ...http.HandlerFunc) *Client {
	k, err := NewClient(conf.New(map[string]string{prefix + "failover.sleep.base.millis": "1"}), "kms://http@"+strings.Repeat("127.0.0.1;", len(hosts))+":1/kms", user)
	vfstest.Must(t, err)
	t.Cleanup(k.Close)
	k.turn.Store(0)
	for i, handler := range hosts {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		k.hosts[i].Host = server.Listener.Addr().String()
	}
	return k
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestFailoverStaysWithTheHostThatWorks(t *testing.T) {
	var failed atomic.Int32
	k := setUp(t, User{Name: "ann", RealName: "oozie"}, func(http.ResponseWriter, *http.Request) {
		failed.Add(1)
		panic(http.ErrAbortHandler)
	}, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != "/kms/v1/keyversion/k%2F1@0/_eek?doAs=ann&eek_op=decrypt&user.name=oozie" {
			t.Errorf("asked for %s", r.RequestURI)
		}
		answer(http.StatusOK, `{"material": "-_8"}`)(w, r)
	})
	for range 2 {
		if key, err := k.Decrypt(t.Context(), sealed); string(key) != "\xfb\xff" || failed.Load() != 1 {
			t.Errorf("got %x after %d failures: %v", key, failed.Load(), err)
		}
	}
}

func TestErrorsNameTheCauseAndNoSecret(t *testing.T) {
	refused := answer(http.StatusForbidden, `{"RemoteException": {"exception": "AuthorizationException", "message": "User [ann] is not authorized"}}`)
	never := func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }
	for want, hosts := range map[string][]http.HandlerFunc{
		"is not authorized":       {refused, never},
		"no kms-dt token":         {answer(http.StatusUnauthorized, "<html>")},
		"503 Service Unavailable": {answer(http.StatusServiceUnavailable, "secret"), answer(http.StatusFound, "")},
		"holds no key":            {answer(http.StatusOK, `{"material": "secret!"}`)},
	} {
		_, err := setUp(t, User{Name: "ann"}, hosts...).Decrypt(t.Context(), sealed)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTokenIsFoundUnderEachName(t *testing.T) {
	for _, service := range []string{"kms://http@127.0.0.2;127.0.0.1:9/kms", "kms://http@127.0.0.1:9/kms", "127.0.0.1:9"} {
		tokens := security.NewCredentials(map[string]security.Token{"any": {Kind: tokenKind, Service: service}, "other": {Kind: tokenKind, Service: "127.0.0.1:8"}})
		k, err := NewClient(conf.New(nil), "kms://http@127.0.0.2;127.0.0.1:9/kms", User{Tokens: tokens})
		vfstest.Must(t, err)
		if token, _ := k.heldToken(t.Context()); token.Service != service {
			t.Errorf("found %v, want that of %s", token, service)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add([]byte(`{"material": "AAAA", "RemoteException": {"message": "a\nb"}}`))
	f.Fuzz(func(t *testing.T, reply []byte) {
		if key, err := decodeKey(reply); (err == nil) != (len(key) > 0) || len(key) > len(reply) {
			t.Errorf("got %d bytes, %v", len(key), err)
		}
		if !errors.Is(newRefusal(&http.Response{StatusCode: http.StatusForbidden}, reply), fs.ErrPermission) {
			t.Error("the body overrode the status")
		}
	})
}
