package ipc

import (
	"bytes"
	"io"
	"net"
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
)

// recording is a server that says the same, whatever it is told.
type recording struct {
	net.Conn
	replies io.Reader
}

func (r recording) Read(p []byte) (int, error) { return r.replies.Read(p) }
func (recording) Write(p []byte) (int, error)  { return len(p), nil }

type digestLogin struct{}

func (digestLogin) Method() (method, mechanism string) { return "TOKEN", "DIGEST-MD5" }
func (digestLogin) Begin(protocol, server string) Exchange {
	return digest.NewClient("user", "password", protocol+"/"+server, []digest.QOP{digest.Privacy})
}

// A recording cannot answer a fresh nonce, so no login to one may succeed.
func FuzzLogin(f *testing.F) {
	reply := func(state hadooppb.RpcSasl_State, offers ...*hadooppb.RpcSasl_Auth) []byte {
		id := int32(SASLID)
		header := &hadooppb.RpcResponseHeader{CallId: new(uint32(id)), Status: hadooppb.RpcResponseHeader_SUCCESS.Enum()}
		return Frame(header, AppendDelimited(nil, &hadooppb.RpcSasl{State: &state, Auths: offers}))
	}
	challenge := digest.NewServer("user", "password", "default", "/", digest.Privacy).Challenge()
	token := &hadooppb.RpcSasl_Auth{Method: new("TOKEN"), Mechanism: new("DIGEST-MD5"), Challenge: challenge}
	f.Add(reply(hadooppb.RpcSasl_SUCCESS))
	f.Add(reply(hadooppb.RpcSasl_NEGOTIATE, &hadooppb.RpcSasl_Auth{Method: new("SIMPLE"), Mechanism: new("")}))
	f.Add(slices.Concat(reply(hadooppb.RpcSasl_NEGOTIATE, token), reply(hadooppb.RpcSasl_SUCCESS)))
	f.Fuzz(func(t *testing.T, replies []byte) {
		if _, _, err := greet(recording{replies: bytes.NewReader(replies)}, Options{Auth: digestLogin{}}, nil); err == nil {
			t.Error("the login succeeded")
		}
	})
}
