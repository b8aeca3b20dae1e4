package ipc_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tezling/tezling/internal/testkit/ipctest"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var secret = []byte("secret")

func login(t *testing.T, password []byte, protection string) ipc.Authenticator {
	t.Helper()
	auth, err := ipc.TokenLogin(nil, password, protection)
	if err != nil {
		t.Fatal(err)
	}
	return auth
}

func connect(t *testing.T, server ipctest.Options, o ipc.Options) (*ipctest.Server, *ipc.Client) {
	t.Helper()
	s := ipctest.Start(t, server)
	c, err := ipc.Dial(t.Context(), s.Address, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return s, c
}

func TestOverlappingCalls(t *testing.T) {
	const calls = 8
	for protection, qop := range map[string]digest.QOP{"": digest.Auth, " Integrity\n": digest.Integrity, "authentication, PRIVACY": digest.Privacy} {
		var arrived, callers sync.WaitGroup
		arrived.Add(calls)
		s, c := connect(t, ipctest.Options{Password: secret, QOP: qop, Handle: func(body []byte) ([]byte, error) {
			arrived.Done()
			arrived.Wait()
			return body, nil
		}}, ipc.Options{Protocol: "P", User: "unsent", Auth: login(t, secret, protection)})
		for i := range calls {
			callers.Go(func() {
				request := bytes.Repeat([]byte{byte(i)}, i*30_000)
				if got, err := c.CallWritable(t.Context(), request); err != nil || !bytes.Equal(got, request) {
					t.Errorf("%s, call %d: got %d bytes, %v", qop, i, len(got), err)
				}
			})
		}
		callers.Wait()
		if hello := s.Hello.Load(); hello.GetProtocol() != "P" || hello.GetUserInfo() != nil {
			t.Errorf("got the context %v", hello)
		}
	}
}

func TestCallProto(t *testing.T) {
	for _, auth := range []ipc.Authenticator{nil, login(t, secret, "")} {
		var header hadooppb.RequestHeader
		caller := ipc.NewCaller()
		s, c := connect(t, ipctest.Options{Handle: func(body []byte) ([]byte, error) { return ipc.CutDelimited(body, &header) }},
			ipc.Options{Protocol: "P", User: "u", Auth: auth, AllowSimple: true, Caller: caller})
		var got hadooppb.UserInformation
		err := c.CallProto(t.Context(), caller.NewCall(), "echo", &hadooppb.UserInformation{RealUser: new("x")}, &got)
		if err != nil || got.GetRealUser() != "x" || header.GetMethodName() != "echo" || s.Hello.Load().GetUserInfo().GetEffectiveUser() != "u" {
			t.Errorf("got %v, %v after %v and %v", &got, err, s.Hello.Load(), &header)
		}
	}
}

func TestRefusedLogins(t *testing.T) {
	s := ipctest.Start(t, ipctest.Options{Password: secret})
	_, err := ipc.Dial(t.Context(), s.Address, ipc.Options{Auth: login(t, []byte("wrong"), "")})
	if remote, ok := errors.AsType[*ipc.RemoteError](err); !ok || !remote.Fatal {
		t.Errorf("a wrong password: got %v", err)
	}
	for _, weaker := range []*ipctest.Server{s, ipctest.Start(t, ipctest.Options{})} {
		if _, err := ipc.Dial(t.Context(), weaker.Address, ipc.Options{Auth: login(t, secret, "privacy")}); !errors.Is(err, ipc.ErrLogin) {
			t.Errorf("a downgrade: got %v", err)
		}
	}
}

func TestLoginToASilentServer(t *testing.T) {
	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := ipc.Dial(ctx, silent.Addr().String(), ipc.Options{Auth: login(t, secret, "")}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestFailedCalls(t *testing.T) {
	for name, c := range map[string]struct {
		reply    []byte
		err      error
		survives bool
	}{
		"exception": {err: &ipc.RemoteError{Class: "C", Message: "m"}, survives: true},
		"fatal":     {err: &ipc.RemoteError{Class: "C", Message: "m", Fatal: true}},
		"hang-up":   {err: ipctest.ErrHangUp},
		"too large": {reply: make([]byte, 1000)},
	} {
		_, client := connect(t, ipctest.Options{Handle: func([]byte) ([]byte, error) { return c.reply, c.err }}, ipc.Options{MaxReply: 1000})
		_, err := client.CallWritable(t.Context(), nil)
		got, _ := errors.AsType[*ipc.RemoteError](err)
		if want, ok := errors.AsType[*ipc.RemoteError](c.err); err == nil || errors.Is(err, ipc.ErrNotSent) || ok && (got == nil || *got != *want) {
			t.Errorf("%s: got %v", name, err)
		}
		if _, err := client.CallWritable(t.Context(), nil); errors.Is(err, ipc.ErrNotSent) == c.survives {
			t.Errorf("%s: the next call got %v", name, err)
		}
	}
}

func TestSlowCallIsPingedAndAbandoned(t *testing.T) {
	release := make(chan struct{})
	s, c := connect(t, ipctest.Options{Handle: func(body []byte) ([]byte, error) {
		<-release
		return body, nil
	}}, ipc.Options{PingInterval: time.Millisecond})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := c.CallWritable(ctx, []byte("late")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	for start := time.Now(); s.Pings.Load() == 0; time.Sleep(time.Millisecond) {
		if time.Since(start) > 10*time.Second {
			t.Error("no ping came")
			break
		}
	}
	close(release)
	if got, err := c.CallWritable(t.Context(), []byte("next")); string(got) != "next" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzReadFrame(f *testing.F) {
	f.Add(ipc.Frame(&hadooppb.RpcResponseHeader{CallId: new(uint32(1)), Status: hadooppb.RpcResponseHeader_SUCCESS.Enum()}, []byte("body")))
	f.Fuzz(func(t *testing.T, stream []byte) {
		r := bytes.NewReader(stream)
		body, err := ipc.ReadFrame(r, 1<<16, new(hadooppb.RpcResponseHeader))
		if err == nil && !bytes.HasSuffix(stream[:len(stream)-r.Len()], body) {
			t.Errorf("the body %x does not end the frame", body)
		}
	})
}

func TestTokenLoginPrintsNoPassword(t *testing.T) {
	auth := login(t, secret, "")
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		text := fmt.Sprintf(verb, auth)
		for _, form := range []string{"secret", "115 101 99", "0x73, 0x65", "c2VjcmV0"} {
			if strings.Contains(text, form) {
				t.Errorf("%s prints %s", verb, text)
			}
		}
	}
}
