//go:build long

package faults

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// hook stands in for tezling's own. It asks the relay for a port, and starts
// the container with that in place of the AM's.
const hook = `if [[ ${BASH_EXECUTION_STRING-} =~ (.*\.TezChild)\ [^\ ]+\ ([0-9]+)\ (.*) ]]; then
  exec 3<>/dev/tcp/127.0.0.1/%d
  echo "$CONTAINER_ID ${BASH_REMATCH[2]}" >&3
  read -r port <&3
  exec 3>&-
  BASH_EXECUTION_STRING="${BASH_REMATCH[1]} 127.0.0.1 $port ${BASH_REMATCH[3]}"
  . ./tezling/hook.sh
fi
`

// call is a task's call to the AM.
type call struct {
	container string
	attempt   attemptID
}

// fate is what the relay does with a call.
type fate int

const (
	deliver   fate = iota
	withhold       // the AM hears no more on this connection, which stays open
	loseCall       // the connection is cut before the AM has the call
	loseReply      // the connection is cut once the AM has answered
)

// trap springs at the first call of a method by a task of a vertex. No call of
// any container passes while it strikes. A task gets its split or its sources
// in replies to heartbeats, so at its first it has started and read nothing. At
// canCommit it has written all its output.
type trap struct {
	vertex int
	method string
	strike func(call) error // may be nil
	fate   fate

	dag    int
	caught *call
}

// relay carries the calls of one application's containers to its AM.
type relay struct {
	t          *testing.T
	script     string // for the containers' BASH_ENV
	goroutines sync.WaitGroup

	mu    sync.Mutex
	traps []*trap
}

func startRelay(t *testing.T, traps []*trap) *relay {
	r := &relay{t: t, script: filepath.Join(t.TempDir(), "hook.sh"), traps: traps}
	t.Cleanup(r.goroutines.Wait)
	port := r.listen(func(conn net.Conn, _ net.Listener) { r.admit(conn) })
	must(t, os.WriteFile(r.script, fmt.Appendf(nil, hook, port), 0o644))
	return r
}

// caught returns the call at which each trap sprang.
func (r *relay) caught(t *testing.T, traps []*trap) (calls []call) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, trap := range traps {
		if trap.caught == nil {
			t.Fatalf("no task of vertex %d called %s", trap.vertex, trap.method)
		}
		calls = append(calls, *trap.caught)
	}
	return calls
}

// listen serves a new loopback port until the test ends.
func (r *relay) listen(serve func(net.Conn, net.Listener)) (port int) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		r.t.Error(err)
		return 0
	}
	r.closeAtEnd(listener)
	r.goroutines.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			r.closeAtEnd(conn)
			r.goroutines.Go(func() {
				defer conn.Close()
				serve(conn, listener)
			})
		}
	})
	return int(listener.Addr().(*net.TCPAddr).AddrPort().Port())
}

func (r *relay) closeAtEnd(c io.Closer) {
	context.AfterFunc(r.t.Context(), func() { _ = c.Close() })
}

// admit gives a container a port of its own.
func (r *relay) admit(hook net.Conn) {
	var container, amPort string
	if _, err := fmt.Fscanln(hook, &container, &amPort); err != nil {
		return // YARN has stopped the container already
	}
	_, _ = fmt.Fprintln(hook, r.listen(func(task net.Conn, listener net.Listener) {
		am, err := net.Dial("tcp", "127.0.0.1:"+amPort)
		if err != nil {
			_ = listener.Close() // a dead AM refuses connections
			return
		}
		defer am.Close()
		r.carry(container, task, am)
	}))
}

// carry copies one connection of Hadoop RPC: a header, then frames with a length.
func (r *relay) carry(container string, task, am net.Conn) {
	var cutAtReply atomic.Bool
	r.goroutines.Go(func() {
		defer task.Close()
		for {
			reply, err := readFrame(am)
			if err != nil || cutAtReply.Load() {
				return
			}
			_, _ = task.Write(reply)
		}
	})
	const headerSize = 7
	if _, err := io.CopyN(am, task, headerSize); err != nil {
		return
	}
	for {
		frame, err := readFrame(task)
		if err != nil {
			return
		}
		switch r.inspect(container, frame) {
		case withhold:
			_, _ = io.Copy(io.Discard, task)
			return
		case loseCall:
			return
		case loseReply:
			cutAtReply.Store(true)
		case deliver:
		}
		_, _ = am.Write(frame)
	}
}

func readFrame(r io.Reader) ([]byte, error) {
	frame := make([]byte, 4)
	if _, err := io.ReadFull(r, frame); err != nil {
		return nil, err
	}
	frame = append(frame, make([]byte, binary.BigEndian.Uint32(frame))...)
	_, err := io.ReadFull(r, frame[4:])
	return frame, err
}

func (r *relay) inspect(container string, frame []byte) fate {
	r.mu.Lock()
	defer r.mu.Unlock()
	attempt, ok := caller(container, frame)
	for _, trap := range r.traps {
		if !ok || trap.caught != nil || attempt.dag != trap.dag || attempt.vertex != trap.vertex || !bytes.Contains(frame, []byte(trap.method)) {
			continue
		}
		trap.caught = &call{container, attempt}
		if trap.strike != nil {
			if err := trap.strike(*trap.caught); err != nil {
				r.t.Errorf("the fault at %s of %s: %v", trap.method, attempt, err)
				return deliver
			}
		}
		return trap.fate
	}
	return deliver
}

// caller finds the first attempt id in a call. On the wire that is the
// application's two numbers, then those of DAG, vertex, task and attempt.
func caller(container string, frame []byte) (attemptID, bool) {
	words := strings.Split(container, "_")
	started, _ := strconv.ParseUint(words[1], 10, 64)
	number, _ := strconv.ParseUint(words[2], 10, 32)
	_, rest, _ := bytes.Cut(frame, binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, started), uint32(number)))
	var n [4]int32
	_, err := binary.Decode(rest, binary.BigEndian, &n)
	return attemptID{words[1] + "_" + words[2], int(n[0]), int(n[1]), int(n[2]), int(n[3])}, err == nil
}
