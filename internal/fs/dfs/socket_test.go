package dfs

import (
	"bytes"
	"errors"
	"io"
	"net"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestLingeringInVainLeavesReadsAsTheyWere(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	vfstest.Must(t, err)
	defer listener.Close()
	f := &fileSystem{settings: new(settings), pool: NewPool("me")}
	s, err := f.dial(t.Context(), listener.Addr().String(), 10*time.Second)
	vfstest.Must(t, err)
	defer s.Close()
	peer, err := listener.Accept()
	vfstest.Must(t, err)
	defer peer.Close()

	s.linger(receiveBatch)
	if !s.impatient {
		t.Error("the socket would wait in vain again")
	}
	want, got := []byte("little"), make([]byte, 6)
	time.AfterFunc(2*maxLinger, func() { _, _ = peer.Write(want) }) // once the read is waiting
	if _, err := io.ReadFull(s, got); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
	vfstest.Must(t, peer.Close())
	s.impatient = false
	s.linger(receiveBatch)
	if _, err := s.Read(got); !errors.Is(err, errHungUp) {
		t.Errorf("the end gave %v", err)
	}
}
